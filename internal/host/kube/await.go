package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	core "k8s.io/api/core/v1"
)

// watching is one wait for a pod.
type watching struct {
	*place
	pod      *core.Pod // as last seen; nil once it is gone
	progress func(string)
	verb     string // of its progress

	told  string
	since time.Time // of the trouble that it has now, if any
}

// whilePending returns when the pod has started, ended or gone. If trouble is hopeless or lasts, that is a *stuck.
func (w *watching) whilePending(ctx context.Context) (condition, error) {
	for quiet := false; ; {
		c := w.judge(w.pod)
		if c.stage != pending {
			return c, nil
		}
		doing := ""
		if quiet { // the status does not tell of volumes, pulls or the sandbox
			doing = w.addEvents(ctx, w.pod, &c)
		}
		if c.reason == "" && quiet || w.since.IsZero() {
			w.since = time.Now()
		}
		if c.hopeless || c.reason != "" && time.Since(w.since) >= patience {
			return c, &stuck{c}
		}
		if line := cmp.Or(c.reason, doing); line != "" && line != w.told {
			w.told = line
			w.progress(w.verb + ": " + line)
		}
		last := w.pod.ResourceVersion
		if err := w.next(ctx); err != nil {
			return c, err
		}
		quiet = w.pod != nil && w.pod.ResourceVersion == last
	}
}

func (w *watching) next(ctx context.Context) error {
	now, err := w.awaitChange(ctx, w.pod)
	if err == nil {
		w.pod = now
	}
	return err
}

// stuck is a pod that does not start.
type stuck struct{ condition }

func (s *stuck) Error() string { return s.String() }

// untilOver returns once the pod can no longer touch home.
func (w *watching) untilOver(ctx context.Context) error {
	for deadline := time.Now().Add(2 * patience); ; {
		switch c := w.judge(w.pod); {
		case c.stage == gone, c.stage == ended:
			return nil
		case c.stage == lost:
			return errors.New("the computer cannot be stopped, since " + c.String())
		case time.Now().After(deadline):
			return fmt.Errorf("the pod %s has not ended after %s; home is kept. Try again, or see %s", w.pod.Name, 2*patience, w.kubectl("describe pod "+w.pod.Name))
		}
		if err := w.next(ctx); err != nil {
			return err
		}
	}
}

// untilGone is for a pod that has been deleted. It returns early for one that is lost.
func (w *watching) untilGone(ctx context.Context) error {
	for deadline := time.Now().Add(2 * patience); w.pod != nil && w.judge(w.pod).stage != lost; {
		if time.Now().After(deadline) {
			return fmt.Errorf("the pod %s is still being deleted after %s; home is kept. Try again, or see %s", w.pod.Name, 2*patience, w.kubectl("describe pod "+w.pod.Name))
		}
		if err := w.next(ctx); err != nil {
			return err
		}
	}
	return nil
}
