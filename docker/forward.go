package docker

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"strconv"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/settings"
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
	for try := 0; f.base == 0; try++ {
		if try == portRanges {
			return 0, fmt.Errorf("found no %d free ports in a row from %d on to forward the viewer to; "+
				"set %sPORT_BASE to the start of a free range", api.MaxScreens+1, wanted, settings.Prefix)
		}
		base := wanted + try*portStride
		if base > settings.MaxPortBase {
			base = api.ViewerPort + try*portStride
		}
		for offset, l := range listenOnRange(ctx, base) {
			f.base = base
			go forward(l, func() (net.Conn, error) { return dial(api.ViewerPort + offset) })
		}
	}
	return f.base, nil
}

// listenOnRange takes every port of the range, or none.
func listenOnRange(ctx context.Context, base int) []net.Listener {
	var listeners []net.Listener
	for offset := range api.MaxScreens + 1 {
		l, err := new(net.ListenConfig).Listen(ctx, "tcp4", net.JoinHostPort(loopback, strconv.Itoa(base+offset)))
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

// forwardedViewer returns the local address of a remote computer's viewer.
func (c *Computer) forwardedViewer(ctx context.Context) (string, error) {
	wanted, err := c.settings.Container()
	if err != nil {
		return "", err
	}
	base, err := c.forwarder.listen(ctx, wanted.PortBase, func(port int) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(context.Background(), forwardLimit)
		defer cancel()
		e, b, err := c.running(ctx)
		if err != nil {
			return nil, err
		}
		return e.exec(ctx, b.ID, api.DaemonPath, "forward", strconv.Itoa(port))
	})
	return net.JoinHostPort(loopback, strconv.Itoa(base)), err
}

// Forwarding reports whether the viewer's address works only while this process runs.
func (c *Computer) Forwarding() bool {
	e := c.found.Load()
	return e != nil && !e.endpoint.local()
}
