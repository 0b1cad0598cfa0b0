package docker

import "strings"

const (
	sourceLabel   = "computer-mcp.source"
	packagesLabel = "computer-mcp.packages"
)

// origin is what a container's image was built from. It is zero for an image that the user chose.
type origin struct{ source, packages string }

func (d *driver) origin() (origin, error) {
	if d.settings.Image() != "" {
		return origin{}, nil
	}
	inputs, err := d.settings.Build()
	if err != nil {
		return origin{}, err
	}
	archive, err := d.recipe.context()
	return origin{source: d.recipe.tag(archive, nil), packages: strings.Join(inputs.Packages, " ")}, err
}

func (b *box) origin() origin {
	return origin{source: b.Config.Labels[sourceLabel], packages: b.Config.Labels[packagesLabel]}
}
