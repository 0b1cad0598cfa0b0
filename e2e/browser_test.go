package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"computer-mcp/e2e/harness"
)

// The buttons of hazards.html.
var confirmButton, downloadButton, uploadButton, popUpButton, hangButton = click(600, 140), click(600, 240), click(600, 340), click(600, 440), click(600, 540)

func TestThreeBrowsersAtOnceEachOnItsScreen(t *testing.T) {
	sessions := []*harness.Session{newSession(t), newSession(t), newSession(t)}
	var wg sync.WaitGroup
	for i, s := range sessions {
		wg.Go(func() {
			if reply, err := s.Try(t.Context(), "open_path", args{"path": harness.Page(fmt.Sprint("canvas.html?", 100+i))}); err != nil || reply.IsError {
				t.Errorf("opening: %v %s", err, reply.Text())
			}
		})
	}
	wg.Wait()
	for i, s := range sessions {
		harness.Eventually(t, "its own canvas", func() bool { return int(colourAt(s.Observe().Picture(), 300, 400).G) == 100+i })
	}
}

func TestDialogsAndPopUps(t *testing.T) {
	s := newSession(t)
	s.Open("hazards.html")
	if reply := s.Act(confirmButton).Contains("confirm dialog", `"Delete everything?"`); strings.Contains(reply.Text(), "still changing") {
		t.Errorf("held up: %s", reply.Text())
	}
	s.Observe().Contains("Delete everything?").Picture()
	wantTitle(t, s.Act(key("enter")), "answered true")

	wantTitle(t, s.Act(popUpButton).Contains("pop-up"), "done")
	wantTitle(t, s.Act(key("ctrl+w")), "answered true")
	s.Act(confirmButton)
	wantTitle(t, s.Open("green.html"), "done")
}

func TestHungAndCrashedTabsAndAKilledBrowser(t *testing.T) {
	s := newSession(t)
	s.Open("hazards.html")
	s.Act(hangButton).Contains("still changing")
	wantTitle(t, s.Observe(), "hazards")
	const mine = `pkill -9 -f -- "%s.*--user-data-dir=\S*/screen-${DISPLAY#:} "`
	s.Shell(fmt.Sprintf(mine, "--type=rendere[r]"))
	harness.Eventually(t, "word of the crash", func() bool { return strings.Contains(s.Observe().Text(), "has crashed") })
	wantTitle(t, s.Act(key("f5")), "hazards")
	visit(s, "crash", "cookies?set=after%3D1") // the extension's worker died too
	s.Await("grep -q crash.localhost ~/.computer-mcp/logins.json")

	s.Shell(fmt.Sprintf(mine, "^/usr/lib/chromium/chromium"))
	s.Await(`! curl -s 127.0.0.1:$((9221 + ${DISPLAY#:}))`)
	reply := s.Open("green.html").Contains("The browser has quit or crashed")
	for _, x := range []int{20, 640, 1150} { // where bars and bubbles would be
		equal(t, "the page's colour", colourAt(reply.Picture(), x, 130).R, 0)
	}
	equal(t, "tabs", countTabs(s), "1")
	wantTitle(t, visit(s, "crash", "cookies"), "[after=1]")
}

func TestAdsAreBlockedUnlessTurnedOff(t *testing.T) {
	blocking, open := newSession(t), computer.NewServer(t, "AD_BLOCK=off").NewSession(t)
	blocking.Shell("echo 127.0.0.1 adnxs.com ordinary.example | sudo tee -a /etc/hosts")
	// As the first page's own request, it also shows that the rules are in force from the start.
	for s, want := range map[*harness.Session]string{blocking: "false,true", open: "true,true"} {
		s.MustCall("write_file", args{"path": "~/ads.html", "content": fmt.Sprintf(`<script>Promise.all(['adnxs.com', 'ordinary.example']
			.map(host => fetch(%q.replace('127.0.0.1', host), {mode: 'no-cors'}).then(() => true, () => false))).then(r => document.title = r)</script>`, harness.Page("green.html"))})
		wantTitle(t, s.MustCall("open_path", args{"path": "~/ads.html"}), want)
	}
}

func TestBrowserMakesNoCallsHome(t *testing.T) {
	t.Parallel()
	own := product.NewComputer(t)
	s := own.NewServer(t).NewSession(t)
	own.ServeFixtures(t)
	s.MustCall("write_file", args{"path": "dns.py", "content": `import re, socket
s = socket.socket(type=socket.SOCK_DGRAM); s.bind(("127.0.0.53", 53)); print("ready", flush=True)
while True: print(".".join(re.findall("[a-z0-9-]{2,}", s.recv(999)[12:].decode("latin1"))), flush=True)`})
	s.Shell("echo nameserver 127.0.0.53 | sudo tee /etc/resolv.conf; python3 dns.py > asked &")
	s.Await("grep -q ready asked")
	s.Open("form.html")
	s.Act(click(300, 160), typing("Some text\n"), key("ctrl+t"), typing("query"), args{"kind": "wait", "ms": 5000}, args{"kind": "wait", "ms": 5000})
	s.Shell("timeout 1 getent hosts control.example; true")
	equal(t, "names looked up", s.Shell("sort -u asked"), "control.example\nready")
}

