//go:build cluster

package kube

import (
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"computer-mcp/docker"
	"computer-mcp/e2e/harness"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/backend/backendtest"
	"computer-mcp/internal/settings"
)

// buildStandIn pushes the product's image with another version on it. Each is a new image, whatever came before.
const buildStandIn = `set -e; export DOCKER_CONFIG=$1
docker build -q -t "$2" - >/dev/null <<END
FROM $3
USER root
RUN cd /usr/local/bin && mv computerd real && printf '#!/bin/sh\n# $2\n[ "\$1" != version ] || exec echo $4\nexec real "\$@"\n' >computerd && chmod 755 computerd
USER computer
$5
END
docker push -q "$2"; docker rmi "$2"`

type onCluster struct {
	t         *testing.T
	namespace *harness.Namespace
	base      string
	cache     string
	values    map[string]string
}

func (r onCluster) Server() (*backend.Computer, backend.Backend) {
	values := maps.Clone(r.values)
	s := settings.New(func(name string) string { return values[name] })
	b := Backend(s)
	return backend.New(b, s, func() (string, error) { return r.cache, nil }), b
}

func (r onCluster) Release(version string, defect backendtest.Defect) {
	r.values["IMAGE"] = fmt.Sprintf("%s/%s:%s", harness.ClusterFact(r.t, "registry"), r.values["NAME"], version)
	if defect == backendtest.NoBuild {
		return
	}
	more := map[backendtest.Defect]string{backendtest.NoStart: `ENTRYPOINT ["false"]`}[defect]
	build := exec.Command("bash", "-c", buildStandIn, "-", harness.ClusterFile(r.t, "docker"), r.values["IMAGE"], r.base, version, more)
	if out, err := build.CombinedOutput(); err != nil {
		r.t.Fatalf("%v: %s", err, out)
	}
	learn(r.t, r)
}

func (r onCluster) Squat() {
	r.namespace.Kubectl("run", r.values["NAME"], "--image", "none", "--image-pull-policy", "Never")
}

func (r onCluster) shell(script string) string {
	return r.namespace.Kubectl("exec", r.values["NAME"], "--", "sh", "-c", script)
}

func (r onCluster) WriteHome(word string) { r.shell("echo " + word + " >~/file") }
func (r onCluster) ReadHome() string      { return r.shell("cat ~/file 2>/dev/null; true") }

func TestConformanceOnACluster(t *testing.T) {
	s := settings.New(func(name string) string { return os.Getenv(settings.Prefix + name) })
	base, err := docker.Backend(s).Image(t.Context())
	if err != nil || base.ID == "" {
		t.Fatalf("the checkout's image must be built, as make image does: %v", err)
	}
	backendtest.Run(t, func(t *testing.T) backendtest.Rig {
		t.Parallel()
		n := harness.NewNamespace(t, Role)
		return onCluster{t: t, namespace: n, base: base.Name, cache: t.TempDir(), values: map[string]string{
			"ENGINE": "kubernetes", "KUBECONFIG": n.Kubeconfig, "NAME": "c" + strings.ToLower(rand.Text()[:8]),
		}}
	})
}
