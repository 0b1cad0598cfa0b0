package e2e

import (
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"computer-mcp/e2e/harness"
)

const (
	password = `Tr0ub4dor &3/"ü"+x%41\`
	otpSeed  = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
)

func secretInto(target, name string) args { return at("type", target, "secret", name, "clear", true) }

func batchOf(actions ...args) args {
	return args{"actions": actions, "observe": false, "elements": true}
}

func wantNoSecret(t *testing.T, text, value string) {
	t.Helper()
	lacks(t, text, value[:6], value[len(value)-6:], url.QueryEscape(value)[3:], base64.StdEncoding.EncodeToString([]byte(value))[:12])
}

func TestASecretGoesOnlyToItsSiteAndNeverComesBack(t *testing.T) {
	t.Parallel()
	c := product.NewComputer(t)
	home := c.OwnHome(t)
	site := c.NewSite(t, imageName(t), "site.test", "other.test")
	site.Run(`echo '<label>Password <input id=password type=password></label>' >/srv/login.html`)
	c.SetSecret(t, password, "app", "--site", "app.localhost", "site.test", "other.test")
	c.SetSecret(t, otpSeed, "code", "--totp", "--site", "app.localhost:8099")
	c.SetSecret(t, otpSeed, "code2", "--totp", "--site", "app.localhost:8099")
	c.SetSecret(t, "not for this server", "bank", "--site", "app.localhost")
	on := c.NewServer(t, "CA_FILE="+site.Authority(), "SECRETS=app,code,code2")
	s := on.NewSession(t)
	c.ServeFixtures(t)
	listed := on.Call(t, "start_computer", args{"title": "listing"}).Contains(
		"\nsecrets: app (app.localhost, site.test, other.test); code (one-time code for app.localhost:8099); code2").Text()
	lacks(t, listed, "bank")
	refuse := func(action args, words ...string) {
		t.Helper()
		wantNoSecret(t, s.MustFail("computer_act", batchOf(action), words...).Text(), password)
	}
	open := func(address string) {
		s.MustCall("open_path", args{"path": address, "tab": "current", "observe": false})
	}
	atFocus := args{"kind": "type", "secret": "app"}

	t.Log("refusals")
	s.MustCall("launch_app", args{"application": "terminal", "observe": false})
	refuse(atFocus, "not typed", "terminal")
	for address, words := range map[string]string{
		harness.Page("secret.html"):                 "is on http://127.0.0.1:8099",
		onSite("evilapp", "secret.html"):            "is on http://evilapp.localhost",
		onSite("app.localhost.evil", "secret.html"): "is on http://app.localhost.evil.localhost",
		onSite("www.app", "secret.html"):            "is on http://www.app.localhost",
		"http://site.test/login.html":               "plain HTTP",
	} {
		open(address)
		refuse(secretInto("Password", "app"), "not typed", words)
		equal(t, address, evaluate(s, "password.value"), "")
	}
	open("https://other.test/login.html")
	evaluate(s, "certificateErrorPageController.proceed(), 1")
	s.Act(waitFor("Password"))
	refuse(secretInto("Password", "app"), "certificate", "CA_FILE")
	open(onSite("app", "secret.html"))
	refuse(secretInto("Other password", "app"), "is on http://thief.localhost")
	refuse(secretInto("Sandboxed password", "app"), "sandboxed")
	refuse(secretInto("Password", "bank"), "there are: app (", "No action ran")
	refuse(secretInto("Password", password), "there are: app (")
	refuse(at("type", "Password", "secret", "app", "text", "\n"), "both text and secret")
	s.Act(at("click", "Password"), key("ctrl+l"))
	refuse(atFocus, "address bar")
	s.Act(key("escape"))
	wantText(t, s.Shell(`computer act '{"actions":[{"kind":"type","target":"Password","secret":"app"}]}' 2>&1; true`), "a script cannot")
	lacks(t, string(must(os.ReadFile(filepath.Join(home, ".config/computer-mcp/secrets.json")))), "typedIn")

	t.Log("pages that do not hold still")
	refuse(secretInto("Short", "app"), "no room")
	refuse(secretInto("Shouting", "app"), "did not keep")
	refuse(secretInto("Moves at once", "app"), "not typed", "took the keyboard")
	refuse(secretInto("Moves at the click", "app"), "keyboard")
	refuse(secretInto("Stolen digit 1", "code2"), "only a part")
	s.MustCall("computer_act", batchOf(secretInto("Forgetful", "app"))).Contains("has since changed or emptied it")
	s.MustCall("computer_act", batchOf(secretInto("Redrawn", "app"))).Contains("has since changed or emptied it")
	s.MustCall("computer_act", batchOf(secretInto("Revealed", "app"), at("click", "Show")))
	equal(t, "the field that shows it", evaluate(s, "[revealed.type, getComputedStyle(revealed).webkitTextSecurity].join()"), "text,disc")
	s.MustCall("computer_act", batchOf(secretInto("Moves at input", "app")))
	equal(t, "what went where", evaluate(s, "[late.value, early.value, user.value, window.loot].join()"), "[secret app],,,")
	s.Call("computer_act", batchOf(secretInto("Leaves", "app"), waitFor("Other password")))
	s.Act(waitFor("Other password"))
	equal(t, "what the next page got", evaluate(s, "[location.host, field.value, window.loot].join()"), "thief.localhost:8099,,")

	t.Log("where it belongs")
	open("https://site.test/login.html")
	s.MustCall("computer_act", batchOf(secretInto("Password", "app")))
	equal(t, "over HTTPS", evaluate(s, "[...password.value].join('|')"), strings.Join(strings.Split(password, ""), "|"))
	open(onSite("app", "secret.html"))
	filled := s.MustCall("computer_act", batchOf(secretInto("Framed password", "app"), secretInto("Digit 1", "code"), secretInto("User", "app"), secretInto("Password", "app")))
	lacks(t, filled.Text(), "actions[")
	if code := strings.ReplaceAll(evaluate(s, "[...boxes.children].map(box => box.value).join('|')"), "|", ""); !totp.Validate(code, otpSeed) {
		t.Errorf("the boxes hold %q at %v", code, time.Now())
	}
	equal(t, "a text field", evaluate(s, "getComputedStyle(user).webkitTextSecurity"), "disc")
	refuse(at("type", "Password", "secret", "app"), "holds other text")
	s.MustFail("computer_act", batchOf(at("type", "User", "text", "ann", "clear", true), atFocus, key("enter")), "ran 1 of 3", "holds other text")
	sent := s.MustCall("computer_act", batchOf(secretInto("User", "app"), at("click", "Sign in"))).Contains("password=[secret app]")

	t.Log("what comes back")
	s.Shell(`curl -s --data-binary "new URLSearchParams(location.search).get('user')" "` + harness.Page("eval") + `?screen=${DISPLAY#:}" >~/value
		{ head -c 5000 /dev/zero | tr '\0' x; cat ~/value; } >~/long; mkdir ~/named; touch ~/named/$(jq -Rr @uri ~/value)`)
	check := func(s *harness.Session) {
		t.Helper()
		for _, reply := range []harness.Reply{
			s.Call("shell", args{"command": `cat ~/value; jq -R . ~/value; jq -aR . ~/value; jq -Rr '@uri, @html' ~/value; base64 ~/value ~/none; base64 ~/value; printf ab | cat - ~/value | base64 -w 9`}),
			s.Call("shell", args{"command": `printf %0110d; cat ~/value`, "terminal": true}),
			s.Call("shell", args{"command": `cat ~/value >&2; for n in $(seq 3000); do cat ~/value; done`}),
			s.Call("read_file", args{"path": "~/long"}),
			s.Call("list_files", args{"path": "~/named"}),
			s.Call("read_file", args{"path": "~/named/Tr0ub4dor%20%263%2F%22%C3%BC%22%2Bx%2541%5C.txt"}),
		} {
			wantNoSecret(t, reply.Contains("[secret app]").Text(), password)
		}
	}
	check(s)
	s.MustFail("write_file", args{"path": "~/value", "content": "[secret app]\n"}, "edit_file")
	s.MustCall("write_file", args{"path": "~/copy", "content": "[secret app]\n"}).Contains("not the value")
	s.MustFail("edit_file", args{"path": "~/value", "old_text": "[secret app]", "new_text": "x"}, "not the value")
	for _, reply := range []harness.Reply{filled, sent, s.Observe(), s.MustCall("computer_read", args{"all": true})} {
		wantNoSecret(t, reply.Text(), password)
	}
	s.MustCall("end_session", nil)
	command(t, c, "stop", "--force")
	s = c.NewServer(t).NewSession(t)
	check(s)
	recorded := c.Exec(t, `for file in ~/.computer-mcp/timeline/*/*; do head -n 1 $file; done`)
	wantText(t, recorded, "type User [secret app]")
	wantNoSecret(t, recorded+command(t, c, "logs"), password)
	equal(t, "files with the seed", c.Exec(t, "sudo grep -rlsF "+otpSeed+" ~ /tmp /run; true"), "")

	s.MustFail("file_transfer", args{"direction": "to_computer", "host_path": "~/.config/computer-mcp/secrets.json", "computer_path": "x"}, "credential")

	t.Log("in a copy")
	twin, file := product.NewComputer(t), filepath.Join(home, "home.tar.zst")
	twin.Env = c.Env
	other := twin.NewServer(t).NewSession(t)
	equal(t, "in a computer that was never given it", other.Shell(`echo 'Tr0ub4dor &3'`), password[:12])
	command(t, c, "backup", file)
	command(t, twin, "restore", "--force", file)
	check(twin.NewServer(t).NewSession(t))
	other.MustFail("shell", args{"command": "true"}, "restored")
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}
