package backup

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/wait"
)

// afterInterrupt is how long an interrupted restore goes on asking what became of it.
const afterInterrupt = time.Minute

// Restore replaces home with the backup's. An error says whether anything was changed.
func (j *Job) Restore(ctx context.Context, force bool) (m Manifest, err error) {
	file, err := open(j.Path)
	if err != nil {
		return m, fmt.Errorf("%w; give the path of a backup", err)
	}
	defer func() { _ = file.Close() }()
	defer j.connect(ctx)()
	request := api.Restore{ID: rand.Text(), Force: force}
	if m, err = j.prepare(ctx, file, request); err != nil {
		return m, unchanged(ctx, err)
	}
	request.Copy = m.Computer != j.Name
	_, err = api.Send(ctx, j.daemon, api.OpRestore, "", request, j.reading(ctx, file, "restoring"))
	if _, refused := errors.AsType[*api.Error](err); refused {
		return m, unchanged(ctx, err)
	}
	// A call that was cut off may have got far enough, so the computer is asked in any case.
	asking, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(afterInterrupt, cancel) })()
	done, askErr := j.confirm(asking, request)
	_, undone := errors.AsType[*api.Error](askErr)
	switch {
	case done:
		return m, nil
	case undone:
		return m, unchanged(ctx, fmt.Errorf("the backup could not be put in place: %w", askErr))
	case askErr == nil && err != nil:
		return m, unchanged(ctx, err)
	case err != nil:
		return m, fmt.Errorf("the restore was cut off (%w), and the computer does not say how far it got (%w). "+
			"Home is whole, either the old one or the backup's; to be sure, restore again with --force", err, askErr)
	}
	return m, errors.Join(errors.New("the backup is unpacked, and replaces home when the computer next starts, but that start was not seen"), askErr)
}

func unchanged(ctx context.Context, cause error) error {
	return fmt.Errorf("%w. Nothing was changed", explain(ctx, cause))
}

// prepare makes the quick refusals first, and starts or makes no computer for an archive that is not whole.
func (j *Job) prepare(ctx context.Context, file *os.File, request api.Restore) (Manifest, error) {
	m, err := inspect(file, false)
	if err != nil {
		return m, fmt.Errorf("%s %w", j.Path, err)
	}
	if err := j.Computer.CheckRestart(ctx); err != nil {
		return m, err
	}
	if _, err := api.Call(ctx, j.daemon, api.OpCheckRestore, "", request); err != nil && !errors.Is(err, api.ErrNotRunning) {
		return m, err
	}
	if _, err := inspect(j.reading(ctx, file, "checking"), true); err != nil {
		return m, fmt.Errorf("%s %w", j.Path, err)
	}
	if err := j.ensureRunning(ctx); err != nil {
		return m, err
	}
	return m, j.daemon.Require(ctx, string(api.OpRestore))
}

func (j *Job) reading(ctx context.Context, file *os.File, verb string) *meter {
	m := &meter{file: file, ctx: ctx, verb: verb, tell: j.Progress}
	if info, err := file.Stat(); err == nil {
		m.total = info.Size()
	}
	return m
}

// confirm starts the computer again once its daemon has ended, and asks whether home is now the backup's.
func (j *Job) confirm(ctx context.Context, request api.Restore) (done bool, err error) {
	j.Progress("finishing")
	for failures := 0; ; {
		outcome, err := api.Call(ctx, j.daemon, api.OpRestored, "", request)
		done = done || outcome.Done
		if _, answered := errors.AsType[*api.Error](err); answered || err == nil && !outcome.Pending || done && err != nil {
			return done, err
		}
		if errors.Is(err, api.ErrNotRunning) {
			if failed := j.start(ctx); failed != nil {
				return false, failed
			}
		}
		const patience = 100 // an engine takes a moment to see a daemon end
		if err != nil {
			failures++
		}
		if failures > patience || wait.For(ctx, 100*time.Millisecond) != nil {
			return done, errors.Join(err, ctx.Err())
		}
	}
}
