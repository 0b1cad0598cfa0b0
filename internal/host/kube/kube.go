// Package kube runs the computer in a Kubernetes cluster, as one volume claim and at most one pod.
//
// The pod has no controller. A controller would start it again when its daemon ends, and a pod with no token has no
// other way to stop when it is idle. Its fixed name is what keeps a second pod off the claim.
package kube

import (
	"context"
	"fmt"
	"sync"
	"time"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

// driver is the backend of one name in one namespace.
type driver struct {
	settings settings.Settings
	connect  func(settings.Cluster) (cluster, error)

	mu sync.Mutex
	// found is kept for good: another context or namespace would hold another computer.
	found  *place
	probed *image // what this process has learnt of IMAGE
}

// place is a computer's name in a cluster.
type place struct {
	cluster
	name   string
	wanted settings.Cluster
}

// Backend returns the cluster as the backend of the computer that the settings name. It touches nothing.
func Backend(s settings.Settings) backend.Backend { return &driver{settings: s, connect: connect} }

func (d *driver) place() (*place, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.found != nil {
		return d.found, nil
	}
	if _, err := d.settings.Engine(); err != nil {
		return nil, err
	}
	name, err := d.settings.Name()
	if err != nil {
		return nil, err
	}
	wanted, err := d.settings.Cluster()
	if err != nil {
		return nil, err
	}
	c, err := d.connect(wanted)
	if err != nil {
		return nil, err
	}
	d.found = &place{cluster: c, name: name, wanted: wanted}
	return d.found, nil
}

func (p *place) claimName() string { return p.name + "-home" }

// Remote is always so, since a pod publishes no port.
func (*driver) Remote() bool { return true }

func (d *driver) Engine(ctx context.Context) (*backend.EngineStatus, error) {
	p, err := d.place()
	if err != nil {
		return nil, err
	}
	at := p.where()
	status := &backend.EngineStatus{Host: at.host, Reason: at.String(), Remote: true, Context: at.context, Namespace: at.namespace}
	version, err := p.version(ctx)
	if err == nil {
		status.Version = "Kubernetes " + version
	}
	return status, err
}

// patience is how long a wait lasts before its reason becomes an error.
const patience = 30 * time.Second

func setting(name string) string { return settings.Prefix + name }

func (p *place) kubectl(words string) string {
	return fmt.Sprintf("`kubectl -n %s %s`", p.where().namespace, words)
}
