package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	core "k8s.io/api/core/v1"
)

// stage is how far a pod has got.
type stage int

const (
	gone stage = iota
	pending
	running
	ending // it has been told to end, and may still be writing to home
	ended
	lost // its node does not answer, so it may be anything
)

// condition is what a pod's status says.
type condition struct {
	stage stage
	// reason is in the cluster's words. It is empty if all is well, and for a pod that ended because it was meant to.
	reason, fix string
	hopeless    bool // it is pending, and waiting will not help
	unplaced    bool // it is pending for want of a node
}

func (c condition) String() string { return c.reason + ". " + c.fix }

func statusOf(pod *core.Pod) (status core.ContainerStatus) {
	if i := slices.IndexFunc(pod.Status.ContainerStatuses, func(s core.ContainerStatus) bool { return s.Name == containerName }); i >= 0 {
		return pod.Status.ContainerStatuses[i]
	}
	return status
}

func conditionOf(pod *core.Pod, kind core.PodConditionType) (found core.PodCondition) {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c core.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return pod.Status.Conditions[i]
	}
	return found
}

// inWords joins a reason and its message. It drops control characters, since a message may be the computer's own log.
func inWords(reason, message string) string {
	const most = 600
	text := strings.Join(strings.FieldsFunc(message, func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0x9f }), " ")
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most/2]) + " … " + string(runes[len(runes)-most/2:])
	}
	return strings.TrimRight(strings.TrimPrefix(reason+": "+text, ": "), ":. ")
}

// judge reads a pod, which may be nil.
func (p *place) judge(pod *core.Pod) condition {
	if pod == nil {
		return condition{stage: gone}
	}
	status, over := statusOf(pod), pod.Status.Phase == core.PodSucceeded || pod.Status.Phase == core.PodFailed
	deleted, stopped := pod.DeletionTimestamp != nil, p.wasStopped(pod)
	switch {
	case !over && hasLostNode(pod, status):
		return condition{stage: lost, reason: fmt.Sprintf("its node %s does not answer", pod.Spec.NodeName), fix: fmt.Sprintf(
			"Home is kept, and no second pod is started while this one may be using it. Wait for the node or, only once it is surely off, run %s",
			p.kubectl("delete pod "+pod.Name+" --force"))}
	case over && !deleted:
		return judgeEnd(pod, status, stopped)
	case deleted, stopped, status.State.Terminated != nil:
		c := judgeEnd(pod, status, stopped)
		c.stage = ending
		return c
	case status.State.Running != nil:
		return condition{stage: running}
	}
	return p.judgePending(pod, status)
}

func (p *place) wasStopped(pod *core.Pod) bool {
	return pod.Name == p.name && pod.Spec.ActiveDeadlineSeconds != nil && *pod.Spec.ActiveDeadlineSeconds == 1
}

// hasLostNode knows that the cluster marks a silent node's pods as not ready, and leaves their containers as they were.
func hasLostNode(pod *core.Pod, status core.ContainerStatus) bool {
	if pod.DeletionTimestamp != nil && time.Since(pod.DeletionTimestamp.Time) > 2*patience {
		return true
	}
	return status.Ready && conditionOf(pod, core.ContainersReady).Status == core.ConditionTrue && len(pod.Spec.ReadinessGates) == 0 &&
		conditionOf(pod, core.PodReady).Status == core.ConditionFalse
}

const homeIsKept = "Home is kept, and the next start makes a new pod"

func judgeEnd(pod *core.Pod, status core.ContainerStatus, stopped bool) condition {
	c := condition{stage: ended, fix: homeIsKept}
	disruption, exit := conditionOf(pod, core.DisruptionTarget), cmp.Or(status.State.Terminated, &core.ContainerStateTerminated{})
	switch {
	case stopped:
	case pod.Status.Reason != "":
		c.reason = "the cluster ended its pod (" + inWords(pod.Status.Reason, pod.Status.Message) + ")"
	case disruption.Status == core.ConditionTrue:
		c.reason = "the cluster evicted its pod (" + inWords(disruption.Reason, disruption.Message) + ")"
	case exit.Reason == "OOMKilled":
		c.reason, c.fix = "it ran out of memory (OOMKilled)", c.fix+"; raise "+setting("MEMORY")+" if that repeats"
	case exit.ExitCode != 0:
		c.reason = fmt.Sprintf("it ended with code %d (%s)", exit.ExitCode, inWords(exit.Reason, exit.Message))
	}
	return c
}

func (p *place) judgePending(pod *core.Pod, status core.ContainerStatus) condition {
	c := condition{stage: pending}
	scheduled, waiting := conditionOf(pod, core.PodScheduled), cmp.Or(status.State.Waiting, &core.ContainerStateWaiting{})
	switch {
	case scheduled.Status == core.ConditionFalse:
		c.reason, c.unplaced = "no node takes its pod ("+inWords(scheduled.Reason, scheduled.Message)+")", true
		c.fix = fmt.Sprintf("If the cluster is adding a node, try again in a minute. Otherwise lower %s, or stop another computer", setting("MEMORY"))
		if strings.Contains(strings.ToLower(scheduled.Message), "volume") {
			c.fix = p.volumeAdvice()
		}
	case strings.Contains(waiting.Reason, "Image"):
		c.reason, c.hopeless = "the cluster cannot pull the image ("+inWords(waiting.Reason, waiting.Message)+")", true
		c.fix = fmt.Sprintf("Check %s, which the nodes must be able to reach. For a registry with a login, "+
			"add an imagePullSecret to the namespace's service account named default", setting("IMAGE"))
	case strings.HasSuffix(waiting.Reason, "Error"):
		c.reason, c.hopeless, c.fix = "its container cannot be made ("+inWords(waiting.Reason, waiting.Message)+")", true, p.adviseOnNode(pod, waiting.Message)
	}
	return c
}

func (p *place) volumeAdvice() string {
	return fmt.Sprintf("%s says more. If the claim never got a volume, run `computer-mcp remove --home`, and set %s to a class that `kubectl get storageclass` lists",
		p.kubectl("describe pvc "+p.claimName()), setting("STORAGE_CLASS"))
}

func (p *place) adviseOnNode(pod *core.Pod, message string) string {
	if strings.Contains(message, "seccomp") {
		return fmt.Sprintf("Put the output of `computer-mcp setup --print seccomp` on every node, or unset %s", setting("SECCOMP_PROFILE"))
	}
	return "Try again; if it repeats, see " + p.kubectl("describe pod "+pod.Name)
}
