package kube

import (
	"cmp"
	"context"
	"slices"
	"time"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// addEvents gives a pending pod's trouble from its latest event, or its claim's. It returns what the pod is busy with.
func (p *place) addEvents(ctx context.Context, pod *core.Pod, c *condition) (doing string) {
	if claim, _ := p.claim(ctx, p.claimName()); pod.Name == p.name && claim != nil && claim.Status.Phase == core.ClaimPending {
		if event := p.latestEvent(ctx, claim.UID); event.Message != "" && (event.Reason != "WaitForFirstConsumer" || c.reason == "") {
			c.reason, c.fix = "its volume claim has no volume yet ("+inWords(event.Reason, event.Message)+")", p.volumeAdvice()
			return ""
		}
	}
	event := p.latestEvent(ctx, pod.UID)
	if c.reason == "" && event.Type == core.EventTypeWarning {
		c.reason, c.fix = "its pod does not start ("+inWords(event.Reason, event.Message)+")", p.adviseOnNode(pod, event.Message)
	}
	return inWords("", event.Message)
}

// history returns events, oldest first. It leaves out those that cannot be read, since they only add to what a status says.
func (p *place) history(ctx context.Context, about string) []core.Event {
	events, _ := p.events(ctx, about)
	at := func(e core.Event) time.Time {
		return cmp.Or(e.LastTimestamp.Time, e.EventTime.Time).Truncate(time.Second)
	}
	slices.SortStableFunc(events, func(a, b core.Event) int { return at(a).Compare(at(b)) })
	return events
}

// latestEvent is zero if there is none.
func (p *place) latestEvent(ctx context.Context, of types.UID) core.Event {
	if events := p.history(ctx, "uid="+string(of)); len(events) > 0 {
		return events[len(events)-1]
	}
	return core.Event{}
}

// withEviction completes the status of a pod that its node evicted. If the daemon ends cleanly, the node
// may report a plain success, and only an event then tells it from an idle stop.
func (p *place) withEviction(ctx context.Context, pod *core.Pod) *core.Pod {
	if pod == nil || statusOf(pod).State.Terminated == nil || p.wasStopped(pod) || p.judge(pod).reason != "" {
		return pod
	}
	for _, e := range p.history(ctx, "uid="+string(pod.UID)) {
		if e.Reason == "Evicted" {
			pod = pod.DeepCopy()
			pod.Status.Reason, pod.Status.Message = e.Reason, e.Message
		}
	}
	return pod
}

// whyGone tells what became of the last pod, for as long as the cluster remembers one. A stop would have left it in place.
func (p *place) whyGone(ctx context.Context) string {
	events := p.history(ctx, "name="+p.name)
	if len(events) == 0 {
		return ""
	}
	last := events[len(events)-1].InvolvedObject.UID
	for _, e := range slices.Backward(events) {
		if e.InvolvedObject.UID == last && slices.Contains([]string{"Preempted", "Evicted", "TaintManagerEviction", "NodeNotReady"}, e.Reason) {
			return "the cluster deleted its pod (" + inWords(e.Reason, e.Message) + ")"
		}
	}
	return "its pod was deleted, by someone or by the draining of its node"
}
