package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/egress"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

const (
	// maxGatewayStarts is how often one start of the computer tries a gateway that ends at once.
	maxGatewayStarts = 3
	// gatewayGap is for how many looks a gateway may be missing because another server is replacing it.
	gatewayGap = 40
)

// arrange settles whether a computer that is not running is to be restricted, and gives it a gateway with the right
// rules. That comes before its own container, so that a server without the setting never finds one with no rules.
func (s *startup) arrange(ctx context.Context, p *plan) error {
	b, g := s.now.current, s.now.gateway
	if g != nil && g.State.Paused {
		return g.pausedGateway()
	}
	if g != nil && g.State.Running || g.changing() { // it stops by itself, just after the computer
		return fmt.Errorf("%w: the container %s still runs", backend.ErrRaced, g.name())
	}
	if front := cmp.Or(g, b); front != nil {
		p.PortBase = cmp.Or(front.portBase(), p.PortBase)
	}
	wanted, given, err := s.wantedRules()
	switch {
	case err != nil:
		return err
	case !given:
		p.restricted, err = s.wasRestricted(ctx)
		return err
	}
	if p.restricted = wanted.Policy.Restricted(); !p.restricted || g != nil && g.rules() == wanted.Encode() && !tooOld(p.version) {
		return nil
	}
	return s.replaceGateway(ctx, *p, wanted.Encode())
}

func tooOld(version string) bool { return !(backend.Age{Version: version}).AtLeast(gatewayVersion) }

func (s *startup) wantedRules() (wanted egress.Gateway, given bool, err error) {
	wanted, given, err = s.driver.settings.Restriction()
	if err == nil && wanted.Policy.Restricted() && s.engine.endpoint.local() {
		var interfaces []net.Addr
		interfaces, err = net.InterfaceAddrs()
		wanted.Policy.Own = egress.Surroundings(interfaces)
	}
	return wanted, given, err
}

// wasRestricted is for a server without the setting. The volume outlasts `docker system prune`, as the logins do.
func (s *startup) wasRestricted(ctx context.Context) (bool, error) {
	b := s.now.current
	switch {
	case b != nil && !b.restricted():
		return false, nil
	case s.now.gateway != nil:
		return true, nil
	case b == nil:
		if _, ours, err := s.engine.findVolume(ctx, s.name, gatewayVolume(s.name)); !ours {
			return false, err
		}
	}
	return true, s.rulesLost()
}

func (s *startup) rulesLost() error {
	if s.missed++; s.missed <= gatewayGap {
		return backend.ErrRaced
	}
	return rulesLost(s.name)
}

// opens reports whether another server's replacement is an open one, where this server would have it restricted.
func (s *startup) opens(next *box) bool {
	wanted, given, _ := s.driver.settings.Restriction()
	return s.now.current != nil && !next.restricted() && (wanted.Policy.Restricted() || !given && s.now.current.restricted())
}

// replaceGateway never removes one that runs, since a server may have accepted the computer by its rules.
func (s *startup) replaceGateway(ctx context.Context, p plan, rules string) error {
	if tooOld(p.version) {
		return fmt.Errorf("%sNETWORK cannot be applied, as the computer's image has version %s and a restriction needs %s; "+
			"correct or unset %[1]sIMAGE, and run `computer-mcp setup`", settings.Prefix, p.version, gatewayVersion)
	}
	unlock, err := s.driver.locks.take(ctx, networkLock, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	wanted, old := p.PortBase, s.now.gateway
	if old == nil || len(s.refused) > 0 {
		if p.PortBase, err = s.engine.freePorts(ctx, wanted, s.refused); err != nil {
			return err
		}
	}
	if old != nil {
		err := s.engine.ContainerRemove(ctx, old.ID, container.RemoveOptions{})
		if err = s.outcome(ctx, old, "removing the container "+old.name(), err); err != nil {
			return err
		}
	}
	s.joined = true
	if err = s.engine.createGateway(ctx, p, rules); err == nil && p.PortBase != wanted {
		s.gatewayNotes = []string{movedNote(wanted, p.PortBase)}
	}
	return err
}

// attend takes a step towards a running gateway for a running computer. It keeps the rules that there are.
func (s *startup) attend(ctx context.Context) error {
	b, g := s.now.current, s.now.gateway
	p, err := s.planLike(b)
	if err != nil {
		return err
	}
	switch {
	case g == nil: // this server's rules may be looser than those that the live sessions began with
		return s.rulesLost()
	case g.changing():
		return backend.ErrRaced
	case g.State.Paused:
		return g.pausedGateway()
	}
	p.PortBase = cmp.Or(g.portBase(), p.PortBase)
	if g.Image != b.Image || g.State.Dead {
		if err = s.replaceGateway(ctx, p, g.rules()); err == nil && g.Image != b.Image {
			s.driver.dropSuperseded(ctx, s.engine, g, b) // which this gateway kept the upgrade from doing
		}
		return err
	}
	return s.startGateway(ctx, g, p)
}

func (s *startup) startGateway(ctx context.Context, g *box, p plan) error {
	if err := g.checkSafe(s.name); err != nil {
		return err
	}
	if s.gatewayStarts == maxGatewayStarts {
		return fmt.Errorf("the computer's gateway ends as soon as it starts, so the computer has no network; `docker logs %s` may say why", g.name())
	}
	err := s.checkViewerPort(ctx, g)
	if err == nil {
		err = s.launch(ctx, g)
	}
	switch {
	case err == nil:
		s.gatewayStarts++
		return nil
	case errors.Is(err, backend.ErrRaced):
		return err
	case portTaken(err) && len(s.refused) < maxMoves:
		s.refused = append(s.refused, g.portBase())
		return s.replaceGateway(ctx, p, g.rules())
	}
	return s.engine.failed("starting the container "+g.name(), err)
}

// sweepGateway removes what a restriction has left beside a computer that now runs open. What stays does no harm.
func (s *startup) sweepGateway(ctx context.Context) {
	if g := s.now.gateway; g != nil && s.engine.ContainerRemove(ctx, g.ID, container.RemoveOptions{}) == nil {
		s.driver.dropSuperseded(ctx, s.engine, g, s.now.current)
	}
	if s.now.gateway != nil || s.made != "" {
		_ = s.engine.removeVolume(ctx, s.name, gatewayVolume(s.name), func() {})
	}
}
