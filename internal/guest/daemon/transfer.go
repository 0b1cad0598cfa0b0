package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/transfer"
)

func (d *daemon) upload(ctx context.Context, r *api.Request[api.Upload]) (copied api.Copied, err error) {
	err = inSession(ctx, d, r, func(ctx context.Context, c *call) error {
		defer context.AfterFunc(ctx, func() { _ = r.Stream.Close() })()
		began, finish := time.Now(), d.record(c, "file_transfer", r.Body)
		defer func() { finish(reply.Plain(api.TextReply(transfer.Describe(copied, time.Since(began)))), err) }()
		copied, err = transfer.Unpack(r.Stream, transfer.Destination{
			Path: c.State.place().Resolve(r.Body.Path), IsFolder: strings.HasSuffix(r.Body.Path, "/"),
			SourceName: r.Body.SourceName, Overwrite: r.Body.Overwrite,
		})
		if errors.Is(err, transfer.ErrUnwritable) {
			return fmt.Errorf("%w; copy it into the home folder, then move it with sudo", err)
		}
		return err
	})
	return copied, d.vault.HideInError(err)
}

func (d *daemon) download(ctx context.Context, r *api.Request[api.Path], w io.Writer) error {
	return d.vault.HideInError(inSession(ctx, d, r, func(ctx context.Context, c *call) (err error) {
		finish := d.record(c, "file_transfer", r.Body)
		defer func() { finish(reply.Plain(api.TextReply("sent to the user's machine")), err) }()
		place := c.State.place()
		path := place.Resolve(r.Body.Path)
		if _, err := os.Lstat(path); err != nil {
			_, _, err = place.Existing(r.Body.Path) // for its wording, with a near match
			return err
		}
		return transfer.Pack(untilDone{ctx, w}, transfer.SourcePath(r.Body.Path, path), nil)
	}))
}

type untilDone struct {
	ctx context.Context
	w   io.Writer
}

func (u untilDone) Write(p []byte) (int, error) {
	if err := context.Cause(u.ctx); err != nil {
		return 0, err
	}
	return u.w.Write(p)
}
