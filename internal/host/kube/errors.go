package kube

import (
	"context"
	"errors"
	"fmt"
	"strings"

	failure "k8s.io/apimachinery/pkg/api/errors"

	"computer-mcp/internal/host/backend"
)

// explain gives the next step for an error of a request. Action reads like "making the pod".
func explain(at location, action string, err error) error {
	if err == nil {
		return nil
	}
	var advice string
	switch text := err.Error(); {
	case errors.Is(err, context.Canceled):
		return err
	case failure.IsNotFound(err) && strings.HasPrefix(text, "namespaces "):
		advice = fmt.Sprintf("Make the namespace, or set %s.", setting("NAMESPACE"))
	case failure.IsNotFound(err):
		return fmt.Errorf("%s failed: %w: %w", action, errNotFound, err)
	case failure.IsAlreadyExists(err), failure.IsConflict(err):
		return fmt.Errorf("%w: %w", backend.ErrRaced, err)
	case failure.IsUnauthorized(err), strings.Contains(text, "getting credentials"):
		advice = "Log in to the cluster again, until `kubectl get pods` works. A credential plugin must need no input, and be on the PATH that the client gives."
	case failure.IsForbidden(err), failure.IsInvalid(err) && strings.Contains(text, ".resources."):
		advice = adviseOnRefusal(at, text)
	case strings.Contains(text, "is waiting to start"):
		advice = "It has no log yet. `computer-mcp status` says what it waits for."
	case strings.Contains(text, "x509:"):
		advice = "The cluster's certificate is not the one that the kubeconfig expects. Fetch the kubeconfig again."
	case errors.Is(err, context.DeadlineExceeded), failure.ReasonForError(err) == "", failure.IsServiceUnavailable(err), failure.IsTooManyRequests(err):
		return fmt.Errorf("the cluster at %s did not answer while %s (%w). The computer and its home are as they were. "+
			"Try again in a moment; if this lasts, check `kubectl get pods`, the VPN and any credential plugin", at.host, action, err)
	default:
		advice = "Try again. If it repeats, show this to whoever runs the cluster."
	}
	return fmt.Errorf("%s in %s failed: %w\n%s", action, at, err, advice)
}

// adviseOnRefusal tells the causes apart by their words, since all have the same code.
func adviseOnRefusal(at location, text string) string {
	sizes := fmt.Sprintf("%s, %s or %s", setting("MEMORY"), setting("CPUS"), setting("DISK"))
	switch {
	case exceedsQuota(text) && strings.Contains(text, "count/pods"):
		return "The namespace's quota is full. It counts stopped computers too, and trying a new image takes one pod more. " +
			"`computer-mcp remove` frees a computer's pod and keeps its home; `computer-mcp status --all` lists them. Or have the quota raised."
	case exceedsQuota(text):
		return "The namespace's quota is full. Stop or remove another computer (`computer-mcp status --all` lists them), lower " + sizes + ", or have the quota raised."
	case strings.Contains(text, "failed quota"), strings.Contains(text, " per Container"), strings.Contains(text, " per Pod"),
		strings.Contains(text, " per PersistentVolumeClaim"), strings.Contains(text, ".resources."):
		return fmt.Sprintf("The namespace has rules on sizes. Set %s to fit them. The pod always requests 1/%d of its memory and %dm of a processor, "+
			"so a LimitRange must allow those.", sizes, requestedShare, requestedCPU)
	case strings.Contains(text, "PodSecurity"):
		return "The computer has sudo, which needs the level baseline: `kubectl label --overwrite namespace " + at.namespace +
			" pod-security.kubernetes.io/enforce=baseline`."
	case strings.Contains(text, " cannot "):
		return "The account lacks that right. `computer-mcp setup --print role` gives the Role that it needs in the namespace."
	}
	return "A policy of the cluster refuses it. Show this to whoever runs the cluster."
}

func exceedsQuota(text string) bool { return strings.Contains(text, "exceeded quota") }
