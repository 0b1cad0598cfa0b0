package docker

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/docker/docker/api/types/build"

	"computer-mcp/internal/settings"
)

func (d *driver) build(ctx context.Context, e *engine, archive []byte, options build.ImageBuildOptions, progress func(string)) error {
	authorities, err := d.settings.Authorities()
	if err == nil {
		archive, err = withAuthorities(archive, authorities)
	}
	proxies, proxyErr := d.proxyArguments(e)
	if err = errors.Join(err, proxyErr); err != nil {
		return err
	}
	for name, value := range proxies {
		if value != "" {
			options.BuildArgs[name] = &value
		}
	}
	const action = "building the image"
	progress(action)
	response, err := e.ImageBuild(ctx, bytes.NewReader(archive), options)
	if err == nil {
		err = follow(response.Body, action, progress)
	}
	if err != nil {
		return e.failed(action, err)
	}
	return nil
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
