package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/transfer"
)

const stallSeconds = 60

var errStalled = errors.New("the transfer moved nothing for 60 s and was stopped; files that had landed are whole. " +
	"Check that the computer and both disks respond, then repeat it. If a folder has partly landed, " + transfer.FinishAdvice)

// meter counts a transfer's bytes.
type meter struct{ moved atomic.Int64 }

type countedReader struct {
	io.Reader
	*meter
}

func (m *meter) count(r io.Reader) io.Reader { return countedReader{r, m} }

func (c countedReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.moved.Add(int64(n))
	return n, err
}

// watch runs a transfer, reports its progress, and stops it if it stalls. It counts ticks, so a machine
// that slept has not stalled.
func (m *meter) watch(ctx context.Context, run func(context.Context) (api.Copied, error)) (api.Copied, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	setStatus(ctx, func() string { return fmt.Sprintf("%.1f MB copied", float64(m.moved.Load())/1e6) })
	type outcome struct {
		copied api.Copied
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		copied, err := run(ctx)
		done <- outcome{copied, err}
	}()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for seen, still := int64(0), 0; still < stallSeconds; {
		select {
		case o := <-done:
			return o.copied, o.err
		case <-ticker.C:
			still++
			if m.moved.Load() != seen {
				seen, still = m.moved.Load(), 0
			}
		}
	}
	return api.Copied{}, errStalled
}
