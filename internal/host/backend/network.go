package backend

import (
	"context"
	"fmt"

	"computer-mcp/internal/settings"
)

// Restricted reports whether the running computer has a restriction. The engine says so, not the computer.
func (c *Computer) Restricted(ctx context.Context) (bool, error) {
	found, err := c.running(ctx)
	return found.Network.Policy.Restricted(), err
}

// compareNetwork says how a running computer differs from this server's settings. It fails if the computer may reach
// more than they allow. Rules change only while it is stopped, so that no agent's are loosened under it.
func (c *Computer) compareNetwork(found Instance) (note string, err error) {
	wanted, given, err := c.settings.Restriction()
	has, apply := found.Network, "run `computer-mcp stop --name "+c.name()+"` when no agent is at work, and the next start_computer applies"
	switch {
	case err != nil:
		return "", err
	case !has.Policy.Within(wanted.Policy):
		return "", fmt.Errorf("the running computer has %s, which may allow more than this server's %s, so it is not used; "+
			"the user can %s this server's setting, or give this server another %sNAME", has.Policy, wanted.Policy, apply, settings.Prefix)
	case !has.Policy.Restricted():
		return "", nil
	case given && has.Policy.String() != wanted.Policy.String():
		return fmt.Sprintf("The running computer is more restricted than this server's %s. The user can %s that.", wanted.Policy, apply), nil
	case has.Upstream != wanted.Upstream && (given || wanted.Upstream.URL != ""):
		return fmt.Sprintf("The restricted computer has other proxy settings than this server. The user can %s those of a server that has NETWORK.", apply), nil
	}
	return "", nil
}

func (c *Computer) surveyNetwork(found Instance, s *Status) {
	if found.State == StateMissing {
		return
	}
	s.Network = found.Network.Policy.String()
	s.AddProblem(found.CutOff)
	if found.State != StateRunning {
		return
	}
	note, err := c.compareNetwork(found)
	if s.AddProblem(err); note != "" {
		s.Warnings = append(s.Warnings, note)
	}
}
