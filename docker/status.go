package docker

import (
	"context"
	"errors"
	"fmt"

	"computer-mcp/internal/settings"
)

// The states of a computer.
const (
	StateUnknown = "unknown"
	StateMissing = "missing"
	StateStopped = "stopped"
	StatePaused  = "paused"
	StateRunning = "running"
)

// Status is what the engine knows of a computer. Each problem and warning names its fix.
type Status struct {
	Name           string        `json:"name"`
	Engine         *EngineStatus `json:"engine,omitempty"`
	Image          *ImageStatus  `json:"image,omitempty"`
	State          string        `json:"state"`
	ContainerImage string        `json:"containerImage,omitempty"`
	UpgradePending bool          `json:"upgradePending"`
	Problems       []string      `json:"problems"` // these keep the computer from working
	Warnings       []string      `json:"warnings"`
}

// EngineStatus says which engine answered, and why it was asked.
type EngineStatus struct {
	Host    string `json:"host"`
	Reason  string `json:"reason"`
	Version string `json:"version"`
	Remote  bool   `json:"remote"`
}

// ImageStatus describes the image that the settings choose.
type ImageStatus struct {
	Name    string `json:"name"`
	Present bool   `json:"present"`
}

// Status finds out as much as it can. It builds, starts and changes nothing.
func (c *Computer) Status(ctx context.Context) Status {
	s := Status{State: StateUnknown, Problems: []string{}, Warnings: []string{}}
	s.AddProblem(c.settings.Check())
	s.AddProblem(c.survey(ctx, &s))
	return s
}

// AddProblem notes each of the errors that err joins. Nil adds nothing.
func (s *Status) AddProblem(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(joined.Unwrap()...).Error() {
		for _, one := range joined.Unwrap() {
			s.AddProblem(one)
		}
	} else if err != nil {
		s.Problems = append(s.Problems, err.Error())
	}
}

// survey leaves out what depends on a bad setting, which Status has reported.
func (c *Computer) survey(ctx context.Context, s *Status) error {
	s.Name, _ = c.settings.Name()
	e, err := c.engine(ctx)
	if err != nil {
		return err
	}
	s.Engine = &EngineStatus{Host: e.endpoint.host, Reason: e.endpoint.reason, Remote: !e.endpoint.local()}
	v, err := e.ServerVersion(ctx)
	if err != nil {
		return e.failed("reading the engine's version", err)
	}
	if s.Engine.Version = "Docker " + v.Version; isPodman(v) {
		s.Engine.Version = "Podman " + v.Version
	}
	if name, bad := c.imageName(); bad == nil {
		s.Image = &ImageStatus{Name: name}
		s.Image.Present, err = e.hasImage(ctx, name)
		s.AddProblem(err)
	}
	if s.Name == "" {
		return nil
	}
	_, err = e.networks(ctx, s.Name)
	s.AddProblem(err)
	b, err := e.inspect(ctx, s.Name)
	if err != nil {
		return err
	}
	if s.State = b.state(); b == nil {
		return nil
	}
	return c.surveyBox(ctx, e, b, s)
}

func (c *Computer) surveyBox(ctx context.Context, e *engine, b *box, s *Status) error {
	s.ContainerImage = b.Config.Image
	s.AddProblem(b.checkSafe(s.Name))
	switch {
	case b.State.Paused:
		s.AddProblem(b.checkRunning())
	case b.State.Dead:
		s.AddProblem(fmt.Errorf("the engine has marked the container %s as dead; %s", s.Name, b.remakeAdvice()))
	case s.State == StateStopped && b.State.OOMKilled:
		s.Warnings = append(s.Warnings, "the computer ran out of memory; raise "+settings.Prefix+"MEMORY, and "+b.remakeAdvice())
	case s.State == StateStopped && b.State.ExitCode != 0:
		s.Warnings = append(s.Warnings, b.checkRunning().Error())
	}
	if wanted, bad := c.origin(); bad == nil && s.Image != nil && c.mayBeNewer(b) {
		// An image that is yet to be built will be the newest of its version.
		s.UpgradePending = wanted.source != "" && !s.Image.Present || e.newer(ctx, s.Image.Name, b)
		if has := b.origin(); !s.UpgradePending && wanted.source != "" && wanted.source == has.source && wanted != has {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the computer has the packages %q, but %sPACKAGES asks for %q, whose image is older; "+
				"to apply that, run `computer-mcp setup --rebuild`, and then `computer-mcp stop`", has.packages, settings.Prefix, wanted.packages))
		}
	}
	info, err := e.Info(ctx)
	if err != nil {
		return e.failed("reading the engine's size", err)
	}
	if wanted, bad := c.settings.Container(); bad == nil && b.HostConfig != nil {
		s.Warnings = append(s.Warnings, b.differences(wanted, info)...)
	}
	return nil
}

// imageName returns the image that Prepare would.
func (c *Computer) imageName() (string, error) {
	if name := c.settings.Image(); name != "" {
		return name, nil
	}
	inputs, err := c.settings.Build()
	if err != nil {
		return "", err
	}
	archive, err := c.recipe.context()
	return c.recipe.tag(archive, inputs.Packages), err
}

func (b *box) state() string {
	switch {
	case b == nil:
		return StateMissing
	case b.State.Paused:
		return StatePaused
	case b.State.Running:
		return StateRunning
	}
	return StateStopped
}
