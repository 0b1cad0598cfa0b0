package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// finder looks for the engine.
type finder struct {
	getenv  func(string) string
	home    func() (string, error)
	sockets func(home string) []string // hosts to try when the user chose none; the first is Docker's default
}

func (f finder) find(ctx context.Context) (*engine, error) {
	home, _ := f.home() // with no home, the variables and the system's sockets still work
	chosen, err := f.chosen(home)
	if err != nil {
		return nil, err
	}
	if chosen != nil {
		return chosen.connect(ctx)
	}
	hosts := f.sockets(home)
	var refusal error
	for _, host := range hosts {
		e, err := endpoint{host: host, reason: "one of the usual sockets"}.connect(ctx)
		if err == nil || ctx.Err() != nil {
			return e, err
		}
		if !errors.Is(err, errDown) {
			refusal = cmp.Or(refusal, err)
		}
	}
	return nil, cmp.Or(refusal, fmt.Errorf("no Docker engine answers; install and start Docker Desktop, Docker Engine, "+
		"Colima, OrbStack, Rancher Desktop or Podman, or set DOCKER_HOST (tried %s)", strings.Join(hosts, ", ")))
}

// configFolder is the Docker CLI's, or "".
func (f finder) configFolder(home string) string {
	if config := f.getenv("DOCKER_CONFIG"); config != "" || home == "" {
		return config
	}
	return filepath.Join(home, ".docker")
}

// chosen returns the endpoint that the user chose, in the Docker CLI's order, or nil.
func (f finder) chosen(home string) (*endpoint, error) {
	config := f.configFolder(home)
	if host := strings.TrimSpace(f.getenv("DOCKER_HOST")); host != "" {
		return f.fromVariables(host, config)
	}
	switch name := f.getenv("DOCKER_CONTEXT"); name {
	case "":
	case defaultContext:
		return &endpoint{host: f.sockets(home)[0], reason: "chosen by DOCKER_CONTEXT"}, nil
	default:
		return readContext(config, name, fmt.Sprintf("the context %q, chosen by DOCKER_CONTEXT", name))
	}
	name, err := currentContext(config)
	if err != nil || name == "" || name == defaultContext {
		return nil, err
	}
	return readContext(config, name, fmt.Sprintf("the current Docker context, %q", name))
}

func (f finder) fromVariables(host, config string) (*endpoint, error) {
	if !strings.Contains(host, "://") {
		host = "tcp://" + host
	}
	p := &endpoint{host: host, reason: "chosen by DOCKER_HOST"}
	verify := f.getenv("DOCKER_TLS_VERIFY") != ""
	if !verify && f.getenv("DOCKER_TLS") == "" {
		return p, nil
	}
	return p, p.loadTLS(cmp.Or(f.getenv("DOCKER_CERT_PATH"), config), !verify)
}
