package hostguard

// inHome lists, from the home folder, where credentials are kept and where programs are started from.
var inHome = []string{
	// Keys and tokens.
	".ssh", ".aws", ".azure", ".gnupg", ".docker", ".kube", ".oci", ".password-store", ".netrc", "_netrc", ".pgpass",
	".git-credentials", ".npmrc", ".pypirc", ".vault-token", ".terraform.d", ".cargo/credentials", ".cargo/credentials.toml",
	".gem/credentials", ".m2/settings.xml", ".config/gcloud", ".config/gh", ".config/op", ".config/rclone",
	".config/computer-mcp", ".config/containers", ".local/share/keyrings", ".local/share/kwalletd", "Library/Keychains",
	"AppData/Roaming/gcloud", "AppData/Roaming/Microsoft/Credentials", "AppData/Local/Microsoft/Credentials",
	"AppData/Roaming/Microsoft/Protect", ".bash_history", ".zsh_history",
	// Browsers' logins.
	".mozilla", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware", ".config/microsoft-edge",
	"Library/Cookies", "Library/Application Support/Google/Chrome", "Library/Application Support/Firefox",
	"AppData/Local/Google/Chrome/User Data", "AppData/Local/Microsoft/Edge/User Data", "AppData/Roaming/Mozilla",
	// Profiles of shells and of tools that run what they are told to.
	".profile", ".bashrc", ".bashrc.d", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".zshrc", ".zshenv",
	".zprofile", ".zlogin", ".zlogout", ".oh-my-zsh", ".cshrc", ".tcshrc", ".kshrc", ".login", ".config/fish", ".config/nushell",
	".config/powershell", "Documents/PowerShell", "Documents/WindowsPowerShell", ".gitconfig", ".config/git",
	// Autostart.
	".xinitrc", ".xprofile", ".xsession", ".xsessionrc", ".pam_environment", ".config/autostart", ".config/environment.d",
	".config/systemd", ".local/share/systemd", ".local/bin", "Library/LaunchAgents",
	"AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
	// MCP clients' configuration, which names programs to run and holds this server's own settings.
	".claude", ".claude.json", ".codex", ".gemini", ".cursor/mcp.json", ".config/opencode", ".config/Claude",
	".config/Code/User", "Library/Application Support/Claude", "Library/Application Support/Code/User",
	"AppData/Roaming/Claude", "AppData/Roaming/Code/User",
}

// inSystem lists the like outside the home folder. /proc would show the environment of every process.
var inSystem = []string{
	"/proc", "/sys", "/etc/shadow", "/etc/gshadow", "/etc/passwd", "/etc/sudoers", "/etc/sudoers.d", "/etc/ssh",
	"/etc/ssl/private", "/etc/pam.d", "/etc/profile", "/etc/profile.d", "/etc/bash.bashrc", "/etc/bashrc", "/etc/zshrc",
	"/etc/zsh", "/etc/environment", "/etc/ld.so.preload", "/etc/systemd", "/etc/init.d", "/etc/rc.local", "/etc/crontab",
	"/etc/cron.d", "/etc/cron.hourly", "/etc/cron.daily", "/etc/cron.weekly", "/etc/cron.monthly", "/var/spool/cron",
	"/etc/xdg/autostart", "/Library/LaunchAgents", "/Library/LaunchDaemons", "/Library/Keychains",
	"C:/ProgramData/Microsoft/Windows/Start Menu/Programs/StartUp",
}
