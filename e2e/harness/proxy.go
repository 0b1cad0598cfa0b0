package harness

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
)

// EngineProxy is a socket in front of the engine's, which a test can cut as if the engine had crashed.
type EngineProxy struct {
	Host string // for DOCKER_HOST
	// Cut drops every connection and refuses new ones.
	Cut func()

	t      T
	engine string
}

// NewEngineProxy starts a proxy to the engine that the docker command uses, which must be on a Unix socket.
func NewEngineProxy(t T) *EngineProxy {
	t.Helper()
	dir, err := os.MkdirTemp("", "engine-")
	if err != nil {
		t.Fatalf("%v", err)
	}
	engine := Docker(t, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
	p := &EngineProxy{Host: "unix://" + filepath.Join(dir, "sock"), t: t, engine: strings.TrimPrefix(engine, "unix://")}
	p.Restore()
	t.Cleanup(func() {
		p.Cut()
		_ = os.RemoveAll(dir)
	})
	return p
}

// Restore listens again after Cut.
func (p *EngineProxy) Restore() {
	p.t.Helper()
	l, err := net.Listen("unix", strings.TrimPrefix(p.Host, "unix://"))
	if err != nil {
		p.t.Fatalf("%v", err)
	}
	cut := make(chan struct{})
	p.Cut = func() {
		_ = l.Close()
		<-cut
	}
	go func() {
		defer close(cut)
		for client, err := l.Accept(); err == nil; client, err = l.Accept() {
			defer func() { _ = client.Close() }()
			go p.join(client)
		}
	}()
}

func (p *EngineProxy) join(client net.Conn) {
	defer func() { _ = client.Close() }()
	engine, err := net.Dial("unix", p.engine)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(engine, client)
		_ = engine.Close()
	}()
	_, _ = io.Copy(client, engine)
}
