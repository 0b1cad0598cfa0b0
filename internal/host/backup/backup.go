// Package backup saves a computer's home folder to a file, and restores it from one. It needs only a stream to the
// daemon, so it is the same on every engine.
package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/transfer"
	"computer-mcp/internal/version"
)

// Computer is the place where the daemon runs.
type Computer interface {
	HasHome(context.Context) (bool, error)
	CheckRestart(context.Context) error
	Start(ctx context.Context, progress func(line string)) (notes []string, err error)
	Dial(context.Context) (net.Conn, error)
	Stop(ctx context.Context, allow func() error) (bool, error)
}

// Job is one backup or restore.
type Job struct {
	Computer Computer
	Name     string // the computer's
	Path     string
	Progress func(line string)
	// Notes is what the user should hear of the computer's start, whatever came of the job.
	Notes []string

	daemon  *api.Client
	started bool // it has started the computer
}

// Saved describes a backup.
type Saved struct {
	api.BackedUp
	Bytes int64
}

// Save writes the backup. The file is whole or not there, and replaces nothing but an earlier backup.
func (j *Job) Save(ctx context.Context) (saved Saved, err error) {
	path := transfer.Real(j.Path)
	if err := checkReplaceable(path); err != nil {
		return saved, err
	}
	if has, err := j.Computer.HasHome(ctx); err != nil {
		return saved, err
	} else if !has {
		return saved, fmt.Errorf("there is no computer named %s, and so nothing to save; check --name", j.Name)
	}
	manifest, err := json.Marshal(Manifest{Version: format, Computer: j.Name, Created: time.Now().UTC().Truncate(time.Second), Release: version.Version})
	if err != nil {
		return saved, err
	}
	defer j.connect(ctx)()
	err = transfer.WritePrivate(path, func(file *os.File) (err error) {
		if err := j.ensureRunning(ctx); err != nil {
			return err
		}
		out := &meter{file: file, ctx: ctx, verb: "saving", tell: j.Progress}
		saved.BackedUp, err = api.Fetch(ctx, j.daemon, api.OpBackup, api.Backup{Manifest: manifest}, out)
		saved.Bytes = out.done
		return err
	})
	if failed, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		err = fmt.Errorf("%w; choose a folder that exists, that you can write to, and that has room", failed.Err)
	}
	if err != nil {
		return saved, fmt.Errorf("%s was not written: %w", j.Path, explain(ctx, err))
	}
	return saved, nil
}

func checkReplaceable(path string) error {
	info, err := os.Stat(path)
	if err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return nil // the write reports a path that is out of reach
	}
	if file, err := open(path); err == nil {
		defer func() { _ = file.Close() }()
		if _, err := inspect(file, false); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%s exists and is no earlier backup, so it is left alone; give the name of a new file, such as home.tar.zst", path)
}

// open refuses a pipe, since opening one may block and it could not be read twice.
func open(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is no plain file", path)
	}
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// connect returns what ends the job: it stops a computer that the job started, unless an agent has come to use it.
func (j *Job) connect(ctx context.Context) (finish func()) {
	j.daemon = api.NewClient(j.Computer.Dial)
	return func() {
		defer j.daemon.Close()
		if !j.started {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		// One that stays up stops by itself in time.
		_, _ = j.Computer.Stop(ctx, func() error {
			status, err := api.Call(ctx, j.daemon, api.OpStatus, "", api.None{})
			if len(status.Sessions)+status.Moving > 0 {
				return errors.New("it is in use")
			}
			return err
		})
	}
}

func (j *Job) ensureRunning(ctx context.Context) error {
	_, err := api.Call(ctx, j.daemon, api.OpHello, "", api.None{})
	if !errors.Is(err, api.ErrNotRunning) {
		return err
	}
	j.started = true
	j.Progress("starting the computer")
	return j.start(ctx)
}

func (j *Job) start(ctx context.Context) error {
	notes, err := j.Computer.Start(ctx, j.Progress)
	j.Notes = append(j.Notes, notes...)
	if err != nil {
		return errors.New(err.Error()) // flattened, so that it passes for no error of a file or a call
	}
	return nil
}

func explain(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return errors.New("it was interrupted")
	case errors.Is(err, api.ErrUnsupported):
		return fmt.Errorf("%w; run `computer-mcp stop`, and try again, which upgrades it and keeps its home", err)
	case errors.Is(err, api.ErrDropped):
		return fmt.Errorf("%w; try again", err)
	}
	return err
}
