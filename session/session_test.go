package session

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"
)

func unwatched(int) bool { return false }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("error %v, want one with %q", err, part)
		}
	}
}

func TestEndingAnOwnerLeavesTheOthers(t *testing.T) {
	r := NewRegistry[int](2, nil)
	mine, theirs := r.Start("a", "mine", time.Hour, 0), r.Start("b", "theirs", time.Hour, 0)
	if !regexp.MustCompile(`^[0-9a-f]{32}$`).MatchString(mine.ID) {
		t.Fatalf("id %q", mine.ID)
	}
	r.End(OwnerShutDown, func(s *Session[int]) bool { return s.Owner == "a" })
	_, _, err := r.Enter(mine.ID)
	wantError(t, err, "shut down", "start_computer")
	wantError(t, context.Cause(mine.Context()), "shut down")
	if _, _, err := r.Enter(theirs.ID); err != nil {
		t.Fatal(err)
	}
	_, _, err = r.Enter("nope")
	wantError(t, err, "unknown session", "start_computer")
}

func TestCallsAndWatchersAreNotIdle(t *testing.T) {
	r := NewRegistry[int](2, nil)
	idle, busy, watched := r.Start("a", "idle", time.Minute, 0), r.Start("a", "busy", time.Minute, 0), r.Start("a", "watched", time.Minute, 0)
	_, leave, _ := r.Enter(busy.ID)
	slot, _ := r.Claim(watched)
	if ended := r.Advance(time.Hour, func(n int) bool { return n == slot }); len(ended) != 1 || ended[0] != idle {
		t.Fatalf("ended %v, want only the idle session", ended)
	}
	leave()
	if ended := r.Advance(59*time.Second, unwatched); len(ended) != 0 {
		t.Fatalf("ended %v early", ended)
	}
	if ended := r.Advance(2*time.Second, unwatched); len(ended) != 2 {
		t.Fatalf("ended %v, want both", ended)
	}
}

func TestSlotsAreLowestFirstAndHeldUntilReleased(t *testing.T) {
	r := NewRegistry[int](2, nil)
	first, second, third := r.Start("a", "first", 0, 0), r.Start("a", "second", 0, 0), r.Start("a", "third", 0, 0)
	for want, s := range []*Session[int]{first, second} {
		for range 2 {
			if slot, err := r.Claim(s); slot != want+1 || err != nil {
				t.Fatalf("%s got slot %d, %v", s.Title, slot, err)
			}
		}
	}
	r.End(Finished, func(s *Session[int]) bool { return s == first })
	_, err := r.Claim(third)
	wantError(t, err, `screen 1: "first" (ended`, `screen 2: "second"`)
	r.Release(first)
	_, err = r.Claim(first)
	wantError(t, err, "end_session was called")
	if slot, _ := r.Claim(third); slot != 1 || r.Holder(1) != third {
		t.Fatalf("got slot %d, want 1", slot)
	}
}

func TestReasonsSurviveARestart(t *testing.T) {
	r := NewRegistry[int](1, nil)
	idle, live := r.Start("a", "idle", time.Second, 0), r.Start("a", "live", time.Hour, 0)
	r.Advance(time.Minute, unwatched)
	r = NewRegistry[int](1, r.Records())
	_, _, err := r.Enter(idle.ID)
	wantError(t, err, "idle")
	_, _, err = r.Enter(live.ID)
	wantError(t, err, "the computer restarted")
}

func TestEndedSessionsAreBounded(t *testing.T) {
	r := NewRegistry[int](1, nil)
	for range 2 * remembered {
		r.Start("a", "t", 0, 0)
		r.End(Finished, func(*Session[int]) bool { return true })
	}
	if n := len(r.Records()); n != remembered {
		t.Fatalf("%d records, want %d", n, remembered)
	}
}
