package docker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"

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
}

// tag leaves out the bases, so that a server started without those settings finds the image.
func (r recipe) tag(archive []byte, packages []string) string {
	hash := sha256.New()
	hash.Write(archive)
	hash.Write([]byte(strings.Join(packages, " ")))
	return fmt.Sprintf("%s:%x", r.repository, hash.Sum(nil)[:6])
}

// hasImage fails for an image that is there but is not a computer's.
func (e *engine) hasImage(ctx context.Context, name string) (bool, error) {
	found, err := e.ImageInspect(ctx, name)
	switch {
	case errdefs.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, e.failed("looking for the image "+name, err)
	case found.Config == nil || found.Config.Labels[versionLabel] == "":
		return false, fmt.Errorf("the image %s is not a computer-mcp image, as it has no %s label; correct or unset %sIMAGE",
			name, versionLabel, settings.Prefix)
	}
	return true, nil
}

func (e *engine) pulledImage(ctx context.Context, name string, refresh bool, progress func(string)) error {
	if present, err := e.hasImage(ctx, name); err != nil || present && !refresh {
		return err
	}
	action := "pulling the image " + name
	progress(action)
	stream, err := e.ImagePull(ctx, name, image.PullOptions{})
	if err == nil {
		err = follow(stream, action, progress)
	}
	if err != nil {
		return e.failed(action+" (chosen by "+settings.Prefix+"IMAGE)", err)
	}
	_, err = e.hasImage(ctx, name)
	return err
}

func (c *Computer) builtImage(ctx context.Context, e *engine, refresh bool, progress func(string)) (string, error) {
	inputs, err := c.settings.Build()
	if err != nil {
		return "", err
	}
	archive, err := c.recipe.context()
	if err != nil {
		return "", err
	}
	tag := c.recipe.tag(archive, inputs.Packages)
	if present, err := e.hasImage(ctx, tag); err != nil || present && !refresh {
		return tag, err
	}
	unlock, err := c.locks.take(ctx, "build", func() { progress("waiting for another computer-mcp, which is building the image") })
	if err != nil {
		return "", err
	}
	defer unlock()
	if present, err := e.hasImage(ctx, tag); err != nil || present && !refresh {
		return tag, err
	}
	stamp := time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	if !refresh {
		if stamp, err = e.lastRefresh(ctx, c.recipe.repository); err != nil {
			return "", err
		}
	}
	const action = "building the image"
	progress(action)
	response, err := e.ImageBuild(ctx, bytes.NewReader(archive), buildOptions(tag, inputs, stamp))
	if err == nil {
		err = follow(response.Body, action, progress)
	}
	if err != nil {
		return "", e.failed(action, err)
	}
	return tag, nil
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

func buildOptions(tag string, inputs settings.Build, stamp string) build.ImageBuildOptions {
	options := build.ImageBuildOptions{
		Version:     build.BuilderV1,
		Dockerfile:  "image/Dockerfile",
		Tags:        []string{tag},
		Remove:      true,
		ForceRemove: true,
		BuildArgs:   map[string]*string{},
	}
	for name, value := range map[string]string{
		"BASE_IMAGE": inputs.BaseImage,
		"GO_IMAGE":   inputs.GoImage,
		"PACKAGES":   strings.Join(inputs.Packages, " "),
		"REFRESH":    stamp,
	} {
		if value != "" {
			options.BuildArgs[name] = &value
		}
	}
	if stamp != "" {
		options.Labels = map[string]string{refreshLabel: stamp}
	}
	return options
}
