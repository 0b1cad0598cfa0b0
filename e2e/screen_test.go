package e2e

import (
	"fmt"
	"image"
	"image/color"
	"regexp"
	"strings"
	"sync"
	"testing"

	"computer-mcp/e2e/harness"
)

func click(x, y int) args        { return args{"kind": "click", "x": x, "y": y} }
func key(name string) args       { return args{"kind": "key", "key": name} }
func typing(text string) args    { return args{"kind": "type", "text": text} }
func actions(batch ...args) args { return args{"actions": batch} }

func wantTitle(t *testing.T, reply harness.Reply, title string) {
	t.Helper()
	equal(t, "active window", reply.Observation().ActiveWindow, title+" - Chromium")
}

// awaitTitle is for a page that may outlast settling, as in a browser's first start on a busy machine.
func awaitTitle(t *testing.T, s *harness.Session, title string) {
	t.Helper()
	wantTitle(t, s.Act(waitFor(title+" - Chromium")), title)
}

func waitFor(text string) args { return args{"kind": "wait_for", "text": text, "ms": 45_000} }

func colourAt(img image.Image, x, y int) color.RGBA {
	return color.RGBAModel.Convert(img.At(x, y)).(color.RGBA)
}

// find returns the middle of the pixels that have a colour.
func find(t *testing.T, img image.Image, want color.RGBA) image.Point {
	t.Helper()
	var area image.Rectangle
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if colourAt(img, x, y) == want {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if area.Empty() {
		t.Fatalf("no pixel is %v", want)
	}
	return area.Min.Add(area.Size().Div(2))
}

var magenta = color.RGBA{255, 0, 255, 255}

func screenNumber(s *harness.Session) string {
	return strings.TrimPrefix(s.Shell("echo $DISPLAY"), ":")
}

func TestFillInAForm(t *testing.T) {
	s := newSession(t)
	wantTitle(t, s.Open("form.html"), "form")
	reply := s.Act(click(300, 160), typing("Zoë <3"), key("tab"), typing("東京"), click(300, 470), click(300, 620))
	equal(t, "first block", reply.Blocks[0], "Ran 6 actions.")
	wantTitle(t, reply, "Zoë <3|東京|on")
	equal(t, "cursor", reply.Observation().Cursor, image.Pt(300, 620))
	equal(t, "size", reply.Picture().Bounds().Size(), image.Pt(1280, 800))
}

func TestUnchangedScreenSendsNoImage(t *testing.T) {
	s := newSession(t)
	first := s.Open("typing.html").Observation()
	s.Act(args{"kind": "wait", "ms": 1200}) // two blinks of the caret
	for range 3 {
		again := s.Act(args{"kind": "wait", "ms": 300}).Contains("unchanged", "force")
		equal(t, "image bytes", len(again.Image), 0)
		equal(t, "width", again.Observation().Width, first.Width)
	}
	s.MustCall("computer_observe", args{"force": true}).Picture()
	s.Act(typing("l")).Picture()
}

func TestRegionIsEnlargedAndKeepsTheCoordinates(t *testing.T) {
	s := newSession(t)
	at := find(t, s.Open("marker.html").Picture(), magenta)
	reply := s.MustCall("computer_observe", args{"region": args{"x": at.X - 50, "y": at.Y - 25, "width": 100, "height": 50}})
	equal(t, "size", reply.Picture().Bounds().Size(), image.Pt(400, 200))
	equal(t, "middle", colourAt(reply.Picture(), 200, 100), magenta)
	equal(t, "width", reply.Observation().Width, 1280)
	s.MustFail("computer_observe", args{"region": args{"x": 2000, "y": 0, "width": 10, "height": 10}}, "1280x800")
}

func TestClickOnAScaledScreen(t *testing.T) {
	for client, c := range map[string]struct {
		screen string
		want   image.Point
	}{"other": {"2560x1440", image.Pt(1429, 804)}, "Visual Studio Code": {"1280x800", image.Pt(1228, 768)}} {
		t.Run(client, func(t *testing.T) {
			s := computer.NewServerFor(t, client, "SCREEN_SIZE="+c.screen).NewSession(t)
			reply := s.Open("marker.html")
			equal(t, "image size", reply.Picture().Bounds().Size(), c.want)
			equal(t, "stated size", image.Pt(reply.Observation().Width, reply.Observation().Height), c.want)
			at := find(t, reply.Picture(), magenta)
			reply = s.Act(click(at.X, at.Y))
			wantTitle(t, reply, "hit")
			equal(t, "cursor", reply.Observation().Cursor, at)
		})
	}
}

func TestFourFirstScreenCallsAtOnce(t *testing.T) {
	own := product.NewComputer(t).NewServer(t)
	sessions := []*harness.Session{own.NewSession(t), own.NewSession(t), own.NewSession(t), own.NewSession(t)}
	var wg sync.WaitGroup
	for _, s := range append(sessions, sessions[0]) {
		wg.Go(func() {
			if reply, err := s.Try(t.Context(), "computer_observe", args{"force": true}); err != nil || reply.Image == nil {
				t.Errorf("no screenshot: %v %s", err, reply.Text())
			}
		})
	}
	wg.Wait()
	numbers := map[string]bool{}
	for _, s := range sessions {
		numbers[screenNumber(s)] = true
	}
	equal(t, "screens", fmt.Sprint(numbers), "map[1:true 2:true 3:true 4:true]")

	for range 12 {
		own.NewSession(t).Observe()
	}
	late := own.NewSession(t)
	late.MustFail("computer_observe", nil, "all 16 screens", "screen 16:")
	freed := screenNumber(sessions[2])
	sessions[2].MustCall("end_session", nil)
	late.Observe()
	equal(t, "reused slot", screenNumber(late), freed)
}

func TestDeadScreenIsReopened(t *testing.T) {
	s := newSession(t)
	s.Open("green.html")
	s.Shell(`kill -9 $(pgrep -f "^Xtigervnc $DISPLAY ")`)
	s.Await(`! pgrep -f "^Xtigervnc $DISPLAY "`)
	s.Observe().Contains("reopened").Picture()
	wantTitle(t, s.Open("green.html"), "done")
}

func TestEndingASessionLeavesNothingOfItsScreen(t *testing.T) {
	s := newSession(t)
	s.Open("green.html")
	s.MustCall("launch_app", args{"application": "terminal"})
	s.MustCall("launch_app", args{"application": "editor"})
	number := screenNumber(s)
	s.MustCall("end_session", nil)
	leftovers := fmt.Sprintf(`grep -lsa COMPUTER_SESSION=%s /proc/[0-9]*/environ; pgrep -af 'screen-%[2]s( |$)' | grep -v pgrep
		ls -d /tmp/.computerd/%[2]s /run/computerd/screen%[2]s /tmp/.X11-unix/X%[2]s ~/.computer-mcp/browser/screen-%[2]s/Singleton* 2>/dev/null; true`, s.ID[:31]+"["+s.ID[31:]+"]", number)
	equal(t, "leftovers", computer.Exec(t, leftovers), "")
}

func TestAScreensFirstClickIsHandled(t *testing.T) {
	for range 5 {
		s := newSession(t)
		shown := s.Act(args{"kind": "click", "x": 400, "y": 300, "button": "right"}).Picture()
		equal(t, "the menu shows", colourAt(shown, 430, 330) != colourAt(shown, 100, 100), true)
		s.MustCall("end_session", nil)
	}
}

func TestDesktopMenu(t *testing.T) {
	s := newSession(t)
	s.Act(args{"kind": "click", "x": 400, "y": 300, "button": "right"}, key("down"), key("down"), key("enter"))
	terminal := regexp.MustCompile(`computer@|LXTerminal`)
	harness.Eventually(t, "the terminal", func() bool { return terminal.MatchString(s.Observe().Observation().ActiveWindow) })
}

func TestAProgramCannotResizeTheScreen(t *testing.T) {
	s := newSession(t)
	before := s.Observe().Picture().Bounds()
	wantText(t, s.Shell("curl -fsS "+harness.Page("resize?display=$DISPLAY")), "RANDR")
	equal(t, "size", s.Observe().Picture().Bounds(), before)
}
