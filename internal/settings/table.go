// Package settings defines the user's settings and parses them when they are needed, so that a bad
// value fails the call that uses it and not the server.
package settings

// Prefix turns a setting's name into its environment variable.
const Prefix = "COMPUTER_MCP_"

// Setting is one row of the table behind the flags, the variables, --help and docs/settings.md.
type Setting struct {
	Name    string
	Default string // parsed like a given value; if empty, Unset says what happens
	Unset   string
	Help    string
}

// Table lists every setting.
var Table = []Setting{
	{Name: "NAME", Default: "computer-mcp",
		Help: "Name of the container and its network, or of the pod. The home volume is NAME-home. Another name is another computer."},
	{Name: "IMAGE", Unset: "the release's, or built locally",
		Help: "Use this image, pulling it if it is missing. Kubernetes needs one, unless the binary is a release's."},
	{Name: "BASE_IMAGE", Unset: "Debian 13 slim",
		Help: "Base of the local build, for mirrors."},
	{Name: "GO_IMAGE", Unset: "the official Go image",
		Help: "Image that compiles the daemon in the local build."},
	{Name: "PACKAGES", Unset: "none",
		Help: "More Debian packages to build into the image, separated by spaces or commas."},
	{Name: "PORT_BASE", Default: "20900",
		Help: "Loopback port of the viewer. The next 16 are for VNC. If one is taken, a free range is used."},
	{Name: "SCREEN_SIZE", Default: "1280x800",
		Help: "Size of a session's screen. Each side is 320 to 7680."},
	{Name: "SHELL_TIMEOUT", Default: "120s",
		Help: "Time limit of a shell command that gives none."},
	{Name: "SHELL_TIMEOUT_MAX", Default: "600s",
		Help: "Longest time limit that a shell command can have."},
	{Name: "IDLE_TIMEOUT", Default: "1h",
		Help: "A session ends after this long with no call and nobody watching."},
	{Name: "STOP_AFTER", Default: "8h",
		Help: "The computer stops after this long with no session and nobody watching. Can be never."},
	{Name: "OPEN", Default: OpenBrowser,
		Help: "What opens on this machine when a screen does: browser, vnc or none."},
	{Name: "MEMORY", Unset: "3/4 of the engine's, or 4g on Kubernetes",
		Help: "The computer's memory limit, such as 4g or 1500m."},
	{Name: "CPUS", Unset: "all",
		Help: "How many processors the computer may use, such as 2 or 1.5."},
	{Name: "DEVTOOLS_IDLE", Default: "10m",
		Help: "A session's DevTools bridge stops after this long unused."},
	{Name: "AD_BLOCK", Default: "on",
		Help: "Whether a session's browser blocks ads and trackers: on or off."},
	{Name: "TIMELINE", Default: "on",
		Help: "Whether a session's calls and screenshots are recorded for replay in the viewer: on or off."},
	{Name: "HOST_ROOTS", Unset: "unset",
		Help: "When set, the only folders on this machine that file_transfer may touch, separated as in PATH or by commas."},
	{Name: "SECRETS", Unset: "all",
		Help: "The only secrets that agents may type, by name and separated by commas, or none."},
	{Name: "NETWORK", Unset: "open, but a restricted computer stays so",
		Help: "What the computer can reach: open, public (no private, metadata or host address), allowed (only ALLOW) or none."},
	{Name: "ALLOW", Unset: "nothing",
		Help: "Names, *.suffix, addresses or ranges, each with an optional :port, separated by commas. With public they are exceptions."},
	{Name: "HOST_PORTS", Unset: "none",
		Help: "Ports on this machine's loopback that answer at the same localhost port in the computer, such as 3000,8000-8010."},
	{Name: "PROXY", Unset: "none",
		Help: "Your HTTP proxy, as http://USER:PASSWORD@HOST:PORT, for the build and the computer."},
	{Name: "NO_PROXY", Unset: "nothing",
		Help: "Names, with all below them, addresses and ranges that are reached without PROXY."},
	{Name: "CA_FILE", Unset: "none",
		Help: "A file of private certificate authorities, in PEM or DER, for the build and the computer to trust."},
	{Name: "ENGINE", Default: EngineDocker,
		Help: "Where the computer runs: docker, which is also for Podman, or kubernetes. The settings below are for kubernetes."},
	{Name: "KUBECONFIG", Unset: "as for kubectl, or the cluster of this pod",
		Help: "The kubeconfig file, for a client that does not pass the variable KUBECONFIG on."},
	{Name: "KUBE_CONTEXT", Unset: "the current one",
		Help: "The kubeconfig's context."},
	{Name: "NAMESPACE", Unset: "the context's",
		Help: "The namespace of the pod and its volume claim."},
	{Name: "STORAGE_CLASS", Unset: "the cluster's default",
		Help: "The storage class of a new home."},
	{Name: "DISK", Default: "20Gi",
		Help: "The size of a new home."},
	{Name: "SECCOMP_PROFILE", Unset: "the runtime's, with no sandbox for the browser",
		Help: "The file on each node, below the kubelet's seccomp folder, that holds the output of setup --print seccomp."},
}
