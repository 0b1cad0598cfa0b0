package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/api"
)

const startedLines = "session: s1\nviewer: http://127.0.0.1:20900/#key=k\n"

// slowStart makes the first start take this long and end so. It returns the count of starts.
func slowStart(f *fake, takes time.Duration, err error) *atomic.Int32 {
	var starts atomic.Int32
	f.start = func(_ context.Context, progress func(string)) ([]string, error) {
		if starts.Add(1) > 1 {
			return nil, nil
		}
		progress("step 3 of 9")
		time.Sleep(takes)
		return []string{"A note."}, err
	}
	return &starts
}

func TestTheNextCallJoinsALongBuild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFake()
		starts := slowStart(f, 3*time.Minute+time.Second, nil)
		a := f.connect(t)
		for range 4 {
			began := time.Now()
			got := a.startComputer()
			contains(t, got, "step 3 of 9", "start_computer again")
			if strings.HasPrefix(got, "ERROR") || time.Since(began) != 45*time.Second {
				t.Errorf("after %v: %s", time.Since(began), got)
			}
		}
		contains(t, <-f.progress, "step 3 of 9")
		contains(t, a.startComputer(), startedLines, "A note.")
		if starts.Load() != 1 {
			t.Errorf("%d starts", starts.Load())
		}
	})
}

func TestWhatABuildSaidBetweenCallsIsNotLost(t *testing.T) {
	for want, err := range map[string]error{"A note.": nil, "ERROR disk full": errors.New("disk full")} {
		synctest.Test(t, func(t *testing.T) {
			f := newFake()
			slowStart(f, time.Minute, err)
			a := f.connect(t)
			contains(t, a.startComputer(), "start_computer again")
			time.Sleep(time.Minute)
			contains(t, a.startComputer(), want)
			if got := a.startComputer(); !strings.HasPrefix(got, startedLines) || strings.Contains(got, want) {
				t.Errorf("the call after that gave %q", got)
			}
		})
	}
}

func TestABadSettingFailsTheStartAndIsNamed(t *testing.T) {
	for _, name := range []string{"SCREEN_SIZE", "OPEN"} {
		f := newFake()
		f.settings = map[string]string{name: "huge"}
		contains(t, f.connect(t).startComputer(), "ERROR", "COMPUTER_MCP_"+name)
	}
}

func TestVSCodeGetsSmallerImages(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		for client, want := range map[string]int{"Visual Studio Code - Insiders": 768, "cursor-vscode": 0} {
			f := newFake()
			f.client, f.protocol = client, protocol
			a := f.connect(t)
			contains(t, a.InitializeResult().ProtocolVersion, protocol)
			contains(t, a.startComputer(), startedLines)
			if got := (<-f.sessions).Options.MaxShortSide; got != want {
				t.Errorf("%s under %s: got %d, want %d", client, protocol, got, want)
			}
		}
	}
}

func TestAnOwnerBeatsAndSaysGoodbye(t *testing.T) {
	for _, end := range []func(*agent){func(a *agent) { a.signal() }, func(a *agent) { _ = a.Close() }} {
		synctest.Test(t, func(t *testing.T) {
			f := newFake()
			a := f.connect(t)
			a.startComputer()
			owner := api.Owner{ID: (<-f.sessions).Owner}
			if got := <-f.heartbeats; got != owner {
				t.Errorf("heartbeat from %v, want %v", got, owner)
			}
			end(a)
			if err := a.served(); err != nil || len(f.goodbyes) != 1 || <-f.goodbyes != owner {
				t.Errorf("no goodbye from the owner; Serve returned %v", err)
			}
		})
	}
}

func TestHeartbeatsRestWhileTheComputerIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFake()
		a := f.connect(t)
		a.startComputer()
		f.stopped.Store(true)
		_ = (*f.current.Load()).Close()
		before := f.touched.Load()
		time.Sleep(time.Hour)
		if dials := f.touched.Load() - before; dials != 1 {
			t.Errorf("the engine was asked %d times", dials)
		}
		f.stopped.Store(false)
		a.startComputer()
		<-f.heartbeats
	})
}

func TestListingToolsLeavesTheComputerAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFake()
		a := f.connect(t)
		if _, err := a.ListTools(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Minute)
		a.signal()
		if err := a.served(); err != nil || f.touched.Load() != 0 {
			t.Errorf("touched %d times; Serve returned %v", f.touched.Load(), err)
		}
	})
}

func TestANewScreenOpensTheViewer(t *testing.T) {
	const page = "http://127.0.0.1:20900/#key=k&screen="
	for open, want := range map[string][]string{
		"browser": {page + "1", page + "4"},
		"vnc":     {"vnc://127.0.0.1:20901", "vnc://127.0.0.1:20902", "vnc://127.0.0.1:20904"},
		"none":    nil,
	} {
		synctest.Test(t, func(t *testing.T) {
			f := newFake()
			f.settings = map[string]string{"OPEN": open}
			screen := 0
			api.Handle(f.daemon, api.OpObserve, func(_ context.Context, r *api.Request[api.Observe]) (api.Reply, error) {
				screen++
				r.Opened = &api.ScreenOpened{Screen: screen, PageOpen: screen == 3}
				return api.Reply{}, fmt.Errorf("call %d fails after opening its screen", screen)
			})
			a := f.connect(t)
			var got []string
			for _, pause := range []time.Duration{time.Second, time.Minute, time.Minute, time.Minute} {
				a.call("computer_observe", object{})
				time.Sleep(pause)
				for len(f.opened) > 0 {
					got = append(got, <-f.opened)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: opened %q, want %q", open, got, want)
			}
		})
	}
}

func TestAStartThatRacesWithAStopStartsAgain(t *testing.T) {
	f := newFake()
	f.settings = map[string]string{"STOP_AFTER": "never"}
	starts := 0
	f.start = func(context.Context, func(string)) ([]string, error) {
		starts++
		f.stopped.Store(starts == 1)
		return nil, nil
	}
	contains(t, f.connect(t).startComputer(), "session: s1")
	if sent := (<-f.sessions).StopAfter; sent != api.StopNever || starts != 2 {
		t.Errorf("sent %v after %d starts", sent, starts)
	}
}
