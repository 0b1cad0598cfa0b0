package docker

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// locks lets one user's servers take turns, by files under the folder that it returns. The system releases
// a lock when its holder dies. Locks only prevent double work, so one that cannot be had is done without.
type locks func() (string, error)

// take calls waiting once if it has to wait.
func (l locks) take(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	file, err := l.open(name)
	if err != nil {
		return func() {}, nil //nolint:nilerr // see above
	}
	unlock = func() { _ = file.Close() }
	for first := true; heldElsewhere(file); first = false {
		if first {
			waiting()
		}
		if err := sleep(ctx, 200*time.Millisecond); err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

func (l locks) open(name string) (*os.File, error) {
	dir, err := l()
	if err != nil {
		return nil, err
	}
	dir = filepath.Join(dir, "computer-mcp")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(dir, name+".lock"), os.O_CREATE|os.O_RDWR, 0o600)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
