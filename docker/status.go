package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/docker/docker/api/types/system"
	"github.com/docker/go-units"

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
		// An image that is yet to be built, or differs only in PACKAGES, will be the newest of its version.
		has := b.origin()
		fresh := wanted.source != "" && (!s.Image.Present || wanted.source == has.source && wanted != has)
		s.UpgradePending = fresh || e.newer(ctx, s.Image.Name, b)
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

// differences lists the limits that the engine cannot apply, and the settings that the container was made without.
func (b *box) differences(wanted settings.Container, info system.Info) []string {
	limits, warnings := plan{Container: wanted}.limits(info)
	differs := func(setting string, has, want any) {
		warnings = append(warnings, fmt.Sprintf("the container was made with %v, but %s%s asks for %v; to apply that, %s",
			has, settings.Prefix, setting, want, b.remakeAdvice()))
	}
	unlimited := func(what, controller string) {
		warnings = append(warnings, fmt.Sprintf("this engine cannot limit %s, so the computer can use up its machine's; "+
			"enable the %s cgroup controller for the engine, and then %s", what, controller, b.remakeAdvice()))
	}
	has := b.HostConfig
	if b.portBase() != wanted.PortBase {
		differs("PORT_BASE", fmt.Sprintf("ports from %d", b.portBase()), wanted.PortBase)
	}
	// The default follows the engine's memory, which varies a little between boots.
	if !info.MemoryLimit {
		unlimited("memory", "memory")
	} else if math.Abs(float64(has.Memory-limits.Memory)) > float64(limits.Memory)/100 {
		differs("MEMORY", memoryText(has.Memory), memoryText(limits.Memory))
	}
	if !info.PidsLimit {
		unlimited("processes", "pids")
	}
	// Podman reports a quota only.
	if cpus := cmp.Or(has.NanoCPUs, has.CPUQuota*1e9/cmp.Or(has.CPUPeriod, 1e5)); cpusText(cpus) != cpusText(limits.NanoCPUs) {
		differs("CPUS", cpusText(cpus), cpusText(limits.NanoCPUs))
	}
	return warnings
}

func memoryText(bytes int64) string {
	if bytes <= 0 {
		return "no memory limit"
	}
	return units.BytesSize(float64(bytes))
}

func cpusText(nano int64) string {
	if nano <= 0 {
		return "all processors"
	}
	return fmt.Sprintf("%.3g processors", float64(nano)/1e9)
}
