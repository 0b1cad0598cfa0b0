package docker

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/volume"

	"computer-mcp/internal/host/backend"
)

func (d *driver) List(ctx context.Context) ([]backend.Summary, error) {
	e, err := d.engine(ctx)
	if err != nil {
		return nil, err
	}
	ours := filters.NewArgs(filters.Arg("label", nameLabel))
	volumes, err := e.VolumeList(ctx, volume.ListOptions{Filters: ours})
	if err != nil {
		return nil, e.failed("listing volumes", err)
	}
	containers, err := e.ContainerList(ctx, container.ListOptions{All: true, Filters: ours})
	if err != nil {
		return nil, e.failed("listing containers", err)
	}
	all := map[string]backend.Summary{}
	for _, v := range volumes.Volumes {
		if name := v.Labels[nameLabel]; v.Name == homeVolume(name) {
			all[name] = backend.Summary{Name: name, State: backend.StateMissing}
		}
	}
	for _, c := range containers {
		if name := c.Labels[nameLabel]; slices.Contains(c.Names, "/"+name) {
			one := backend.Summary{Name: name, State: backend.StateStopped, Version: strings.TrimSuffix(c.Labels[versionLabel], restrictedMark)}
			if c.State == container.StateRunning || c.State == container.StatePaused {
				one.State = backend.State(c.State)
			}
			all[name] = one
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b backend.Summary) int { return strings.Compare(a.Name, b.Name) }), nil
}
