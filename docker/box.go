package docker

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

// nameLabel marks the containers, networks and volumes that we made, and holds the computer's name. Images
// do not carry it, so a container that someone else runs from our image is not taken for ours.
const nameLabel = "computer-mcp.name"

// asideMark follows the computer's name in the names of the other containers of an upgrade.
const asideMark = ".upgrade-"

func labels(name string) map[string]string { return map[string]string{nameLabel: name} }

// box is a container that we made, as the engine last described it.
type box struct{ container.InspectResponse }

// errForeign is the error of inspect when the name is someone else's.
var errForeign = errors.New("another container has taken the computer's name")

// inspect returns our container, or nil if there is none.
func (e *engine) inspect(ctx context.Context, name string) (*box, error) {
	return e.inspectAs(ctx, name, name)
}

// inspectAs is inspect for any of a computer's containers.
func (e *engine) inspectAs(ctx context.Context, computer, name string) (*box, error) {
	found, err := e.ContainerInspect(ctx, name)
	if errdefs.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, e.failed("looking for the container "+name, err)
	}
	b := &box{found}
	if b.name() != name { // the engine took the name for the start of an id
		return nil, nil
	}
	if b.Config != nil && b.Config.Labels[nameLabel] == computer {
		return b, nil
	}
	if name == computer {
		return nil, errForeign
	}
	return nil, backend.NotOurs("container", name)
}

// boxes returns every container that we made for the name, with those that an upgrade left under other names.
func (e *engine) boxes(ctx context.Context, name string) ([]*box, error) {
	listed, err := e.ContainerList(ctx, container.ListOptions{All: true, Filters: filters.NewArgs(filters.Arg("label", nameLabel+"="+name))})
	if err != nil {
		return nil, e.failed("listing containers", err)
	}
	var all []*box
	for _, c := range listed {
		found, err := e.ContainerInspect(ctx, c.ID)
		if errdefs.IsNotFound(err) {
			continue
		}
		if err != nil {
			return nil, e.failed("looking at a container of "+name, err)
		}
		// An image that was committed from the computer passes the label on to containers that are not ours.
		if b := (&box{found}); b.name() == name || b.isGateway() || strings.HasPrefix(b.name(), name+asideMark) {
			all = append(all, b)
		}
	}
	return all, nil
}

func (b *box) name() string { return strings.TrimPrefix(b.Name, "/") }

func (b *box) neverRan() bool { return b.State.Status == container.StateCreated }

// changing reports whether the engine is removing or restarting the container, which may be nil.
func (b *box) changing() bool {
	return b != nil && (b.State.Status == container.StateRemoving || b.State.Restarting)
}

// checkRunning returns an error unless the container can take an exec. A nil box is a missing container.
func (b *box) checkRunning() error {
	switch {
	case b == nil:
		return api.ErrNotRunning
	case b.State.Paused:
		return fmt.Errorf("the computer is paused; resume it with `docker unpause %s`", b.name())
	case b.State.Running:
		return nil
	case b.State.ExitCode != 0:
		return fmt.Errorf("%w (it ended with code %d; `computer-mcp logs --name %s` may say why)", api.ErrNotRunning, b.State.ExitCode, b.name())
	}
	return api.ErrNotRunning
}

func (b *box) remakeAdvice() string { return backend.RemakeAdvice(b.name()) }
