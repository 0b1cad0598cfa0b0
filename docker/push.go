package docker

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/docker/cli/cli/config"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/registry"

	"computer-mcp/internal/host/backend"
)

// hubLogin is the name under which the Docker CLI keeps the login of its default registry.
const hubLogin = "https://index.docker.io/v1/"

// loginFor returns the user's login for an image's registry, as `docker login` stored it. It may be an empty one.
func loginFor(name reference.Named) (string, error) {
	host := reference.Domain(name)
	if host == "docker.io" {
		host = hubLogin
	}
	login, err := config.LoadDefaultConfigFile(io.Discard).GetAuthConfig(host)
	if err != nil {
		return "", fmt.Errorf("the login for %[1]s cannot be read (%[2]w); run `docker login %[1]s`", reference.Domain(name), err)
	}
	return registry.EncodeAuthConfig(registry.AuthConfig{
		Username: login.Username, Password: login.Password, ServerAddress: host, IdentityToken: login.IdentityToken, RegistryToken: login.RegistryToken,
	})
}

// Push builds the image if need be, and pushes it. A reference with no tag gets the image's version.
func (d *driver) Push(ctx context.Context, to string, refresh bool, progress func(string)) (string, error) {
	name, err := reference.ParseNormalizedNamed(to)
	if _, hasDigest := name.(reference.Digested); err != nil || hasDigest || !strings.Contains(to, "/") {
		return "", fmt.Errorf("%q is no place to push to; give REGISTRY/NAME or REGISTRY/NAME:TAG, in lower case", to)
	}
	login, err := loginFor(name)
	if err != nil {
		return "", err
	}
	e, err := d.engine(ctx)
	if err != nil {
		return "", err
	}
	built, err := d.builtImage(ctx, e, refresh, progress)
	var found backend.Image
	if err == nil {
		found, err = e.image(ctx, built)
	}
	if err == nil && reference.IsNameOnly(name) {
		name, err = reference.WithTag(name, found.Age.Version)
	}
	if err != nil {
		return "", err
	}
	return e.push(ctx, found, name, login, progress)
}

func (e *engine) push(ctx context.Context, built backend.Image, name reference.Named, login string, progress func(string)) (string, error) {
	tag := reference.FamiliarString(name)
	action := "pushing the image to " + tag
	progress(action)
	if err := e.ImageTag(ctx, built.ID, tag); err != nil {
		return "", e.failed(action, err)
	}
	// An image with a tag that is not ours would never be cleared away.
	defer func() { _, _ = e.ImageRemove(context.WithoutCancel(ctx), tag, image.RemoveOptions{}) }()
	var digest string
	stream, err := e.ImagePush(ctx, tag, image.PushOptions{RegistryAuth: login})
	if err == nil {
		digest, err = followPush(stream, action, progress)
	}
	if err != nil && slices.ContainsFunc([]string{"auth", "denied", "401", "403"}, func(word string) bool { return mentions(err.Error(), word) }) {
		return "", fmt.Errorf("%s failed: %w\nRun `docker login %s`, with an account that may push there", action, err, reference.Domain(name))
	}
	if err != nil {
		return "", e.failed(action, err)
	}
	return strings.TrimSuffix(name.String()+"@"+digest, "@"), nil
}