func TestDevToolsExamplesWorkAndBridgesDoNotCross(t *testing.T) {
	slow(t)
	s, other := newSession(t), newSession(t)
	s.Open("hazards.html")
	guide := s.MustCall("start_chrome_devtools", nil).Text()
	other.MustCall("start_chrome_devtools", nil)
	other.Open("form.html")
	examples, output := regexp.MustCompile(`(?m)^devtools .*`).FindAllString(guide, -1), ""
	for _, example := range examples {
		output += s.Shell(example) + "\n"
	}
	for _, want := range []string{`button "Upload"`, "hello from hazards", `"hazards"`, "GET " + harness.Page("hazards.html"), "trace findings", "upload_file:", `"uid"`} {
		if !strings.Contains(output, want) {
			t.Errorf("no %s in the output of %d examples:\n%s", want, len(examples), output)
		}
	}
	if pages := other.Shell("devtools list_pages"); strings.Contains(output, "form.html") || strings.Contains(pages, "hazards") || !strings.Contains(pages, "form.html") {
		t.Errorf("the other screen's pages: %s", pages)
	}

	s.Shell("rm -f ~/Downloads/report*")
	s.Act(downloadButton).Contains("Downloaded /home/computer/Downloads/report.csv")
	s.Act(uploadButton, waitFor("Open File")).Contains("A file chooser is open")
	s.Act(typing("/home/computer/Downloads/report.csv\n"))
	awaitTitle(t, s, "report.csv a,b 1,2")

	s.MustCall("stop_chrome_devtools", nil).Contains("stopped")
	s.MustCall("stop_chrome_devtools", nil).Contains("not running")
	s.MustCall("shell", args{"command": "devtools list_pages"}).Contains("exit code: 1", "start_chrome_devtools")
	equal(t, "tabs", countTabs(s), "1")
	other.MustCall("end_session", nil)
	s.Shell("! pgrep -f 'chrome-devtools-mc[p]'")

	brief := computer.NewServer(t, "DEVTOOLS_IDLE=2s").NewSession(t)
	brief.MustCall("start_chrome_devtools", nil)
	brief.Shell(`devtools evaluate_script '{"function":"() => new Promise(done => setTimeout(done, 3000))"}' && pgrep -f 'chrome-devtools-mc[p]'`)
	brief.Await("! pgrep -f 'chrome-devtools-mc[p]'")
}

func TestTheBrowserTakesAnotherPortIfItsOwnIsHeld(t *testing.T) {
	s := newSession(t)
	s.Observe()
	const usual = "$((9221 + ${DISPLAY#:}))"
	s.Shell("python3 -m http.server --bind 127.0.0.1 " + usual + " >/dev/null 2>&1 &")
	s.Await("curl -s 127.0.0.1:" + usual)
	reply := s.Open("green.html").Contains("holds this screen's DevTools port")
	wantTitle(t, reply, "done")
	port := regexp.MustCompile(`uses port (\d+)`).FindStringSubmatch(reply.Text())[1]
	s.Shell("curl -s 127.0.0.1:" + port + "/json | grep green.html")
	s.MustCall("start_chrome_devtools", nil).Contains("127.0.0.1:" + port)
	s.Shell("devtools list_pages | grep green.html")
}

func TestAPageTooLargeToReadLeavesTheBrowser(t *testing.T) {
	s := newSession(t)
	s.Open("form.html")
	s.Open("heavy.html")
	awaitTitle(t, s, "heavy")
	s.MustFail("computer_read", nil, "too large")
	s.Act(key("ctrl+w"))
	harness.Eventually(t, "the other tab to be read", func() bool { return strings.Contains(s.Call("computer_read", nil).Text(), "form.html") })
}

func TestOnlyTheTabThatPrintsHasThePrintNote(t *testing.T) {
	s := newSession(t)
	awaitNote := func() {
		harness.Eventually(t, "the note", func() bool { return strings.Contains(s.Observe().Text(), "print dialog") })
	}
	s.Open("green.html")
	s.Act(key("ctrl+p"))
	awaitNote()
	lacks(t, s.Open("green.html").Text()+s.MustCall("computer_read", args{"what": "windows"}).Text(), "print")
	s.Act(key("ctrl+1"))
	awaitNote()
	s.Act(key("ctrl+n"), waitFor("tab"))
	lacks(t, s.Observe().Text(), "print")
}
