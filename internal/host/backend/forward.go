package backend

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"sync"
	"time"

	"computer-mcp/internal/api"
)

const (
	// maxForwarded bounds the connections to one port, since each costs a process in the computer.
	maxForwarded = 64
	forwardLimit = 30 * time.Second
)

// forwarder stands in for the published ports of a remote engine, which are on that machine's loopback.
// It listens for as long as this process runs, and so outlasts a restart or an upgrade of the computer.
type forwarder struct {
	mu   sync.Mutex
	base int // 0 until it listens
}

// listen takes the first free range from wanted on, unless it has one, and returns the first port.
func (f *forwarder) listen(ctx context.Context, wanted int, dial func(port int) (net.Conn, error)) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.base != 0 {
		return f.base, nil
	}
	base, err := FindPorts(wanted, func(base int) bool {
		listeners := listenOnRange(ctx, base)
		for offset, l := range listeners {
			go forward(l, func() (net.Conn, error) { return dial(api.ViewerPort + offset) })
		}
		return listeners != nil
	})
	f.base = base
	return base, err
}

// listenOnRange takes every port of the range, or none.
func listenOnRange(ctx context.Context, base int) []net.Listener {
	var listeners []net.Listener
	for offset := range api.MaxScreens + 1 {
		l, err := new(net.ListenConfig).Listen(ctx, "tcp4", LocalAddress(base+offset))
		if err != nil {
			for _, l := range listeners {
				_ = l.Close()
			}
			return nil
		}
		listeners = append(listeners, l)
	}
	return listeners
}

func forward(l net.Listener, dial func() (net.Conn, error)) {
	for slots := make(chan struct{}, maxForwarded); ; {
		slots <- struct{}{}
		near, err := l.Accept()
		if err != nil { // out of files, which passes
			<-slots
			time.Sleep(time.Second)
			continue
		}
		go func() {
			defer func() { _ = near.Close(); <-slots }()
			far, err := dial()
			if err != nil {
				log.Printf("could not forward %s to the computer: %v", l.Addr(), err)
				return
			}
			go func() {
				_, _ = io.Copy(far, near)
				_ = far.Close()
			}()
			_, _ = io.Copy(near, far)
		}()
	}
}

// ViewerAddress returns the host and port at which the running computer's viewer is found on this
// machine. The VNC ports follow it.
func (c *Computer) ViewerAddress(ctx context.Context) (string, error) {
	found, err := c.running(ctx)
	switch {
	case err != nil:
		return "", err
	case c.Forwarding():
		return c.forwardedViewer(ctx)
	case found.CutOff != nil:
		return "", found.CutOff
	case found.Viewer == "":
		return "", fmt.Errorf("the computer does not publish the viewer's port; %s", RemakeAdvice(c.name()))
	}
	return found.Viewer, nil
}

// Forwarding reports whether the viewer's address works only while this process runs.
func (c *Computer) Forwarding() bool { return c.backend.Remote() }

func (c *Computer) forwardedViewer(ctx context.Context) (string, error) {
	wanted, err := c.settings.Container()
	if err != nil {
		return "", err
	}
	base, err := c.forwarder.listen(ctx, wanted.PortBase, func(port int) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(context.Background(), forwardLimit)
		defer cancel()
		found, err := c.running(ctx)
		if err != nil {
			return nil, err
		}
		return c.backend.Forward(ctx, found, port)
	})
	return LocalAddress(base), err
}
