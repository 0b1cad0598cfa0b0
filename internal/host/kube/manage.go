package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	core "k8s.io/api/core/v1"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/wait"
)

func (d *driver) Logs(ctx context.Context, _ backend.Instance, out io.Writer, follow bool) error {
	p, err := d.place()
	if err != nil {
		return err
	}
	stream, err := p.logs(ctx, p.name, follow)
	if errors.Is(err, errNotFound) {
		return fmt.Errorf("the pod %s is gone, and its log with it; the next start makes a new one", p.name)
	}
	if err == nil {
		defer func() { _ = stream.Close() }()
		_, err = io.Copy(out, stream)
	}
	if ctx.Err() != nil {
		return nil // that is how following ends
	}
	return err
}

func (d *driver) Stop(ctx context.Context, _ backend.Instance) error {
	p, err := d.place()
	if err != nil {
		return err
	}
	for {
		s, err := p.look(ctx)
		w := watching{place: p, pod: s.pod}
		switch stage := p.judge(s.pod).stage; {
		case err != nil:
		case stage == pending, stage == running && !s.current():
			err = p.deletePod(ctx, s.pod)
		case stage == running:
			err = p.endPod(ctx, s.pod)
		}
		if err == nil {
			return w.untilOver(ctx)
		}
		if !errors.Is(err, backend.ErrRaced) {
			return err
		}
	}
}

// Remove deletes the pods and, with home, the claim. A claim that stays keeps only what is known of images.
func (d *driver) Remove(ctx context.Context, home bool, done func(what string)) error {
	p, err := d.place()
	if err != nil {
		return err
	}
	all, err := p.pods(ctx, nameLabel+"="+p.name)
	if err != nil {
		return err
	}
	for _, pod := range all {
		if pod.Name != p.name && !strings.HasPrefix(pod.Name, p.name+probeMark) { // a copy, as kubectl debug makes
			continue
		}
		if err := p.removePod(ctx, &pod); err != nil {
			return err
		}
		done("the pod " + pod.Name)
	}
	s, err := p.look(ctx)
	switch {
	case err != nil || s.claim == nil:
		return err
	case s.pod != nil:
		return errStartedAgain
	case home:
		return p.removeClaim(ctx, s.claim, done)
	case s.record.ID == "":
		return nil
	}
	if len(all) == 0 {
		done("the computer " + p.name)
	}
	return p.amend(ctx, func(r record) record { return record{Seen: r.Seen} })
}

var errStartedAgain = errors.New("an agent has just started the computer again, so it stays; try again when that has finished")

func (p *place) removePod(ctx context.Context, pod *core.Pod) error {
	if stage := p.judge(pod).stage; pod.Name == p.name && (stage == running || stage == pending) {
		return errStartedAgain
	}
	if err := p.deletePod(ctx, pod); err != nil && !errors.Is(err, backend.ErrRaced) {
		return err
	}
	now, err := p.pod(ctx, pod.Name)
	if err != nil || now == nil || now.UID != pod.UID {
		return err
	}
	return (&watching{place: p, pod: now}).untilGone(ctx)
}

func (p *place) removeClaim(ctx context.Context, claim *core.PersistentVolumeClaim, done func(string)) error {
	if err := p.deleteClaim(ctx, claim); err != nil && !errors.Is(err, backend.ErrRaced) {
		return err
	}
	for deadline := time.Now().Add(patience); ; {
		now, err := p.claim(ctx, claim.Name)
		switch {
		case err != nil:
			return err
		case now == nil || now.UID != claim.UID:
			done("the home volume claim " + claim.Name)
			return nil
		case time.Now().After(deadline):
			return fmt.Errorf("the volume claim %s goes once no pod uses it; %s shows which does", claim.Name, p.kubectl("describe pvc "+claim.Name))
		}
		if err := wait.For(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
}
