package e2e

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

func runes(first rune, count, stride int) string {
	var text strings.Builder
	for i := range count {
		text.WriteRune(first + rune(i*stride))
	}
	return text.String()
}

var hardTexts = []string{runes('一', 300, 7), "Мир 👍🏽 é e\u0301 ÉßØ", runes(' ', 95, 1)}

// wantTyped checks the text in typing.html.
func wantTyped(t *testing.T, s *harness.Session, text string) {
	t.Helper()
	wantTitle(t, s.Act(key("f2")), fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
}

func TestTypingIsExactInTheBrowser(t *testing.T) {
	s := newSession(t)
	s.Open("typing.html")
	for _, text := range append(hardTexts, "two\nlines", strings.Repeat("Long, é. ", 300)) {
		s.Act(key("ctrl+a"), typing(text))
		wantTyped(t, s, text)
	}
	s.Act(key("ctrl+a"), key("Caps_Lock"), typing("Caps off"), key("capslock"))
	wantTyped(t, s, "Caps off")
}

func TestTypingIsExactInTheTerminal(t *testing.T) {
	s := newSession(t)
	s.MustCall("launch_app", args{"application": "terminal"})
	text := strings.Join(hardTexts, "\n")
	s.Act(typing("cat > typed; touch done\n"))
	s.Await("test -e typed")
	s.Act(typing(text+"\n"), key("ctrl+d"))
	s.Await("test -e done")
	equal(t, "typed", s.Shell("cat typed"), text)
}

func TestKeyNamesAndClicks(t *testing.T) {
	s := newSession(t)
	s.Open("events.html")
	s.MustFail("computer_act", actions(key("a"), key("Entr")), "unknown key", "actions[1]")
	s.MustFail("computer_act", actions(args{"kind": "down", "key": "ArrowRight"}), "takes no key", "No action ran")
	s.MustFail("computer_act", actions(key("a"), click(1280, 10)), "1280x800")
	reply := s.Act(key("enter"), key("Return"), key("ENTER"), key("ArrowDown"), key("Page_Down"), key("ctrl+S"),
		args{"kind": "key", "key": "e", "modifiers": []string{"option"}}, key("A"), key("?"), key("é"),
		args{"kind": "click", "x": 100, "y": 300, "double": true},
		args{"kind": "click", "x": 300, "y": 300, "button": "right", "modifiers": []string{"ctrl"}},
		click(500, 300), click(500, 300))
	want := "Enter Enter Enter ArrowDown PageDown ctrl+s alt+e shift+A shift+? é button0x1 button0x2 ctrl+button2x1 button0x1 button0x"
	if got := reply.Observation().ActiveWindow; !strings.HasPrefix(got, want) {
		t.Errorf("events\n got %s\nwant %s", got, want)
	}
}

func TestBatchLimits(t *testing.T) {
	s := newSession(t)
	doubles := make([]args, 13)
	for i := range doubles {
		doubles[i] = args{"kind": "click", "x": 1, "y": 1, "double": true}
	}
	s.MustFail("computer_act", actions(doubles...), "26", "24")
	s.MustFail("computer_act", actions(typing(strings.Repeat("a", 6000)), typing(strings.Repeat("a", 4001))), "10,000")
	s.MustFail("computer_act", actions(args{"kind": "wait", "ms": 1}, args{"kind": "focus", "application": "no such thing"}), "ran 1 of 2")
}

func TestCancellingReleasesKeys(t *testing.T) {
	s := newSession(t)
	s.Open("events.html")
	ctx, cancel := context.WithCancel(t.Context())
	hold := args{"kind": "key", "key": "ctrl+b", "ms": 5000}
	go func() { _, _ = s.Try(ctx, "computer_act", actions(hold, key("ctrl+y"))) }()
	harness.Eventually(t, "the first shortcut", func() bool { return strings.HasPrefix(s.Observe().Observation().ActiveWindow, "ctrl+b") })
	cancel()
	wantTitle(t, s.Act(typing("abc")), "ctrl+b a b c")
}

func TestDraggingMovesASortableItem(t *testing.T) {
	s := newSession(t)
	s.Open("sortable.html")
	s.Act(args{"kind": "down", "x": 300, "y": 190})
	wantTitle(t, s.Act(args{"kind": "move", "x": 300, "y": 600}, args{"kind": "up"}), "BCA")
	wantTitle(t, s.Act(args{"kind": "drag", "x": 300, "y": 190, "to_x": 300, "to_y": 400}), "CBA")
}

func TestClipboardReachesAndLeavesApplications(t *testing.T) {
	s := newSession(t)
	s.Open("typing.html")
	s.Act(clipboard("日本語 "), key("ctrl+v"))
	s.Shell("printf hi | xclip -selection clipboard")
	s.Act(key("ctrl+v"))
	wantTyped(t, s, "日本語 hi")
	s.Act(clipboard(strings.Repeat("x", 500_000)))
	equal(t, "bytes", s.Shell("xclip -o -selection clipboard | wc -c"), "500000")
}

func TestAddressBarShortcutIsNotOvertaken(t *testing.T) {
	s := newSession(t)
	s.Open("typing.html")
	wantTitle(t, s.Act(key("ctrl+l"), typing(harness.Page("green.html")+"\n")), "done")
}

func TestFutileRepeatIsRefused(t *testing.T) {
	s := newSession(t)
	for range 3 {
		s.Act(click(600, 400))
	}
	s.MustFail("computer_act", actions(click(600, 400)), "changed nothing", "Change approach")
	s.Open("settle.html")
	for range 5 {
		s.Act(args{"kind": "scroll", "direction": "down", "amount": 1}).Picture()
	}
}

// wantClearedLine checks that a terminal runs only the new line, wherever its cursor was in the old one.
func wantClearedLine(t *testing.T, s *harness.Session, clearing args) {
	t.Helper()
	dir := s.Shell("mktemp -d")
	s.Act(typing("cd " + dir + "; touch ready\n"))
	s.Await("test -e " + dir + "/ready")
	s.Act(typing("echo pending"), key("left"), key("left"))
	clearing["clear"], clearing["text"] = true, "touch x\n"
	s.Act(clearing, typing("touch done\n"))
	s.Await("test -e " + dir + "/done")
	equal(t, "files", s.Shell("ls "+dir), "done\nready\nx")
}

func TestClearEmptiesATerminalsLine(t *testing.T) {
	b := newBlind(t)
	b.do(args{"kind": "focus", "application": "terminal"}, waitFor("$"))
	wantClearedLine(t, b.Session, args{"kind": "type"})
	wantClearedLine(t, b.Session, b.on("type", `terminal "Terminal"`))

	b.Shell("NO_AT_BRIDGE=1 lxterminal --no-remote -t Mute &")
	b.Act(waitFor("Mute"))
	wantClearedLine(t, b.Session, args{"kind": "type"})

	b.Open("terminal.html")
	wantTitle(t, b.Act(typing("pending"), args{"kind": "type", "clear": true, "text": "new\n"}), "new")
}
