package docker

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/docker/cli/cli/connhelper"
	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/client"
)

// endpoint is a place where an engine may answer.
type endpoint struct {
	host   string // in the form of DOCKER_HOST
	reason string // what chose it
	tls    *tls.Config
}

func (p endpoint) String() string { return fmt.Sprintf("%s (%s)", p.host, p.reason) }

// local reports whether published ports are this machine's.
func (p endpoint) local() bool {
	return strings.HasPrefix(p.host, "unix://") || strings.HasPrefix(p.host, "npipe://")
}

// engine is a client of an endpoint that has answered.
type engine struct {
	*client.Client
	endpoint endpoint
	builder  build.BuilderVersion // the one that it asks for, if any
}

func (p endpoint) connect(ctx context.Context) (*engine, error) {
	c, err := p.client()
	if err != nil {
		return nil, fmt.Errorf("the Docker engine address %s is not usable: %w; "+
			"use a form such as unix:///var/run/docker.sock, tcp://host:2376 or ssh://user@host", p, err)
	}
	ping, err := p.greet(ctx, c)
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return &engine{Client: c, endpoint: p, builder: ping.BuilderVersion}, nil
}

func (p endpoint) client() (*client.Client, error) {
	helper, err := connhelper.GetConnectionHelper(p.host)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{TLSClientConfig: p.tls, IdleConnTimeout: 30 * time.Second}
	options := []client.Opt{
		client.WithHTTPClient(&http.Client{Transport: transport, CheckRedirect: client.CheckRedirect}),
		client.WithAPIVersionNegotiation(),
	}
	if helper == nil {
		return client.NewClientWithOpts(append(options, client.WithHost(p.host))...)
	}
	c, err := client.NewClientWithOpts(append(options, client.WithHost(helper.Host), client.WithDialContext(dialSSH(helper)))...)
	transport.Proxy = nil // the helper's host name is a dummy
	return c, err
}

func (p endpoint) greet(ctx context.Context, c *client.Client) (types.Ping, error) {
	// Docker Desktop takes several seconds to wake from its resource saver.
	limited, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	ping, err := c.Ping(limited)
	switch {
	case ctx.Err() != nil:
		return ping, ctx.Err()
	case err != nil:
		return ping, p.unreachable(err)
	case ping.OSType == "windows":
		return ping, fmt.Errorf("the Docker engine at %s runs Windows containers; switch it to Linux containers", p)
	}
	c.NegotiateAPIVersionPing(ping)
	return ping, nil
}
