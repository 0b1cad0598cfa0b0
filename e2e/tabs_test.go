package e2e

import (
	"image/color"
	"regexp"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// openWith opens a fixture page with no picture, and returns its elements.
func (b blind) openWith(page string, more args) harness.Reply {
	b.t.Helper()
	request := args{"path": harness.Page(page), "observe": false, "elements": true}
	for name, value := range more {
		request[name] = value
	}
	return b.hear(b.MustCall("open_path", request))
}

// place returns the ref of the one window or tab whose line holds the text.
func (b blind) place(text string) args {
	b.t.Helper()
	all := b.read(args{"what": "windows"}).Text()
	found := regexp.MustCompile(`(?m)^(e\d+) .*`+regexp.QuoteMeta(text)).FindAllStringSubmatch(all, -1)
	if len(found) != 1 {
		b.t.Fatalf("want one %s in:\n%s", text, all)
	}
	return args{"kind": "click", "ref": found[0][1]}
}

func TestTabsAndWindowsOfOneTitle(t *testing.T) {
	t.Parallel()
	b, current := newBlind(t), args{"tab": "current"}
	b.openWith("missing.html", current).Contains("HTTP error 404")
	b.openWith("device.html?One", current).Contains(`button "One 1"`)
	equal(t, "tabs", countTabs(b.Session), "1")
	b.openWith("device.html?Two", nil)
	b.do(b.on("click", `button "One 2"`)).Contains("One pressed One 2")
	b.do(b.place("?Two")).Contains("device.html?Two")

	b.Act(key("ctrl+n"))
	b.openWith("device.html?Three", current).Contains(`button "Three 1"`)
	b.hear(b.MustCall("launch_app", args{"application": "mousepad", "observe": false, "elements": true})).Contains(`menu "File"`)
	for _, name := range []string{"One", "Three", "Two"} {
		b.do(b.place("?"+name), b.on("click", `button "`+name+` 4"`)).Contains(name + " pressed " + name + " 4")
	}
	b.do(b.place("Mousepad")).Contains(`Window "Untitled`)

	closed := b.place("?Two")
	b.do(closed, key("ctrl+w"))
	b.MustFail("computer_act", args{"actions": []args{closed}}, "is gone")
}

func TestTheCurrentTabMayAskBeforeItIsLeft(t *testing.T) {
	t.Parallel()
	b := newBlind(t)
	b.openWith("device.html?Draft", nil)
	b.do(b.on("click", `button "Draft 1"`))
	evaluate(b.Session, "onbeforeunload = event => event.preventDefault(); 0")
	b.openWith("green.html", args{"tab": "current"}).Contains("device.html?Draft", "beforeunload")
	b.MustFail("open_path", args{"path": harness.Page("table.html"), "tab": "current"}, "JavaScript dialog", "nothing was loaded")
	b.do(key("enter")).Contains(`Page "done"`)
}

func TestViewports(t *testing.T) {
	t.Parallel()
	b := newBlind(t)
	for _, c := range []struct {
		request args
		began   string
	}{
		{args{"viewport": "390x844", "dark": true}, "390x844 touch=true dark=true"},
		{args{"viewport": "1920x1080", "tab": "current"}, "1920x1080 touch=false dark=false"},
	} {
		b.openWith("device.html", c.request)
		_, traits, _ := strings.Cut(c.began, " ")
		text := b.read(args{"what": "text"}).Contains("Page began at " + c.began).Text()
		equal(t, "documents with the traits", strings.Count(text, traits), 3)
		b.read(nil)
		_, x, y := b.last(`button "Corner"`)
		equal(t, "the corner's colour", colourAt(b.Observe().Picture(), x, y+15), color.RGBA{0, 200, 0, 255})
		for _, name := range []string{"Page", "Near", "Far"} {
			b.do(b.clickAt(`button "` + name + ` 4"`)).Contains("pressed " + name + " 4")
			b.do(b.on("click", `button "`+name+` 3"`)).Contains("pressed " + name + " 3")
			b.do(b.on("type", `textbox "`+name+` field"`, "text", "typed\n")).Contains(name + " holds typed")
		}
		b.do(b.on("select", `combobox "Far size"`, "text", "L")).Contains("Far holds L")
		b.do(args{"kind": "move", "x": 1270, "y": 10}, args{"kind": "scroll", "direction": "down"})
		b.want("scrollY > 0", "true")
		b.read(args{"find": "Last"})
		b.do(b.on("click", `button "Last"`))
		b.want("said.textContent", "Page pressed Last")
	}
	b.read(args{"what": "windows"}).Contains("viewport=1920x1080")
	b.do(key("ctrl+t"), key("ctrl+w"), key("ctrl+="), key("F5"))
	b.want("innerWidth + 'x' + innerHeight", "1920x1080")
	b.do(key("ctrl+0"))
	b.openWith("device.html", args{"tab": "current"}).Contains("Page began at 1280x713 touch=false dark=false")

	b.openWith("device.html?Both", args{"tab": "current", "viewport": "390x844"})
	emulatePhone(b.Session, 390, 844)
	b.read(nil)
	b.do(b.clickAt(`button "Both 5"`)).Contains("pressed Both 5")
	b.do(b.on("click", `button "Both 3"`)).Contains("pressed Both 3")
}

func TestConsole(t *testing.T) {
	t.Parallel()
	b, console := newBlind(t), args{"what": "console"}
	b.MustFail("computer_read", console, "open_path")
	b.openWith("elsewhere.html", nil) // a new tab's first requests may go out unseen
	b.read(console).Contains("request: 404")
	b.openWith("faults.html", args{"tab": "current"})
	harness.Eventually(t, "the frames have thrown", func() bool { return strings.Count(b.read(console).Text(), " threw") == 3 })
	text := b.read(console).Contains(
		"error (3 times): page broke {status: 7, tags: [a]} at "+harness.Page("faults.html")+" line 8", "near broke", "far broke",
		"exception: TypeError: far threw (in explode)", "exception: (in promise) Error: nobody caught this", "declined 4111111111111111",
		"request: 400 for POST "+harness.Page("slow?token=opensesame"), "request: 404 for GET "+harness.Page("missing.png"),
		"request: net::ERR_CONNECTION_REFUSED for GET", "request: blocked by CORS for GET").Text()
	lacks(t, text, "chatter", "caught late")
	equal(t, "mentions", strings.Count(text, "missing.png"), 1)
	lacks(t, b.read(args{"what": "console", "find": "request:"}).Contains("404").Text(), "broke")
	timeline := "~/.computer-mcp/timeline/" + b.ID
	b.Await("grep -rq 'decline[d]' " + timeline)
	b.Shell("! grep -raE 'declined 411[1]|opensesam[e]' " + timeline)

	b.openWith("nowhere.html", args{"tab": "current"})
	lacks(t, b.read(console).Contains("404 for GET "+harness.Page("nowhere.html")).Text(), "broke", "missing.png")
}

func TestPDFsAreReadByPage(t *testing.T) {
	t.Parallel()
	b := newBlind(t)
	const statement = "statement?page=Opening&page=&page=Total%20due%2042"
	b.Shell("curl -sb statement=1 '" + harness.Page(statement) + "' >bill; head -c 300 bill >torn.pdf")
	b.MustCall("read_file", args{"path": "bill"}).Contains("page 1 of 3 ---\nOpening", "page 2 of 3 ---\n(no text", "page 3 of 3 ---\nTotal due 42")
	b.MustCall("read_file", args{"path": "bill", "offset": 2, "limit": 1}).Contains("may be scanned", "offset 3")
	b.MustFail("read_file", args{"path": "bill", "offset": 4}, "has 3 pages")
	b.MustFail("read_file", args{"path": "torn.pdf"}, "damaged")

	b.openWith("cookies?set=statement%3D1", nil)
	b.openWith(statement, args{"tab": "current"})
	b.do(waitFor("Total due 42"))
	b.read(args{"find": "total due"}).Contains("first on page 3")
	b.read(args{"what": "text"}).Contains("page 1 of 3 ---\nOpening", "page 3 of 3 ---\nTotal due 42")
}

func TestWebGLDrawsInTheSandbox(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	s.Open("webgl.html")
	harness.Eventually(t, "both versions have drawn", func() bool {
		picture, green := s.Observe().Picture(), color.RGBA{0, 255, 0, 255}
		return colourAt(picture, 150, 162) == green && colourAt(picture, 450, 162) == green
	})
	equal(t, "graphics processes with no filter of their own", s.Shell(`own=$(grep Seccomp_filters /proc/self/status)
		for p in $(pgrep -f -- "--type=gpu-proces[s].*screen-${DISPLAY#:} "); do grep -c "$own" /proc/$p/status; done | sort -u`), "0")
}
