package docker

import (
	"context"

	"github.com/containerd/errdefs"
	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/image"
)

// pullBases gets those that the engine lacks. Neither builder is given the user's logins, so neither pulls.
func (e *engine) pullBases(ctx context.Context, bases []string, progress func(string)) error {
	for _, base := range bases {
		action := "pulling the base image " + base
		name, err := reference.ParseNormalizedNamed(base)
		if err == nil {
			_, err = e.ImageInspect(ctx, base)
		}
		if errdefs.IsNotFound(err) {
			progress(action)
			err = e.pullBase(ctx, name, action, progress)
		}
		if err != nil {
			return e.failed(action, err)
		}
	}
	return nil
}

func (e *engine) pullBase(ctx context.Context, name reference.Named, action string, progress func(string)) error {
	login, _ := loginFor(name) // a public image needs none
	stream, err := e.ImagePull(ctx, name.String(), image.PullOptions{RegistryAuth: login})
	if err != nil {
		return err
	}
	return follow(stream, action, progress)
}
