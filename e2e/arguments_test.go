package e2e

import (
	"image"
	"testing"
)

func TestArgumentsAreReadAsClientsSendThem(t *testing.T) {
	s := newSession(t)
	cursorAfter := func(actions any) image.Point {
		return s.MustCall("computer_act", args{"actions": actions, "settle_ms": "0"}).Contains("Ran 1 action").Observation().Cursor
	}
	equal(t, "actions as JSON text", cursorAfter(`[{"kind":"move","x":"120","y":130.0}]`), image.Pt(120, 130))
	equal(t, "one action, with type for kind", cursorAfter(args{"type": "MOVE", "x": 7, "y": 8}), image.Pt(7, 8))
	equal(t, "zero, empty and null", cursorAfter([]args{{"kind": "click", "x": 0, "y": 0, "button": "", "text": nil}}), image.Pt(0, 0))

	s.MustFail("computer_act", args{"actions": []args{{"kind": "move", "x": 9, "y": 9}, {"kind": "click", "x": "left", "y": 1}}}, "actions[1].x")
	equal(t, "cursor after a refused batch", s.Observe().Observation().Cursor, image.Pt(0, 0))

	unobserved := s.MustCall("computer_act", args{"actions": args{"kind": "wait", "ms": 1}, "observe": "false"})
	equal(t, "blocks with observe off", len(unobserved.Blocks), 1)
}

func TestStringArgumentsAreNeverReinterpreted(t *testing.T) {
	s := newSession(t)
	for _, content := range []string{"null", "false", "1.0", `["a"]`, `"a\n"`, ""} {
		s.MustCall("write_file", args{"path": "007", "content": content})
		equal(t, "content", s.Shell("cat 007"), content)
	}
}

func TestUnknownArgumentsAreIgnoredAndNamed(t *testing.T) {
	s := newSession(t)
	reply := s.MustCall("shell", args{"command": "echo hi", "colour": "red", "wait_for_previous": true})
	equal(t, "stdout", reply.Stdout(), "hi")
	equal(t, "last block", reply.Blocks[len(reply.Blocks)-1], "Ignored unknown arguments: colour.")
}
