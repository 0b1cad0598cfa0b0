package timeline

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func named(digit, title string) Session { return Session{ID: strings.Repeat(digit, 32), Title: title} }

func TestOldestCallsGoFirstAcrossRestarts(t *testing.T) {
	dir, image := t.TempDir(), bytes.Repeat([]byte("\n"), 100_000)
	first, second := named("1", "first"), named("2", "second")
	for _, session := range []Session{first, second} {
		r := NewRecorder(dir, 550_000)
		for number := 1; number <= 7; number++ {
			r.Record(session, Call{Number: number, ImageType: "image/png"}, image)
		}
		r.Close()
	}
	r := NewRecorder(dir, 550_000)
	defer r.Close()
	if sessions, err := r.Sessions(); err != nil || len(sessions) != 1 || sessions[0].Title != "second" {
		t.Fatalf("sessions: %v", sessions)
	}
	if calls, err := r.Calls(second, 0, 99); err != nil || len(calls) != 5 || calls[0].Number != 3 {
		t.Fatalf("calls: %v", calls)
	}
	if calls, err := r.Calls(second, 5, 1); err != nil || len(calls) != 1 || calls[0].Number != 6 {
		t.Fatalf("one call after the fifth: %v", calls)
	}
	if got, kind := r.Image(second, 7); !bytes.Equal(got, image) || kind != "image/png" {
		t.Fatalf("%d bytes of %s", len(got), kind)
	}
}

func TestRecordingGoesOnAfterADiskFault(t *testing.T) {
	dir, blocked, fine := t.TempDir(), named("1", "blocked"), named("2", "fine")
	if err := os.WriteFile(filepath.Join(dir, blocked.ID), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r := NewRecorder(dir, 1<<20)
	r.Record(blocked, Call{Number: 1}, nil)
	r.Record(fine, Call{Number: 1}, nil)
	r.Close()
	for range 5000 {
		r.Record(fine, Call{Number: 2}, nil) // with nothing writing, this must still return
	}
	calls, _ := r.Calls(fine, 0, 9)
	if sessions, _ := r.Sessions(); len(sessions) != 1 || len(calls) != 1 {
		t.Fatalf("sessions: %v", sessions)
	}
}

func TestExportKeepsMarkupAsText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	r, session := NewRecorder(t.TempDir(), 1<<20), named("a", "</title>"+markup)
	r.Record(session, Call{Number: 1, Summary: markup, Arguments: markup, Result: markup, ImageType: "image/png"}, []byte("png"))
	r.Record(session, Call{Number: 2, ImageType: `text/html">` + markup}, []byte("x"))
	r.Close()
	var page strings.Builder
	if err := r.Export(&page, session); err != nil {
		t.Fatal(err)
	}
	text := page.String()
	if strings.Count(text, "<img") != 1 || strings.Count(text, "&lt;img src=x") != 5 || !strings.Contains(text, `src="data:image/png;base64,cG5n"`) {
		t.Fatal(text)
	}
}

func TestADamagedCallKeepsItsPlace(t *testing.T) {
	r, session := NewRecorder(t.TempDir(), 1<<20), named("a", "cut")
	r.Record(session, Call{Number: 1}, nil)
	r.Record(session, Call{Number: 2}, nil)
	r.Close()
	var page strings.Builder
	if err := errors.Join(os.Truncate(r.callPath(session.ID, 1), 0), r.Export(&page, session)); err != nil {
		t.Fatal(err)
	}
	calls, err := r.Calls(session, 0, 9)
	if err != nil || len(calls) != 2 || !strings.Contains(calls[0].Summary, "cannot be read") || !strings.Contains(page.String(), "cannot be read") {
		t.Errorf("got %v, %v, and the page %s", calls, err, &page)
	}
}

// A link to itself stands in for a folder without permission, which would not keep root out.
func TestAFolderThatCannotBeReadIsNotAnEmptyOne(t *testing.T) {
	dir, session := filepath.Join(t.TempDir(), "timeline"), named("a", "")
	r := NewRecorder(dir, 1<<20)
	r.Close()
	if sessions, err := r.Sessions(); sessions != nil || err != nil {
		t.Errorf("with no folder: %v, %v", sessions, err)
	}
	if err := os.Symlink(dir, dir); err != nil {
		t.Fatal(err)
	}
	_, listing := r.Sessions()
	_, describing := r.Session(session.ID)
	_, stepping := r.Calls(session, 0, 9)
	for i, err := range []error{listing, describing, stepping, r.Export(&strings.Builder{}, session)} {
		if err == nil || errors.Is(err, ErrUnrecorded) {
			t.Errorf("read %d gave %v", i, err)
		}
	}
}
