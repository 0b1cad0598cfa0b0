package docker

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/versions"

	"computer-mcp/internal/version"
)

const (
	sourceLabel   = "computer-mcp.source"
	packagesLabel = "computer-mcp.packages"
	renewedLabel  = "computer-mcp.renewed"
)

// origin is what a container's image was built from. It is zero for an image that the user chose.
type origin struct{ source, packages string }

func (c *Computer) origin() (origin, error) {
	if c.settings.Image() != "" {
		return origin{}, nil
	}
	inputs, err := c.settings.Build()
	if err != nil {
		return origin{}, err
	}
	archive, err := c.recipe.context()
	return origin{source: c.recipe.tag(archive, nil), packages: strings.Join(inputs.Packages, " ")}, err
}

func (b *box) origin() origin {
	return origin{source: b.Config.Labels[sourceLabel], packages: b.Config.Labels[packagesLabel]}
}

// upgrade gets this server's image, or, if that is newer than the stopped container's, makes a trial of it.
// It reports whether it tried either. A failure is a setback, after which the old container is used.
func (s *startup) upgrade(ctx context.Context, old *box) (tried bool) {
	if s.setback != nil || !s.computer.mayBeNewer(old) || s.image != "" && !s.engine.newer(ctx, s.image, old) {
		return false
	}
	p, err := s.plan()
	switch {
	case err != nil:
	case s.image == "":
		s.image, err = s.successor(ctx, p.origin, old)
	default:
		s.progress("upgrading the computer")
		p.replaces, p.reason, p.PortBase = old.ID, reasonUpgrade, cmp.Or(old.portBase(), p.PortBase)
		if !old.keepsHome(s.name) {
			p.reason = reasonNoHome
		}
		if err = s.make(ctx, p); errors.Is(err, errRaced) {
			// The engine reserves a name before it shows the container.
			if s.clashes++; s.clashes <= maxRaces {
				err = sleep(ctx, racePause)
			}
		}
	}
	s.setback = err
	return true
}

// mayBeNewer spares a server the build of an image that could not replace the container's.
func (c *Computer) mayBeNewer(b *box) bool {
	return dotted.MatchString(b.version()) && (c.settings.Image() != "" || !versions.LessThan(version.Version, b.version()))
}

// successor returns this server's image. One that differs from the container's only in PACKAGES is made
// newer than that, so that going back to an earlier value takes effect.
func (s *startup) successor(ctx context.Context, wanted origin, old *box) (string, error) {
	name, err := s.computer.Prepare(ctx, false, s.progress)
	if err != nil {
		return "", err
	}
	if has := old.origin(); wanted.source == "" || wanted.source != has.source || wanted == has || s.engine.newer(ctx, name, old) {
		return name, nil
	}
	found, err := s.engine.ImageInspect(ctx, name)
	switch {
	case err != nil:
		return "", s.engine.failed("looking for the image "+name, err)
	case found.Config.Labels[refreshLabel] < old.Config.Labels[refreshLabel]: // its Debian packages are older
		return s.computer.Prepare(ctx, true, s.progress)
	}
	return name, s.engine.renew(ctx, name)
}

// renew gives an image the present as its creation time.
func (e *engine) renew(ctx context.Context, name string) error {
	const action = "renewing the image"
	var archive bytes.Buffer
	w, dockerfile := tar.NewWriter(&archive), "FROM "+name+"\n"
	// Writes to memory do not fail.
	_ = w.WriteHeader(&tar.Header{Name: "Dockerfile", Mode: 0o644, Size: int64(len(dockerfile))})
	_, _ = io.WriteString(w, dockerfile)
	_ = w.Close()
	response, err := e.ImageBuild(ctx, &archive, build.ImageBuildOptions{
		Version: build.BuilderV1, Tags: []string{name}, Remove: true, ForceRemove: true,
		Labels: map[string]string{renewedLabel: time.Now().UTC().Format(time.RFC3339Nano)},
	})
	if err == nil {
		err = follow(response.Body, action, func(string) {})
	}
	if err != nil {
		return e.failed(action, err)
	}
	return nil
}
