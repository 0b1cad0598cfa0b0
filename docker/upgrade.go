package docker

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/docker/docker/api/types/versions"

	"computer-mcp/internal/version"
)

const (
	sourceLabel   = "computer-mcp.source"
	packagesLabel = "computer-mcp.packages"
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
		s.image, err = s.computer.Prepare(ctx, false, s.progress)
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
