package daemon

import (
	"cmp"
	"crypto/rand"
	"image"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/daemon/desk"
	"computer-mcp/internal/guest/network"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/guest/system/shell"
	"computer-mcp/internal/guest/viewer/ask"
)

// SessionVariable gives programs in the computer the id of the session that started them.
const SessionVariable = "COMPUTER_SESSION"

// OutputVariable gives them a folder that goes with the session. It may have yet to be made.
const OutputVariable = "COMPUTER_OUTPUT"

// defaultDevToolsIdle is for a server that is older than the setting.
const defaultDevToolsIdle = 10 * time.Minute

// workspace is what a session has in the computer.
type workspace struct {
	config   api.SessionConfig
	cwd      atomic.Pointer[string]
	shell    *shell.Shell
	network  *network.Member
	board    ask.Board
	activity activity
	redactor *reply.Redactor
	refs     surface.Refs
	wanted   atomic.Pointer[wanted]

	opening sync.Mutex // held while the screen is checked, opened or closed
	// unannounced is a new screen that the host has yet to hear of. A command in the shell can open one.
	unannounced atomic.Int32
	// died is set from when a screen is found dead until a reply has said so.
	died atomic.Bool
	desk atomic.Pointer[desk.Desk]
}

func newWorkspace(config api.SessionConfig, redactor *reply.Redactor, member *network.Member) *workspace {
	config.NoTimeline = config.NoTimeline || config.Private
	config.DevToolsIdle = cmp.Or(config.DevToolsIdle, defaultDevToolsIdle)
	w := &workspace{config: config, network: member, redactor: redactor, shell: shell.New(outputFolder())}
	w.cwd.Store(new(api.Home))
	return w
}

// outputFolder has a short name, since replies give it. It is under a folder that each start of the daemon clears.
func outputFolder() string { return "/tmp/.computerd/out-" + strings.ToLower(rand.Text()[:6]) }

func (w *workspace) place() files.Place {
	return files.Place{Home: api.Home, Cwd: *w.cwd.Load(), MaxShortSide: w.config.MaxShortSide}
}

// screen returns the session's screen, or nil.
func (w *workspace) screen() *screen.Screen {
	if open := w.desk.Load(); open != nil {
		return open.Screen
	}
	return nil
}

func (w *workspace) controlled() (now bool, handovers int) {
	if s := w.screen(); s != nil {
		return s.Controlled()
	}
	return false, 0
}

// environment is that of the session's commands.
func environment(t *task) []string {
	if open := t.State.desk.Load(); open != nil {
		return open.Env()
	}
	// The desktop's terminal reads no profile, and must find what pip and npm install too.
	path := "PATH=" + api.Home + "/.local/bin:" + os.Getenv("PATH")
	return append(append(os.Environ(), t.State.network.Env()...), path, "USER="+api.User, "LOGNAME="+api.User, "SHELL=/bin/bash", SessionVariable+"="+t.ID,
		OutputVariable+"="+t.State.shell.Folder())
}

// ensureDesk returns the session's live desk, which it opens if need be.
func (d *daemon) ensureDesk(t *task) (*desk.Desk, error) {
	w := t.State
	w.opening.Lock()
	defer w.opening.Unlock()
	old := w.desk.Load()
	if old != nil && old.Alive() {
		return old, old.RestoreManager()
	}
	if old != nil {
		w.died.Store(true)
		w.desk.Store(nil)
		old.Close()
	}
	number, err := d.sessions.Claim(t)
	if err != nil {
		return nil, err
	}
	// The session's context, not the call's: another call may be waiting for this same screen.
	open, err := desk.Open(t.Context(), d.deskConfig(t, number))
	if err != nil {
		d.sessions.Release(t)
		return nil, err
	}
	w.desk.Store(open)
	if old == nil {
		w.unannounced.Store(int32(number))
	}
	return open, nil
}

func (d *daemon) deskConfig(t *task, number int) desk.Config {
	settings := t.State.config
	config := desk.Config{
		Number:       number,
		Size:         image.Pt(settings.ScreenWidth, settings.ScreenHeight),
		MaxShortSide: settings.MaxShortSide,
		Env:          environment(t),
		Refs:         &t.State.refs,
		AdBlock:      !settings.NoAdBlock,
		DevToolsIdle: settings.DevToolsIdle,
		Proxy:        t.State.network.Proxy(),
	}
	if !settings.Private {
		config.Logins, config.SiteData, config.Profiles = d.logins, d.siteData, &d.profiles
	}
	return config
}

func (d *daemon) closeDesk(t *task) {
	t.State.opening.Lock()
	defer t.State.opening.Unlock()
	if open := t.State.desk.Swap(nil); open != nil {
		open.Close()
		removeBrowserDrafts(strconv.Itoa(open.Screen.Number))
	}
	d.sessions.Release(t)
}
