package docker

import (
	"context"
	"regexp"
	"slices"

	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/versions"

	"computer-mcp/internal/version"
)

// stageLabel holds the version of the Dockerfile's compile stage, which the classic builder leaves as an image with no tag.
func (r recipe) stageLabel() string { return r.repository + ".stage" }

// made reports whether none of the tags is the user's. Podman puts a registry before the repository.
func (r recipe) made(tags ...string) bool {
	ours := regexp.MustCompile(`^(localhost/|docker\.io/library/)?` + regexp.QuoteMeta(r.repository) + `:[0-9a-f]{12}$`)
	return !slices.ContainsFunc(tags, func(tag string) bool { return !ours.MatchString(tag) })
}

// dropSuperseded removes, after an upgrade, what we built and no server of the new version can ask for.
func (d *driver) dropSuperseded(ctx context.Context, e *engine, old, next *box) {
	if old.origin().source == "" {
		return
	}
	r := d.recipe
	outdated := func(has string) bool {
		return versions.LessThan(has, next.version()) && versions.LessThan(has, version.Version)
	}
	if found, err := e.ImageInspect(ctx, old.Image); err == nil && len(found.RepoTags) == 0 { // a rebuild took its tag
		e.dropImage(ctx, old.Image)
	}
	for label, kind := range map[string]filters.KeyValuePair{
		versionLabel:   filters.Arg("reference", r.repository),
		r.stageLabel(): filters.Arg("dangling", "true"),
	} {
		listed, _ := e.ImageList(ctx, image.ListOptions{Filters: filters.NewArgs(kind, filters.Arg("label", label))})
		for _, one := range listed {
			if outdated(one.Labels[label]) {
				e.dropOwnImage(ctx, r, one.ID)
			}
		}
	}
	d.dropCache(ctx, e, outdated)
}

// dropOwnImage spares an image that the user has tagged. It asks for the tags, as a filtered list shows only some.
func (e *engine) dropOwnImage(ctx context.Context, r recipe, id string) bool {
	found, err := e.ImageInspect(ctx, id)
	return err == nil && r.made(found.RepoTags...) && e.dropImage(ctx, found.ID)
}

// dropImage reports whether the image went. The engine keeps an image, and each layer, that a container or
// another image uses.
func (e *engine) dropImage(ctx context.Context, id string) bool {
	_, err := e.ImageRemove(ctx, id, image.RemoveOptions{PruneChildren: true})
	return err == nil
}
