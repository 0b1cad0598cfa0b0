package docker

import (
	"bytes"
	"context"
	"errors"
	"io"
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
	file, err := readDockerfile(archive, options.Dockerfile)
	if err != nil {
		return err
	}
	const action = "building the image"
	progress(action)
	if err := e.pullBases(ctx, file.bases(options.BuildArgs), progress); err != nil {
		return err
	}
	if f := newFollower(action, progress); e.builder == build.BuilderBuildKit {
		err = d.buildWithKit(ctx, e, archive, file, options, f)
	} else {
		err = e.runBuild(ctx, bytes.NewReader(archive), options, f)
	}
	if err != nil {
		return e.failed(action, err)
	}
	return nil
}

func (e *engine) runBuild(ctx context.Context, archive io.Reader, options build.ImageBuildOptions, f *follower) error {
	response, err := e.ImageBuild(ctx, archive, options)
	if err != nil {
		return err
	}
	return f.read(response.Body)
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
