package daemon

import (
	"cmp"
	"image"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/guest/system/proc"
	"computer-mcp/internal/guest/viewer/ask"
)

// SessionVariable gives programs in the computer the id of the session that started them.
const SessionVariable = "COMPUTER_SESSION"

// defaultDevToolsIdle is for a server that is older than the setting.
const defaultDevToolsIdle = 10 * time.Minute

// workspace is what a session has in the computer.
type workspace struct {
	config   api.SessionConfig
	cwd      atomic.Pointer[string]
	commands proc.Group
	board    ask.Board
	activity activity
	refs     elements.Refs

	opening sync.Mutex // held while the screen is checked, opened or closed
	// unannounced is a new screen that the host has yet to hear of. A command in the shell can open one.
	unannounced atomic.Int32
	screen      atomic.Pointer[screen.Screen]
}

func newWorkspace(config api.SessionConfig) *workspace {
	config.NoTimeline = config.NoTimeline || config.Private
	w := &workspace{config: config}
	w.cwd.Store(new(api.Home))
	return w
}

func (w *workspace) place() files.Place {
	return files.Place{Home: api.Home, Cwd: *w.cwd.Load(), MaxShortSide: w.config.MaxShortSide}
}

func (w *workspace) controlled() (now bool, handovers int) {
	if s := w.screen.Load(); s != nil {
		return s.Controlled()
	}
	return false, 0
}

// environment is that of the session's commands.
func environment(t *task) []string {
	if s := t.State.screen.Load(); s != nil {
		return s.Env
	}
	return append(os.Environ(), "USER="+api.User, "LOGNAME="+api.User, "SHELL=/bin/bash", SessionVariable+"="+t.ID)
}

// ensureScreen returns the session's live screen, which it opens or reopens if need be.
func (d *daemon) ensureScreen(c *call) (*screen.Screen, error) {
	w := c.State
	w.opening.Lock()
	defer w.opening.Unlock()
	old := w.screen.Load()
	if old != nil && old.Alive() {
		return old, nil
	}
	if old != nil {
		w.screen.Store(nil)
		old.Close()
	}
	number, err := d.sessions.Claim(c.task)
	if err != nil {
		return nil, err
	}
	config := screen.Config{
		Number: number, Size: image.Pt(w.config.ScreenWidth, w.config.ScreenHeight), MaxShortSide: w.config.MaxShortSide,
		Env: environment(c.task), Refs: &w.refs, Recorded: !w.config.NoTimeline,
		AdBlock: !w.config.NoAdBlock, DevToolsIdle: cmp.Or(w.config.DevToolsIdle, defaultDevToolsIdle),
	}
	if !w.config.Private {
		config.Logins, config.Profiles = d.logins(), &d.profiles
	}
	// The session's context, not the call's: another call may be waiting for this same screen.
	s, err := screen.Open(c.Context(), config)
	if err != nil {
		d.sessions.Release(c.task)
		return nil, err
	}
	w.screen.Store(s)
	if old != nil {
		c.reopened = true
	} else {
		w.unannounced.Store(int32(number))
	}
	return s, nil
}

func (d *daemon) closeScreen(t *task) {
	t.State.opening.Lock()
	defer t.State.opening.Unlock()
	if s := t.State.screen.Swap(nil); s != nil {
		s.Close()
		removeBrowserDrafts(strconv.Itoa(s.Number))
	}
	d.sessions.Release(t)
}
