// Package backendtest is the conformance suite: the rules of a computer's life, as every backend must show them.
package backendtest

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

// Defect is what is wrong with a release.
type Defect int

// The defects.
const (
	Sound   Defect = iota
	NoBuild        // its image cannot be built
	NoStart        // its daemon ends at once
)

// Rig is a computer's name on the backend under test, with nothing made for it yet.
type Rig interface {
	// Server returns the computer as a new process of the same user would see it, and the backend below it.
	Server() (*backend.Computer, backend.Backend)
	// Release makes later servers want an image of that version.
	Release(version string, defect Defect)
	// Squat gives the computer's name to something that computer-mcp did not make.
	Squat()
	// WriteHome and ReadHome use one file in the running computer's home folder. A missing file is empty.
	WriteHome(word string)
	ReadHome() string
}

// Run checks each rule on a rig of its own.
func Run(t *testing.T, newRig func(*testing.T) Rig) {
	for name, rule := range map[string]func(suite){
		"only a start starts":                   onlyAStartStarts,
		"a running computer is used as it is":   runningIsReused,
		"an upgrade goes only forward":          upgradesGoForward,
		"an older server builds nothing":        olderServerBuildsNothing,
		"a failed build is not repeated":        func(s suite) { failedUpgradeIsNotRepeated(s, NoBuild) },
		"a failed trial is not repeated":        func(s suite) { failedUpgradeIsNotRepeated(s, NoStart) },
		"what is not ours is left alone":        foreignIsLeftAlone,
		"home goes only when it is asked to":    homeGoesOnlyOnRequest,
		"servers that start together share one": serversShareOne,
	} {
		t.Run(name, func(t *testing.T) {
			rig := newRig(t)
			rig.Release("0.0.1", Sound)
			rule(suite{t, rig})
		})
	}
}

type suite struct {
	t   *testing.T
	rig Rig
}

func (s suite) server() *backend.Computer {
	computer, _ := s.rig.Server()
	return computer
}

func (s suite) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s suite) inspect() backend.Instance {
	s.t.Helper()
	_, below := s.rig.Server()
	found, err := below.Inspect(s.t.Context())
	s.check(err)
	return found
}

// start returns the notes, and whether there was any slow work.
func (s suite) start() (notes string, worked bool) {
	s.t.Helper()
	all, err := s.server().Start(s.t.Context(), func(string) { worked = true })
	s.check(err)
	return strings.Join(all, "\n"), worked
}

func allow() error { return nil }

func (s suite) stop() {
	s.t.Helper()
	_, err := s.server().Stop(s.t.Context(), allow)
	s.check(err)
}

// startWithHome returns a running computer that has a file.
func (s suite) startWithHome() backend.Instance {
	s.t.Helper()
	s.start()
	s.rig.WriteHome("kept")
	return s.inspect()
}

func (s suite) wantRunning(version string) backend.Instance {
	s.t.Helper()
	found := s.inspect()
	if found.State != backend.StateRunning || found.Image.Age.Version != version || s.rig.ReadHome() != "kept" {
		s.t.Fatalf("want version %s running with its file, got %+v", version, found)
	}
	return found
}

func (s suite) wantHome(want bool) {
	s.t.Helper()
	if has, err := s.server().HasHome(s.t.Context()); has != want || err != nil {
		s.t.Errorf("is there a home? %v, %v", has, err)
	}
	if _, err := s.server().Dial(s.t.Context()); errors.Is(err, api.ErrNoHome) == want {
		s.t.Errorf("with a home %v, dialling gave %v", want, err)
	}
}

func (s suite) wantText(text string, phrases ...string) {
	s.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			s.t.Fatalf("want %q in %q", phrase, text)
		}
	}
}

func onlyAStartStarts(s suite) {
	ctx := s.t.Context()
	for _, state := range []backend.State{backend.StateMissing, backend.StateStopped} {
		_, dialled := s.server().Dial(ctx)
		_, viewed := s.server().ViewerAddress(ctx)
		if !errors.Is(dialled, api.ErrNotRunning) || !errors.Is(viewed, api.ErrNotRunning) {
			s.t.Errorf("%s: dialling gave %v, and viewing %v", state, dialled, viewed)
		}
		if got := s.server().Status(ctx).State; got != state {
			s.t.Errorf("it is %s, want %s", got, state)
		}
		listed := backend.Summary{Name: s.server().Status(ctx).Name, State: state, Version: "0.0.1"}
		if all, err := s.server().List(ctx); err != nil || slices.Contains(all, listed) != (state == backend.StateStopped) {
			s.t.Errorf("%s: the list is %v, %v", state, all, err)
		}
		s.start()
		conn, err := s.server().Dial(ctx)
		s.check(err)
		s.check(conn.Close())
		s.stop()
	}
}

