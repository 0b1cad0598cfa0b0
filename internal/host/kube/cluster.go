package kube

import (
	"context"
	"fmt"
	"io"
	"net"

	core "k8s.io/api/core/v1"
)

// cluster is all that is asked of a namespace. Role has a verb for each, and no other. An object that is missing is
// nil, and a change that another got to first wraps backend.ErrRaced. Every other error names its fix.
type cluster interface {
	where() location
	version(context.Context) (string, error)

	pod(ctx context.Context, name string) (*core.Pod, error)
	// pods returns those with the label, which may have a value after an equals sign.
	pods(ctx context.Context, label string) ([]core.Pod, error)
	createPod(context.Context, *core.Pod) (*core.Pod, error)
	// awaitChange returns the pod once it is no longer as given, or is gone, or after a few seconds.
	awaitChange(context.Context, *core.Pod) (*core.Pod, error)
	// endPod has the kubelet end the pod, and keep its log.
	endPod(context.Context, *core.Pod) error
	// deletePod never forces, since a pod that is only forgotten may still be writing to home.
	deletePod(context.Context, *core.Pod) error
	exec(ctx context.Context, pod string, command ...string) (net.Conn, error)
	logs(ctx context.Context, pod string, follow bool) (io.ReadCloser, error)

	claim(ctx context.Context, name string) (*core.PersistentVolumeClaim, error)
	claims(ctx context.Context, label string) ([]core.PersistentVolumeClaim, error)
	createClaim(context.Context, *core.PersistentVolumeClaim) error
	// annotateClaim sets the record of a claim that has not changed since it was read.
	annotateClaim(ctx context.Context, claim *core.PersistentVolumeClaim, record string) error
	deleteClaim(context.Context, *core.PersistentVolumeClaim) error

	// events returns those about the objects that have a field's value, such as "uid=…".
	events(ctx context.Context, about string) ([]core.Event, error)
}

// location says which cluster is used. The context is empty in a pod that uses its own.
type location struct{ host, context, namespace string }

func (l location) String() string {
	if l.context == "" {
		return "the namespace " + l.namespace + " of this pod's cluster"
	}
	return fmt.Sprintf("the namespace %s of the context %s", l.namespace, l.context)
}

// Role is the least that a server needs in its namespace.
const Role = `apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: computer-mcp
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
`
