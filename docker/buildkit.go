package docker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/docker/docker/api/types/build"

	"computer-mcp/internal/version"
)

// buildWithKit builds with BuildKit, and notes what that leaves in the engine's cache.
func (d *driver) buildWithKit(ctx context.Context, e *engine, archive []byte, file dockerfile, options build.ImageBuildOptions, f *follower) error {
	// On the containerd image store, BuildKit deletes the image whose tag it takes, though a computer may need it yet.
	tag := options.Tags[0]
	options.Version, options.Tags = build.BuilderBuildKit, nil
	var body io.Reader
	if session, err := e.openSession(ctx, archive); err == nil {
		defer session.close()
		options.SessionID, options.RemoteContext = session.id, session.context()
	} else { // Engine 29 has deprecated sessions of this kind, and needs none
		body = bytes.NewReader(archive)
	}
	err := e.runBuild(ctx, body, options, f)
	if err == nil && f.trace.image == "" {
		err = errors.New("the engine's answer ended before it named an image")
	}
	if err == nil {
		err = e.ImageTag(ctx, f.trace.image, tag)
	}
	built, _ := e.image(ctx, tag)
	d.noteCache(ctx, e, file, &f.trace, cmp.Or(built.Age.Version, version.Version))
	return err
}
