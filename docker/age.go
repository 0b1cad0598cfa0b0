package docker

import (
	"context"
	"regexp"
	"time"

	"github.com/docker/docker/api/types/versions"
)

var dotted = regexp.MustCompile(`^\d+(\.\d+)*$`)

// age is an image's place in the order of upgrades. A part that is not known is zero.
type age struct {
	version string
	created time.Time
}

// after reports whether a is known to be strictly newer than b.
func (a age) after(b age) bool {
	if !dotted.MatchString(a.version) || !dotted.MatchString(b.version) {
		return false
	}
	if versions.Equal(a.version, b.version) {
		return !b.created.IsZero() && a.created.After(b.created)
	}
	return versions.GreaterThan(a.version, b.version)
}

func (e *engine) age(ctx context.Context, image string) age {
	found, err := e.ImageInspect(ctx, image)
	if err != nil || found.Config == nil {
		return age{}
	}
	created, _ := time.Parse(time.RFC3339Nano, found.Created)
	return age{version: found.Config.Labels[versionLabel], created: created}
}

// newer reports whether the image is strictly newer than the container's: by version label, then by
// creation time. Unknown is not newer.
func (e *engine) newer(ctx context.Context, image string, b *box) bool {
	return e.age(ctx, image).after(age{version: b.version(), created: e.age(ctx, b.Image).created})
}

// version is that of the container's image, whose labels it inherits.
func (b *box) version() string { return b.Config.Labels[versionLabel] }
