package docker

import (
	"context"
	"fmt"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

func (d *driver) Engine(ctx context.Context) (*backend.EngineStatus, error) {
	e, err := d.engine(ctx)
	if err != nil {
		return nil, err
	}
	status := &backend.EngineStatus{Host: e.endpoint.host, Reason: e.endpoint.reason, Remote: !e.endpoint.local()}
	v, err := e.ServerVersion(ctx)
	if err != nil {
		return status, e.failed("reading the engine's version", err)
	}
	status.Version = "Docker " + v.Version
	if isPodman(v) {
		status.Version = "Podman " + v.Version
	}
	return status, nil
}

// Diagnose leaves out what depends on a bad setting.
func (d *driver) Diagnose(ctx context.Context, s *backend.Status) error {
	e, name, err := d.named(ctx)
	if err != nil {
		return err
	}
	_, err = e.networks(ctx, name)
	s.AddProblem(err)
	b, err := e.inspect(ctx, name)
	if err != nil || b == nil {
		return err
	}
	switch {
	case b.State.Running, b.State.Dead:
	case b.State.OOMKilled:
		s.Warnings = append(s.Warnings, "the computer ran out of memory; raise "+settings.Prefix+"MEMORY, and "+b.remakeAdvice())
	case b.State.ExitCode != 0:
		s.Warnings = append(s.Warnings, b.checkRunning().Error())
	}
	d.comparePackages(b.origin(), s)
	info, err := e.abilities(ctx)
	if err != nil {
		return err
	}
	if wanted, bad := d.settings.Container(); bad == nil && b.HostConfig != nil {
		s.Warnings = append(s.Warnings, b.differences(wanted, info, e.front(ctx, name, b))...)
	}
	return nil
}

// comparePackages warns of a change to PACKAGES that no upgrade will apply.
func (d *driver) comparePackages(has origin, s *backend.Status) {
	wanted, err := d.origin()
	if err != nil || wanted.source != has.source || wanted.packages == has.packages {
		return
	}
	// An image that is yet to be pulled is older than any build of the same source.
	if inputs, _ := d.settings.Build(); s.Image != nil && !s.Image.Present && d.recipe.released.name != "" && whyBuild(inputs, false) == "" {
		s.UpgradePending = false
	}
	if !s.UpgradePending {
		s.Warnings = append(s.Warnings, fmt.Sprintf("the computer has the packages %q, but %sPACKAGES asks for %q, whose image is older; "+
			"to apply that, run `computer-mcp setup --rebuild`, and then `computer-mcp stop`", has.packages, settings.Prefix, wanted.packages))
	}
}
