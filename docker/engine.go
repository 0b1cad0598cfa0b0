package docker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/docker/cli/cli/connhelper"
	"github.com/docker/docker/client"

	"computer-mcp/internal/settings"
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
}

func (p endpoint) connect(ctx context.Context) (*engine, error) {
	c, err := p.client()
	if err != nil {
		return nil, fmt.Errorf("the Docker engine address %s is not usable: %w; "+
			"use a form such as unix:///var/run/docker.sock, tcp://host:2376 or ssh://user@host", p, err)
	}
	if err := p.greet(ctx, c); err != nil {
		_ = c.Close()
		return nil, err
	}
	return &engine{Client: c, endpoint: p}, nil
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
	c, err := client.NewClientWithOpts(append(options, client.WithHost(helper.Host), client.WithDialContext(helper.Dialer))...)
	transport.Proxy = nil // the helper's host name is a dummy
	return c, err
}

func (p endpoint) greet(ctx context.Context, c *client.Client) error {
	// Docker Desktop takes several seconds to wake from its resource saver.
	limited, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	ping, err := c.Ping(limited)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return p.unreachable(err)
	case ping.OSType == "windows":
		return fmt.Errorf("the Docker engine at %s runs Windows containers; switch it to Linux containers", p)
	}
	c.NegotiateAPIVersionPing(ping)
	return nil
}

var errDown = errors.New("does not answer")

func (p endpoint) unreachable(err error) error {
	if p.local() && strings.Contains(err.Error(), "permission denied") {
		return fmt.Errorf("this user has no permission to use the Docker engine at %s; "+
			"run `sudo usermod -aG docker $USER` and log in again, or use rootless Docker", p)
	}
	if p.local() {
		return fmt.Errorf("the Docker engine at %s %w; start it and try again", p, errDown)
	}
	return fmt.Errorf("the Docker engine at %s %w (%w); start it, or correct the address, and try again", p, errDown, err)
}

// failed explains an error from the engine. Action reads like "starting the container".
func (e *engine) failed(action string, err error) error {
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the Docker engine at %s had not finished %s: %w", e.endpoint, action, err)
	case client.IsErrConnectionFailed(err):
		return e.endpoint.unreachable(err)
	}
	return fmt.Errorf("%s failed: %w\n%s", action, err, advice(err.Error()))
}

// advice gives the next step for an engine's message. The engine has no error codes for these causes.
func advice(message string) string {
	switch {
	case mentions(message, "no space left", "enough free space", "disk quota exceeded"):
		return "The engine's disk is full. Free some space (`docker system df` shows what uses it) and try again."
	case mentions(message, "address pool"):
		return "The engine has no room for another network. Remove unused ones (`docker network ls`) and try again."
	case mentions(message, "unable to locate package", "no installation candidate"):
		return "Check the names in " + settings.Prefix + "PACKAGES, and that containers can reach Debian's archive."
	case mentions(message, "access denied", "unauthorized", "manifest unknown", "invalid reference"):
		return "Check the image's name. If it needs a login, fetch it with `docker pull` first."
	case mentions(message, "no such host", "failure resolving", "dial tcp", "certificate", "toomanyrequests"):
		return "Check the engine's network. For a mirror or a private certificate authority, set " +
			settings.Prefix + "BASE_IMAGE and " + settings.Prefix + "GO_IMAGE."
	}
	return "Try again. If it repeats, restart the Docker engine."
}

func mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	for _, phrase := range phrases {
		if strings.Contains(message, phrase) {
			return true
		}
	}
	return false
}
