package e2e

import (
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

func wantWindow(t *testing.T, reply harness.Reply, part string) {
	t.Helper()
	if title := reply.Observation().ActiveWindow; !strings.Contains(title, part) {
		t.Errorf("active window %q, want one with %q", title, part)
	}
}

// countTabs asks the screen's DevTools port.
func countTabs(s *harness.Session) string {
	return s.Shell(`curl -s 127.0.0.1:$((9221 + ${DISPLAY#:}))/json | jq '[.[] | select(.type == "page")] | length'`)
}

func TestOpenPathByType(t *testing.T) {
	s := newSession(t)
	s.Shell(`echo '<title>local</title>' > '-a #1?.html'; echo hello > notes.txt; echo '{}' > data.json; echo a,b > table.csv
		head -c 999 /dev/urandom | gzip > blob.gz; mkfifo pipe`)
	wantTitle(t, s.MustCall("open_path", args{"path": "-a #1?.html"}), "local")
	wantTitle(t, s.MustCall("open_path", args{"path": "notes.txt"}), "notes.txt")
	wantTitle(t, s.MustCall("open_path", args{"path": "data.json"}), "data.json")
	equal(t, "tabs", countTabs(s), "3")
	wantWindow(t, s.MustCall("open_path", args{"path": "table.csv"}), "table.csv - Mousepad")
	s.MustFail("open_path", args{"path": "blob.gz"}, "nothing installed opens", "application/gzip", "apt-get install -y --no-install-recommends xarchiver")
	s.MustFail("open_path", args{"path": "table.csv", "dark": true}, "what the browser shows")
	s.MustFail("open_path", args{"path": "pipe"}, "pipe")
	s.MustFail("open_path", args{"path": "Notes.txt"}, "notes.txt")
	s.MustFail("open_path", args{"path": "example.com"}, "https://")
	for _, scheme := range []string{"javascript:", "chrome:", "file:"} {
		s.MustFail("open_path", args{"path": strings.ToUpper(scheme) + "//x"}, scheme)
		s.MustFail("launch_app", args{"application": "browser", "uri": " " + scheme + "//x"}, scheme)
	}
}

func TestLaunchRaisesWhatIsOpen(t *testing.T) {
	s := newSession(t)
	launch := func(name string) harness.Reply { return s.MustCall("launch_app", args{"application": name}) }
	s.Open("green.html")
	wantWindow(t, launch("terminal"), "computer@")
	wantWindow(t, s.MustCall("launch_app", args{"application": "Mousepad", "uri": "--help"}), "/--help - Mousepad")
	wantTitle(t, launch("browser"), "done")
	wantWindow(t, launch("terminal"), "computer@")
	wantWindow(t, s.Act(args{"kind": "focus", "application": "--HELP"}), "Mousepad")
	equal(t, "tabs", countTabs(s), "1")
	equal(t, "terminals", s.Shell(`for p in $(pgrep -x lxterminal); do grep -lsa "DISPLAY=$DISPLAY.X" /proc/$p/environ; done | wc -l`), "1")
	s.MustFail("launch_app", args{"application": "photoshop"}, "installed", "Mousepad")
	s.MustFail("launch_app", args{"application": "false"}, "exited with code 1")
}

func TestChromiumInTheShellReachesTheScreensBrowser(t *testing.T) {
	s := newSession(t)
	s.Shell("chromium --new-window " + harness.Page("green.html"))
	s.Open("form.html")
	s.Shell("xdg-open " + harness.Page("marker.html"))
	equal(t, "tabs", countTabs(s), "3")
}

func TestBrowserIsSandboxedAndShowsNoBars(t *testing.T) {
	s := newSession(t)
	img := s.Open("green.html").Picture()
	for _, at := range [][2]int{{0, 95}, {1279, 95}, {640, 110}, {1279, 799}} {
		equal(t, "the page's colour", colourAt(img, at[0], at[1]).G, 200)
		equal(t, "the page's colour", colourAt(img, at[0], at[1]).R, 0)
	}
	equal(t, "a renderer's user namespace is its own", s.Shell(
		`[ "$(sudo cat /proc/$(pgrep -nf -- '--type=rendere[r]')/uid_map)" != "$(cat /proc/self/uid_map)" ] && echo yes`), "yes")
}
