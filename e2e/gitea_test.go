package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"computer-mcp/e2e/harness"
)

const giteaSettings = `[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = http://gitea.localhost:3000/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[session]
PROVIDER = file
[cron.update_checker]
ENABLED = false
`

const gitea = "/opt/gitea --work-path ~/gitea --config ~/gitea/app.ini "

// serveGitea runs it on the data in the computer's home.
func serveGitea(t *testing.T, c *harness.Computer, setUp string) {
	t.Helper()
	program := os.Getenv("E2E_GITEA")
	if program == "" {
		t.Fatal("E2E_GITEA must name Gitea's program, as scripts/with-engines.sh sees to")
	}
	c.CopyIn(t, program, "/opt/gitea")
	c.Exec(t, setUp+"\nsetsid "+gitea+"web >/tmp/gitea.log 2>&1 &\ncurl -fsS --retry 60 --retry-delay 1 --retry-connrefused http://127.0.0.1:3000/api/healthz")
}

func TestAnUnattendedLoginToGiteaLastsInACopyOfTheComputer(t *testing.T) {
	slow(t)
	t.Parallel()
	const address, pass = "http://gitea.localhost:3000/", "plain-Walrus-7 sings"
	c := product.NewComputerOnDocker(t) // and its copy is on the cluster, if there is one
	home := c.OwnHome(t)
	on := c.NewServer(t)
	s := on.NewSession(t)
	s.MustCall("write_file", args{"path": "gitea/app.ini", "content": giteaSettings})
	serveGitea(t, c, gitea+"migrate && "+gitea+"admin user create --username maria --email maria@example.org --must-change-password=false --password '"+pass+"'")
	c.SetSecret(t, pass, "gitea", "--site", address+"user/login")
	signIn := []args{at("type", "Username or Email Address*", "text", "maria"), secretInto("Password*", "gitea"), at("click", `button "Sign In"`)}

	// The user enrols, and stores the key that the page shows.
	enrolling := privateSession(t, on)
	enrolling.MustCall("open_path", args{"path": address + "user/settings/security/two_factor/enroll", "observe": false})
	enrolling.MustCall("computer_act", batchOf(append(signIn, waitFor("Scan this image"))...))
	page := enrolling.MustCall("computer_read", args{"what": "text"}).Text()
	c.SetSecret(t, regexp.MustCompile(`[A-Z2-7]{32,}`).FindString(page), "gitea-code", "--totp", "--site", "gitea.localhost")
	enrolling.MustCall("computer_act", batchOf(secretInto("Passcode*", "gitea-code"), key("enter"), waitFor("successfully enrolled")))
	enrolling.MustCall("end_session", nil)

	s.MustCall("open_path", args{"path": address + "user/login", "observe": false})
	reply := s.MustCall("computer_act", batchOf(append(signIn, secretInto("Passcode*", "gitea-code"), at("click", "Verify"), waitFor("maria - Dashboard"))...))
	lacks(t, reply.Text(), "Walrus", "not checked", "emptied")

	file := filepath.Join(home, "home.tar.zst")
	command(t, c, "backup", file)
	twin := product.NewComputer(t)
	wantText(t, command(t, twin, "restore", file), "a copy of")
	copied := twin.NewServer(t).NewSession(t)
	serveGitea(t, twin, "")
	wantWindow(t, copied.MustCall("open_path", args{"path": address}), "maria - Dashboard")
	if viewerKey(copied.Viewer) == viewerKey(s.Viewer) {
		t.Error("the copy has the same viewer key")
	}
}
