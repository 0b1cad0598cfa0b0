package settings

import (
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/docker/go-units"
)

// The values of ENGINE.
const (
	EngineDocker     = "docker"
	EngineKubernetes = "kubernetes"
)

// Cluster holds the settings of ENGINE=kubernetes. An empty one leaves the choice to the kubeconfig or the cluster.
type Cluster struct {
	Kubeconfigs        []string
	Context, Namespace string
	StorageClass       string
	Disk               int64 // bytes
	Seccomp            string
}

var objectName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)

// Engine returns the kind of place where the computer runs.
func (s Settings) Engine() (string, error) {
	switch engine := strings.ToLower(s.text("ENGINE")); engine {
	case EngineDocker, EngineKubernetes:
		return engine, nil
	}
	return "", s.invalid("ENGINE", "docker, which is also for Podman, or kubernetes")
}

// Cluster returns the settings of a computer on Kubernetes. The error names every bad one.
func (s Settings) Cluster() (Cluster, error) {
	c := Cluster{
		Context: s.text("KUBE_CONTEXT"), Namespace: s.text("NAMESPACE"),
		StorageClass: s.text("STORAGE_CLASS"), Seccomp: s.text("SECCOMP_PROFILE"),
	}
	for _, file := range filepath.SplitList(s.text("KUBECONFIG")) {
		c.Kubeconfigs = append(c.Kubeconfigs, expandHome(file))
	}
	var errs []error
	for _, name := range []string{"NAME", "NAMESPACE", "STORAGE_CLASS"} {
		if text := s.text(name); text != "" && !objectName.MatchString(text) {
			errs = append(errs, s.invalid(name, "a name that Kubernetes takes: lower-case letters and digits, with dashes or dots between them"))
		}
	}
	if path.IsAbs(c.Seccomp) || strings.Contains(c.Seccomp, "..") {
		errs = append(errs, s.invalid("SECCOMP_PROFILE", "a path below the kubelet's seccomp folder, such as computer-mcp.json"))
	}
	var err error
	if c.Disk, err = s.size("DISK"); err != nil || c.Disk < 256*units.MiB {
		errs = append(errs, s.invalid("DISK", "a size of 256Mi or more, such as 20Gi"))
	}
	return c, errors.Join(errs...)
}

// size takes Docker's 4g and Kubernetes's 4Gi alike.
func (s Settings) size(name string) (int64, error) {
	return units.RAMInBytes(strings.TrimSuffix(s.text(name), "i"))
}

// checkEngine leaves the cluster's settings alone on another engine.
func (s Settings) checkEngine() error {
	engine, err := s.Engine()
	if engine == EngineKubernetes {
		_, err = s.Cluster()
	}
	return err
}
