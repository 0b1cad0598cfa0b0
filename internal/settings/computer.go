package settings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/go-units"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
	"computer-mcp/internal/host/release"
)

// MaxPortBase is the highest first port that leaves room for every screen.
const MaxPortBase = 65535 - api.MaxScreens

var (
	containerName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]{1,62}$`)
	packageName   = regexp.MustCompile(`^[a-z0-9][a-z0-9+.-]+(:[a-z0-9]+)?(=[a-zA-Z0-9.+:~-]+)?$`)
	engineNetwork = []string{"bridge", "host", "none", "default", "container"}
)

// Build holds the inputs of the local image build. An empty base leaves the Dockerfile's.
type Build struct {
	BaseImage string
	GoImage   string
	Packages  []string // sorted, without repeats
}

// Custom names a setting that makes the build differ from a release's, or returns "".
func (b Build) Custom() string {
	switch {
	case len(b.Packages) > 0:
		return "PACKAGES"
	case b.BaseImage != "":
		return "BASE_IMAGE"
	case b.GoImage != "":
		return "GO_IMAGE"
	}
	return ""
}

// Container holds the settings that apply when the container is made. Zero leaves a limit to the engine's size.
type Container struct {
	PortBase int
	Memory   int64 // bytes
	CPUs     float64
}

// Name returns the name of the container and its network.
func (s Settings) Name() (string, error) {
	name := s.text("NAME")
	if !containerName.MatchString(name) {
		return "", s.invalid("NAME", "2 to 63 letters, digits, dots, dashes and underscores, starting with a letter or digit")
	}
	if slices.Contains(engineNetwork, name) {
		return "", s.invalid("NAME", "none of the engine's own network names: "+strings.Join(engineNetwork, ", "))
	}
	return name, nil
}

// Image returns the image that the user chose, or "" for that of this binary's source. A cluster cannot build that
// one, so it gets the release's, unless the settings ask for what only a build gives.
func (s Settings) Image() string {
	engine, _ := s.Engine()
	inputs, err := s.Build()
	if engine == EngineKubernetes && err == nil && inputs.Custom() == "" {
		return cmp.Or(s.text("IMAGE"), release.Image)
	}
	return s.text("IMAGE")
}

// Build returns the inputs of the local build.
func (s Settings) Build() (Build, error) {
	packages := egress.List(s.text("PACKAGES"))
	for _, name := range packages {
		if !packageName.MatchString(name) {
			return Build{}, s.invalid("PACKAGES", `Debian package names separated by spaces or commas, such as "gimp ffmpeg"`)
		}
	}
	slices.Sort(packages)
	return Build{BaseImage: s.text("BASE_IMAGE"), GoImage: s.text("GO_IMAGE"), Packages: slices.Compact(packages)}, nil
}

// Container returns the settings of a new container. The error names every bad one.
func (s Settings) Container() (Container, error) {
	var c Container
	var errs [3]error
	c.PortBase, errs[0] = s.portBase()
	c.Memory, errs[1] = s.memory()
	c.CPUs, errs[2] = s.cpus()
	return c, errors.Join(errs[:]...)
}

// StopAfter returns how long the computer runs unused, or api.StopNever.
func (s Settings) StopAfter() (time.Duration, error) {
	if strings.EqualFold(s.text("STOP_AFTER"), "never") {
		return api.StopNever, nil
	}
	d, err := s.duration("STOP_AFTER")
	if err != nil {
		return 0, s.invalid("STOP_AFTER", "never, or a duration above zero, such as 90s, 30m or 8h")
	}
	return d, nil
}

func (s Settings) portBase() (int, error) {
	port, ok := between(s.text("PORT_BASE"), 1024, MaxPortBase)
	if !ok {
		return 0, s.invalid("PORT_BASE", fmt.Sprintf("a port from 1024 to %d", MaxPortBase))
	}
	return port, nil
}

func (s Settings) memory() (int64, error) {
	if s.text("MEMORY") == "" {
		return 0, nil
	}
	bytes, err := s.size("MEMORY")
	if err != nil || bytes < 256*units.MiB {
		return 0, s.invalid("MEMORY", "a size of 256m or more, such as 4g or 1500m")
	}
	return bytes, nil
}

func (s Settings) cpus() (float64, error) {
	text := s.text("CPUS")
	if text == "" || strings.EqualFold(text, "all") {
		return 0, nil
	}
	cpus, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimal.MatchString(text) || cpus < 0.1 {
		return 0, s.invalid("CPUS", "all, or a number of 0.1 or more, such as 2 or 1.5")
	}
	return cpus, nil
}