func runningIsReused(s suite) {
	first := s.startWithHome()
	s.rig.Release("0.0.2", Sound)
	if notes, worked := s.start(); notes != "" || worked || s.wantRunning("0.0.1").ID != first.ID {
		s.t.Errorf("the running computer was touched; notes: %q", notes)
	}
	if !s.server().Status(s.t.Context()).UpgradePending {
		s.t.Error("status shows no pending upgrade")
	}
}

func upgradesGoForward(s suite) {
	s.startWithHome()
	s.stop()
	s.rig.Release("0.0.10", Sound)
	notes, _ := s.start()
	s.wantText(notes, "upgraded", "outside it is gone")
	upgraded := s.wantRunning("0.0.10")

	s.stop()
	s.rig.Release("0.0.9", Sound) // built later, but older
	if notes, _ := s.start(); notes != "" || s.wantRunning("0.0.10").ID != upgraded.ID {
		s.t.Errorf("the computer was replaced; notes: %q", notes)
	}
}

func olderServerBuildsNothing(s suite) {
	s.rig.Release("999.0.0", Sound)
	s.startWithHome()
	s.stop()
	s.rig.Release("0.0.1", Sound)
	if notes, worked := s.start(); notes != "" || worked {
		s.t.Errorf("it did slow work, or has the notes %q", notes)
	}
	s.wantRunning("999.0.0")
}

func failedUpgradeIsNotRepeated(s suite, defect Defect) {
	old := s.startWithHome()
	s.rig.Release("0.0.2", defect)
	resume := func(wantTry bool) {
		s.t.Helper()
		s.stop()
		notes, tried := s.start()
		s.wantText(notes, "could not be upgraded", "computer-mcp setup", "The cause: ")
		if tried != wantTry || s.wantRunning("0.0.1").ID != old.ID {
			s.t.Fatalf("want the old computer, and a try %v; tried: %v", wantTry, tried)
		}
	}
	resume(true)
	resume(false)
	status := s.server().Status(s.t.Context())
	s.wantText(strings.Join(status.Warnings, "\n"), "failed", "computer-mcp setup")
	if status.UpgradePending {
		s.t.Error("status promises an upgrade that will not be tried")
	}
	if _, err := s.server().Prepare(s.t.Context(), false, nil); (err != nil) != (defect == NoBuild) {
		s.t.Errorf("setup gave %v", err)
	}
	resume(true)

	s.stop()
	s.rig.Release("0.0.3", Sound)
	s.start()
	s.wantRunning("0.0.3")
}

func foreignIsLeftAlone(s suite) {
	s.rig.Squat()
	ctx, c := s.t.Context(), s.server()
	_, started := c.Start(ctx, nil)
	_, dialled := c.Dial(ctx)
	_, stopped := c.Stop(ctx, allow)
	for _, err := range []error{started, dialled, stopped, c.Logs(ctx, io.Discard, false), c.Remove(ctx, true, allow, func(string) {})} {
		if err == nil {
			s.t.Fatal("a command went ahead")
		}
		s.wantText(err.Error(), "did not make", "COMPUTER_MCP_NAME")
	}
	s.wantText(strings.Join(c.Status(ctx).Problems, "\n"), "did not make")
	if s.inspect().Foreign == "" {
		s.t.Error("it is gone")
	}
}

func homeGoesOnlyOnRequest(s suite) {
	ctx, inUse := s.t.Context(), errors.New("in use")
	s.startWithHome()
	if err := s.server().Remove(ctx, true, func() error { return inUse }, func(string) {}); !errors.Is(err, inUse) {
		s.t.Errorf("removing a computer in use gave %v", err)
	}
	s.wantRunning("0.0.1")

	s.check(s.server().Remove(ctx, false, allow, func(string) {}))
	if state := s.inspect().State; state != backend.StateMissing {
		s.t.Errorf("after its removal it is %s", state)
	}
	s.wantHome(true)
	s.start()
	s.wantRunning("0.0.1")

	s.check(s.server().Remove(ctx, true, allow, func(string) {}))
	s.wantHome(false)
	s.start()
	if text := s.rig.ReadHome(); text != "" {
		s.t.Errorf("home still holds %q", text)
	}
}

func serversShareOne(s suite) {
	var servers sync.WaitGroup
	var ids [4]string
	for i := range ids {
		computer, below := s.rig.Server()
		servers.Go(func() {
			_, started := computer.Start(s.t.Context(), nil)
			found, inspected := below.Inspect(s.t.Context())
			if err := errors.Join(started, inspected, found.Unusable); err != nil {
				s.t.Error(err)
			}
			ids[i] = found.ID
		})
	}
	servers.Wait()
	if id := s.inspect().ID; ids != [4]string{id, id, id, id} {
		s.t.Errorf("the servers got %q, and %q runs", ids, id)
	}
}
