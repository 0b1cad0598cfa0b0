package docker

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

const (
	versionLabel = "computer-mcp.version" // set by the Dockerfile
	refreshLabel = "computer-mcp.refresh" // when the packages were last refreshed on request
)

// recipe is where the local build comes from and goes.
type recipe struct {
	repository string
	context    func() ([]byte, error) // a tar archive that holds image/Dockerfile
	released   released
}

// tag leaves out the bases, so that a server started without those settings finds the image.
func (r recipe) tag(archive []byte, packages []string) string {
	hash := sha256.New()
	hash.Write(archive)
	hash.Write([]byte(strings.Join(packages, " ")))
	return fmt.Sprintf("%s:%x", r.repository, hash.Sum(nil)[:6])
}

func (d *driver) Image(ctx context.Context) (backend.Image, error) {
	name, err := d.imageName()
	if err != nil {
		return backend.Image{}, err
	}
	e, err := d.engine(ctx)
	if err != nil {
		return backend.Image{}, err
	}
	return e.image(ctx, name)
}

func (d *driver) imageName() (string, error) {
	if name := d.settings.Image(); name != "" {
		return name, nil
	}
	inputs, err := d.settings.Build()
	if err != nil {
		return "", err
	}
	archive, err := d.recipe.context()
	return d.recipe.tag(archive, inputs.Packages), err
}

// image fails for an image that is there but is not a computer's.
func (e *engine) image(ctx context.Context, name string) (backend.Image, error) {
	image := backend.Image{Name: name}
	found, err := e.ImageInspect(ctx, name)
	switch {
	case errdefs.IsNotFound(err):
		return image, nil
	case err != nil:
		return image, e.failed("looking for the image "+name, err)
	case found.Config == nil || found.Config.Labels[versionLabel] == "":
		return image, fmt.Errorf("the image %s is not a computer-mcp image, as it has no %s label; correct or unset %sIMAGE",
			name, versionLabel, settings.Prefix)
	}
	image.ID, image.Age.Version = found.ID, strings.TrimSuffix(found.Config.Labels[versionLabel], restrictedMark)
	image.Age.Created, _ = time.Parse(time.RFC3339Nano, found.Created)
	return image, nil
}

func (e *engine) hasImage(ctx context.Context, name string) (bool, error) {
	found, err := e.image(ctx, name)
	return found.ID != "", err
}

func (d *driver) Prepare(ctx context.Context, refresh bool, progress func(line string)) (string, error) {
	e, err := d.engine(ctx)
	if err != nil {
		return "", err
	}
	if name := d.settings.Image(); name != "" {
		return name, e.pulledImage(ctx, name, refresh, progress)
	}
	return d.builtImage(ctx, e, refresh, progress)
}

func (e *engine) pulledImage(ctx context.Context, name string, refresh bool, progress func(string)) error {
	if present, err := e.hasImage(ctx, name); err != nil || present && !refresh {
		return err
	}
	action := "pulling the image " + name
	progress(action)
	var options image.PullOptions
	if parsed, err := reference.ParseNormalizedNamed(name); err == nil {
		options.RegistryAuth, _ = loginFor(parsed) // a public image needs none
	}
	stream, err := e.ImagePull(ctx, name, options)
	if err == nil {
		err = follow(stream, action, progress)
	}
	if err != nil {
		return e.failed(action+" (chosen by "+settings.Prefix+"IMAGE)", err)
	}
	_, err = e.hasImage(ctx, name)
	return err
}

// builtImage gets the image of this binary's source, which a release may have built.
func (d *driver) builtImage(ctx context.Context, e *engine, refresh bool, progress func(string)) (string, error) {
	inputs, err := d.settings.Build()
	if err != nil {
		return "", err
	}
	archive, err := d.recipe.context()
	if err != nil {
		return "", err
	}
	tag := d.recipe.tag(archive, inputs.Packages)
	if present, err := e.hasImage(ctx, tag); err != nil || present && !refresh {
		return tag, err
	}
	work := "building"
	if d.recipe.released.name != "" {
		work = "pulling or building"
	}
	unlock, err := d.locks.take(ctx, "build", func() { progress("waiting for another computer-mcp, which is " + work + " the image") })
	if err != nil {
		return "", err
	}
	defer unlock()
	if present, err := e.hasImage(ctx, tag); err != nil || present && !refresh {
		return tag, err
	}
	stamp := time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	if !refresh {
		if stamp, err = e.lastRefresh(ctx, d.recipe.repository); err != nil {
			return "", err
		}
	}
	return tag, d.recipe.released.pullOrBuild(ctx, e, tag, inputs, refresh, progress, func(progress func(string)) error {
		return d.build(ctx, e, archive, buildOptions(tag, inputs, stamp), progress)
	})
}

// lastRefresh returns the newest refresh stamp, or "". A build without it would go back to the older
// packages in the layer cache.
func (e *engine) lastRefresh(ctx context.Context, repository string) (string, error) {
	images, err := e.ImageList(ctx, image.ListOptions{
		Filters: filters.NewArgs(filters.Arg("reference", repository), filters.Arg("label", refreshLabel)),
	})
	if err != nil {
		return "", e.failed("listing images", err)
	}
	var stamp string
	for _, found := range images {
		stamp = max(stamp, found.Labels[refreshLabel])
	}
	return stamp, nil
}
