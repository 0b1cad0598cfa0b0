// Package daemon is the computer's side of the protocol. It owns every session's state and clean-up.
package daemon

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/heartbeat"
	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/logins"
	"computer-mcp/internal/guest/browser/logins/sitedata"
	"computer-mcp/internal/guest/browser/profile"
	"computer-mcp/internal/guest/network"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/handover"
	"computer-mcp/internal/guest/system/home"
	"computer-mcp/internal/guest/system/proc"
	"computer-mcp/internal/guest/system/store"
	"computer-mcp/internal/guest/viewer"
	"computer-mcp/internal/guest/viewer/timeline"
	"computer-mcp/internal/version"
	"computer-mcp/session"
)

const (
	loginsFile     = "logins.json"
	siteDataFolder = "site-data"
)

type task = session.Session[*workspace]

type daemon struct {
	sessions  *session.Registry[*workspace]
	owners    heartbeat.Monitor
	idle      *idleStop
	network   *network.Network
	key       string
	vault     reply.Vault
	homeID    *homeID
	viewer    *viewer.Viewer
	timelines *timeline.Recorder
	logins    *logins.Jar
	siteData  *sitedata.Store
	profiles  profile.Profiles

	restores *restores
	moving   atomic.Int32 // backups and restores under way
	starting atomic.Int32 // sessions that have been asked for, and are not listed yet
	saving   sync.Mutex
	closing  conc.WaitGroup // ended sessions that are being cleaned up
}

// Run serves until ctx ends or the computer has been unused for long, then ends every session.
func Run(ctx context.Context) error {
	proc.RaiseOpenFiles()
	removeLeftovers()
	if err := home.Furnish(ctx); err != nil {
		return err
	}
	records := loadRecords() // the agents that were at work know these sessions, and not a backup's
	restores, err := finishRestore()
	if err != nil {
		return err
	}
	removeBrowserDrafts("*")
	crash.Go(func() { browser.Sandboxed() })
	d := &daemon{key: viewer.LoadKey(store.Path("viewer.json")), restores: restores, homeID: loadHomeID(store.Path("home.json"))}
	log.SetOutput(hidingLog{os.Stderr, &d.vault})
	d.sessions = session.NewRegistry[*workspace](api.MaxScreens, records)
	if restores.id != "" {
		d.saveRecords()
	}
	d.idle = loadIdleStop(store.Path("stop.json"))
	d.logins = logins.NewJar(store.Path(loginsFile))
	d.siteData = sitedata.NewStore(store.Path(siteDataFolder))
	d.profiles.Dir = store.Path("browser")
	d.timelines = timeline.NewRecorder(store.Path("timeline"), timelineLimit)
	defer d.timelines.Close()
	if d.network, err = network.Start(ctx, os.Getenv(api.RestrictedVariable) == "true"); err != nil {
		return err
	}
	d.viewer = viewer.New(d.key, d, d.timelines)
	viewerHost := ""
	if os.Getenv(api.LoopbackVariable) == "true" {
		viewerHost = "127.0.0.1"
	}
	if err := d.viewer.Listen(viewerHost); err != nil {
		return err
	}
	control, err := net.Listen("unix", api.SocketPath)
	if err != nil {
		return err
	}
	relays, err := net.ListenUnix("unix", &net.UnixAddr{Name: api.RelayPath})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	routes := d.routes()
	crash.Go(func() { stop(routes.Serve(control)) })
	crash.Go(func() { stop(routes.Serve(handover.Listener{UnixListener: relays})) })
	log.Printf("computerd %s is ready", version.Version)

	cause := d.keepTime(ctx)
	log.Printf("stopping: %v", cause)
	_, _ = control.Close(), relays.Close()
	d.viewer.Close()
	reason := session.Restarted
	if d.restores.committed.Load() {
		reason = session.Restored
	}
	d.end(reason, func(*task) bool { return true })
	d.closing.Wait()
	if errors.Is(cause, context.Canceled) || errors.Is(cause, errIdle) || errors.Is(cause, errRestored) {
		return nil
	}
	return cause
}

// removeLeftovers clears what a killed run of this container left outside home.
func removeLeftovers() {
	for _, pattern := range []string{api.RunDir + "/*", "/tmp/.computerd", "/tmp/.X*-lock", "/tmp/.X11-unix/X*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			_ = os.RemoveAll(path)
		}
	}
}

// removeBrowserDrafts clears the half-written files that a killed Chromium left in the profiles of the screens
// that match. None of their browsers may be running.
func removeBrowserDrafts(screens string) {
	for _, folder := range []string{"", "*", "*/*"} {
		paths, _ := filepath.Glob(filepath.Join(store.Path("browser"), "screen-"+screens, folder, ".org.chromium.*"))
		for _, path := range paths {
			_ = os.RemoveAll(path)
		}
	}
}

// keepTime ages owners and sessions by ticks, not by the clock. A machine that sleeps, or a container that
// is frozen, gives one tick however long that lasts. It returns why the daemon must stop.
func (d *daemon) keepTime(ctx context.Context) error {
	const tick = 500 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
		}
		for _, owner := range d.owners.Advance(tick) {
			d.end(session.HeartbeatsLost, func(t *task) bool { return t.Owner == owner })
		}
		d.cleanUp(d.sessions.Advance(tick, d.viewer.Watched))
		if !d.idle.advance(tick, d.busy()) {
			continue
		}
		if d.restores.committed.Load() {
			return errRestored
		}
		return errIdle
	}
}

func (d *daemon) status(context.Context, *api.Request[api.None]) (api.Status, error) {
	status := api.Status{Version: version.Version, ViewerKey: d.key, Sandbox: browser.Sandboxed(), Usage: usage(), Moving: int(d.moving.Load())}
	status.Home = d.homeID.get(false)
	_, status.Refused = d.network.Status()
	for _, t := range d.sessions.Live() {
		info := api.SessionInfo{ID: t.ID, Title: t.Title, Started: t.Started}
		if s := t.State.screen(); s != nil {
			info.Screen = s.Number
		}
		status.Sessions = append(status.Sessions, info)
	}
	return status, nil
}
