package docker

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// locks lets one user's servers take turns, by files under the folder that it returns. The system releases
// a lock when its holder dies. Locks only prevent double work, so one that cannot be had is done without.
type locks func() (string, error)

// take calls waiting once if it has to wait. It fails only if ctx ends.
func (l locks) take(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	cache, err := l()
	dir := filepath.Join(cache, "computer-mcp")
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return func() {}, nil //nolint:nilerr // see above
	}
	lock := flock.New(filepath.Join(dir, name+".lock"))
	if taken, err := lock.TryLock(); err == nil && !taken {
		waiting()
		taken, _ = lock.TryLockContext(ctx, 200*time.Millisecond)
		if !taken && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return func() { _ = lock.Unlock() }, nil
}
