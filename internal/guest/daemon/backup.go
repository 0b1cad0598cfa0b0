package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/backup"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/store"
	"computer-mcp/internal/wait"
)

var homeFolder = backup.Home{Path: api.Home, AsRoot: []string{"sudo", "-n"}}

var errRestored = errors.New("a restore takes effect at the next start")

// restores is what the daemon knows of them.
type restores struct {
	turn      wait.Lock // held while one is staged, or the last one's leftovers are cleared
	committed atomic.Bool

	// Of the one that this run began with:
	id      string
	failure error
}

// finishRestore comes before anything else reads home.
func finishRestore() (*restores, error) {
	r := &restores{turn: wait.NewLock()}
	if !homeFolder.HasLeftovers() {
		return r, nil
	}
	if homeFolder.Due() {
		r.id, r.failure = homeFolder.RestoreID(), homeFolder.Run(backup.Swap, api.Restore{}, nil)
		if homeFolder.Due() {
			return nil, fmt.Errorf("a restore cannot be finished: %w", r.failure)
		}
		if r.failure != nil {
			log.Printf("a restore failed, and the old home is back: %v", r.failure)
		}
	}
	_ = r.turn.Acquire(context.Background())
	crash.Go(func() {
		defer r.turn.Release()
		clearRestore()
	})
	return r, nil
}

func clearRestore() {
	if err := homeFolder.Run(backup.Clear, api.Restore{}, nil); err != nil {
		log.Printf("the leftovers of a restore stay until the next start: %v", err)
	}
}

func (d *daemon) backUp(ctx context.Context, r *api.Request[api.Backup], w io.Writer) (api.BackedUp, error) {
	d.moving.Add(1)
	defer d.moving.Add(-1)
	held, patterns := d.holdLogins(ctx)
	defer closeAll(held)
	return homeFolder.Pack(ctx, w, r.Body.Manifest, held, patterns)
}

// holdLogins saves what the browsers have just changed, and opens the files of the logins while none can be replaced.
// If one cannot be opened it holds none, and leaves them to root's tar.
func (d *daemon) holdLogins(ctx context.Context) (held []*os.File, patterns []string) {
	d.logins.Flush(ctx)
	d.siteData.Flush(ctx)
	defer d.logins.HoldFile()()
	defer d.siteData.HoldFiles()()
	if folder, err := filepath.EvalSymlinks(store.Path(siteDataFolder)); err == nil && folder != store.Path(siteDataFolder) {
		return nil, nil // tar follows no link
	}
	patterns = []string{store.Path(loginsFile), store.Path(siteDataFolder + "/*.json")}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			file, err := openPlain(path)
			if err != nil {
				closeAll(held)
				return nil, nil
			}
			held = append(held, file)
		}
	}
	return held, patterns
}

func openPlain(path string) (*os.File, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrInvalid
	}
	return os.Open(path)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (d *daemon) checkRestore(_ context.Context, r *api.Request[api.Restore]) (api.None, error) {
	if r.Body.Force {
		return api.None{}, nil
	}
	var titles []string
	for _, t := range d.sessions.Live() {
		titles = append(titles, fmt.Sprintf("%q", t.Title))
	}
	if len(titles) > 0 || d.starting.Load() > 0 {
		return api.None{}, fmt.Errorf("the computer is in use (%s); let its sessions end, or add --force to end them", strings.Join(titles, ", "))
	}
	if file := homeFolder.FirstFile("/etc/skel"); file != "" {
		return api.None{}, fmt.Errorf("home holds files, such as %q; add --force to replace them all, or restore under another --name", d.vault.Hide(file))
	}
	return api.None{}, nil
}

// wholeStream tells a stream that has ended from one that has failed, which the process that reads it cannot.
type wholeStream struct {
	io.Reader
	ended atomic.Bool
}

func (s *wholeStream) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	s.ended.Store(errors.Is(err, io.EOF))
	return n, err
}

func (d *daemon) restore(ctx context.Context, r *api.Request[api.Restore]) (none api.None, err error) {
	d.moving.Add(1)
	defer d.moving.Add(-1)
	if err := d.restores.turn.Acquire(ctx); err != nil {
		return none, err
	}
	defer d.restores.turn.Release()
	if _, err := d.checkRestore(ctx, r); err != nil {
		return none, err
	}
	archive := &wholeStream{Reader: r.Stream}
	err = homeFolder.Run(backup.Stage, r.Body, archive)
	if err == nil && !archive.ended.Load() {
		err = errors.New("the archive did not arrive whole; try again")
	}
	if err == nil {
		err = d.idle.stopAfter(func() error { return d.commitRestore(ctx, r) })
	}
	if err != nil {
		clearRestore()
	}
	return none, err
}

// commitRestore runs while no session can start.
func (d *daemon) commitRestore(ctx context.Context, r *api.Request[api.Restore]) error {
	if _, err := d.checkRestore(ctx, r); err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	// What counts is the rename, whatever became of the process.
	if err := homeFolder.Run(backup.Commit, r.Body, nil); !homeFolder.Due() {
		return err
	}
	d.restores.committed.Store(true)
	return nil
}

// restored waits a moment for a restore that is being staged, or for the old home to be gone.
func (d *daemon) restored(ctx context.Context, r *api.Request[api.Restore]) (api.Restored, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	busy := d.restores.turn.Acquire(ctx) != nil
	if !busy {
		defer d.restores.turn.Release()
	}
	if d.restores.id == r.Body.ID {
		return api.Restored{Done: true, Pending: busy}, d.restores.failure
	}
	return api.Restored{Pending: busy || d.restores.committed.Load()}, nil
}
