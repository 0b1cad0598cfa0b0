// Package ports is a server's end of its tunnel: it gives the computer the user's chosen ports, and the user those
// that sessions share.
package ports

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/tunnel"
	"computer-mcp/internal/wait"
)

const dialLimit = 20 * time.Second

// Ports is safe for concurrent use.
type Ports struct {
	life context.Context
	dial api.Dialer

	offered atomic.Pointer[[]int]
	turn    wait.Lock // on link
	link    *tunnel.Link[api.Passage]

	mu     sync.Mutex
	shares map[api.Passage]net.Listener
}

// New returns ports that work until ctx ends. Dial opens the tunnel's stream, and is not called until there is a use for it.
func New(ctx context.Context, dial api.Dialer) *Ports {
	p := &Ports{life: ctx, dial: dial, turn: wait.NewLock(), shares: map[api.Passage]net.Listener{}}
	p.offered.Store(new([]int))
	return p
}

// Offer lets the computer connect to these ports of this machine's loopback, and to no others.
func (p *Ports) Offer(ctx context.Context, ports []int) error {
	p.offered.Store(&ports)
	return p.Mend(ctx)
}

// Mend opens the tunnel again if it has dropped while ports are on offer.
func (p *Ports) Mend(ctx context.Context) (err error) {
	if len(*p.offered.Load()) > 0 {
		_, err = p.connect(ctx)
	}
	return err
}

func (p *Ports) connect(ctx context.Context) (*tunnel.Link[api.Passage], error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	if err := p.turn.Acquire(ctx); err != nil {
		return nil, err
	}
	defer p.turn.Release()
	if p.link != nil && !p.link.Closed() {
		return p.link, nil
	}
	stream, err := p.dial(ctx)
	if err != nil {
		return nil, err
	}
	link := tunnel.New[api.Passage](stream, true)
	p.link = link
	go func() {
		defer context.AfterFunc(p.life, link.Close)()
		link.Serve(tunnel.Go, p.admit)
	}()
	return link, nil
}

// admit does not trust the computer to ask only for what is on offer.
func (p *Ports) admit(asked api.Passage) (func(net.Conn), error) {
	if !slices.Contains(*p.offered.Load(), asked.Port) {
		return nil, errors.New("that port is not in HOST_PORTS")
	}
	conn, err := tunnel.DialLocal(p.life, asked.Port)
	if err != nil {
		return nil, errors.New("nothing listens there")
	}
	return tunnel.JoinTo(p.life, conn), nil
}

// Share finds an address on this machine for a session's port, and has agree pass that to the computer. If that
// succeeds, it serves the address until the session ends.
//
// The system picks the port. One of the agent's choosing could pass for a program of the user's, and a page on it
// could read what the browser keeps for that program. Usable may turn a port down for the same reason.
func (p *Ports) Share(ctx context.Context, of api.Passage, usable func(port int) bool, agree func(address string) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l := p.shares[of]; l != nil {
		return agree(l.Addr().String())
	}
	l, err := listen(ctx, usable)
	if err != nil {
		return fmt.Errorf("no port is free on the user's machine (%w); try again", err)
	}
	if err = agree(l.Addr().String()); err == nil {
		_, err = p.connect(ctx)
	}
	if err != nil {
		_ = l.Close()
		return err
	}
	p.shares[of] = l
	go tunnel.Forward(l, tunnel.Go, func(net.Conn) (net.Conn, error) { return p.open(of) })
	go func() {
		p.awaitEnd(of.Session)
		_ = l.Close()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.shares, of)
	}()
	return nil
}

func listen(ctx context.Context, usable func(port int) bool) (net.Listener, error) {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil || usable(l.Addr().(*net.TCPAddr).Port) {
		return l, err
	}
	defer func() { _ = l.Close() }() // held meanwhile, so that it is not given again
	return listen(ctx, usable)
}

func (p *Ports) open(to api.Passage) (net.Conn, error) {
	link, err := p.connect(p.life)
	if err != nil {
		return nil, err
	}
	return link.Open(p.life, to)
}

// awaitEnd outlasts a dropped stream, as a session does.
func (p *Ports) awaitEnd(session string) {
	for p.life.Err() == nil {
		conn, err := p.open(api.Passage{Session: session})
		if _, refused := errors.AsType[tunnel.Refused](err); refused || errors.Is(err, api.ErrNotRunning) {
			return
		}
		pause := time.Second
		if err == nil {
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
			pause = 10 * time.Millisecond
		}
		_ = wait.For(p.life, pause)
	}
}
