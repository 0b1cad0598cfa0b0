package kube

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"time"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/browsercheck"
	"computer-mcp/internal/wait"
)

const (
	answerLimit = 20 * time.Second
	quotaLag    = 3 * time.Second
)

// startup is the backend.Changes of one start.
//
// An upgrade takes three changes: delete the ended pod, make one of the new image whose record replaces the claim's,
// and copy that record to the claim once its daemon and browser work. Those objects are the whole state, so any server carries on.
type startup struct {
	*place
	driver   *driver
	progress func(string)

	first   *sight // what the first Look found
	now     sight  // and the latest
	awaited types.UID
	// launches counts the pods that it has made, and so bounds a start whose pods end as soon as they run.
	launches int
}

func (d *driver) Ensure(_ context.Context, progress func(string)) (backend.Changes, error) {
	p, err := d.place()
	if err == nil {
		err = d.checkSettings()
	}
	return &startup{place: p, driver: d, progress: progress}, err
}

func (s *startup) Look(ctx context.Context) (backend.Instance, error) {
	now, err := s.look(ctx)
	if err != nil {
		return backend.Instance{}, err
	}
	if s.now = now; s.first == nil {
		s.first = &now
	}
	found, stage := s.describe(now), s.judge(now.pod).stage
	if now.pod != nil && stage != lost && (stage == pending || stage == ending || !now.current()) {
		found.State = backend.StateReplacing
	}
	if found.State != backend.StateRunning && found.Broken != nil {
		return found, found.Broken
	}
	return found, nil
}

// made returns the record of a new computer of this server's image.
func (s *startup) made() (record, error) {
	r := s.now.record
	found, err := s.driver.imageFor(r)
	r = r.seeing(found)
	r.ID, r.Image, r.Replaces = rand.Text(), found, s.now.record.ID
	return r, err
}

func (s *startup) Create(ctx context.Context, _ backend.Image) error {
	r, err := s.made()
	if err != nil {
		return err
	}
	if s.now.claim == nil {
		return s.createClaim(ctx, s.newClaim(r))
	}
	return s.annotateClaim(ctx, s.now.claim, r.String())
}

func (s *startup) Resume(ctx context.Context) (running bool, err error) {
	const mostLaunches = 3
	if s.now.pod != nil && (s.now.pod.UID == s.awaited && s.judge(s.now.pod).reason != "" || s.launches >= mostLaunches) {
		c := s.judge(s.now.pod)
		return false, fmt.Errorf("the computer %s ended as soon as it had started: %s. Home is kept; `computer-mcp logs` may say why", s.name, cmp.Or(c.reason, "its daemon stopped"))
	}
	if s.launches >= mostLaunches {
		return false, fmt.Errorf("the pod %s is deleted as soon as it is made; home is kept. See %s", s.name, s.kubectl("get events"))
	}
	return false, s.launch(ctx, s.now.record)
}

func (s *startup) Upgrade(ctx context.Context, _ backend.Image) error {
	r, err := s.made()
	if err != nil {
		return err
	}
	return s.launch(ctx, r)
}

// launch makes a pod, in place of one that has ended.
func (s *startup) launch(ctx context.Context, r record) error {
	limits, err := s.driver.settings.Container()
	if err != nil {
		return err
	}
	if s.now.pod != nil {
		if err := s.deletePod(ctx, s.now.pod); err != nil {
			return err
		}
	}
	pod, err := s.makePod(ctx, s.newPod(r, limits))
	if err == nil {
		s.launches, s.awaited = s.launches+1, pod.UID
	}
	return err
}

// makePod bears with a full quota for a moment, since the cluster goes on counting a pod just after it has gone.
func (p *place) makePod(ctx context.Context, pod *core.Pod) (*core.Pod, error) {
	for deadline := time.Now().Add(quotaLag); ; {
		made, err := p.createPod(ctx, pod)
		if err == nil || !exceedsQuota(err.Error()) || time.Now().After(deadline) {
			return made, err
		}
		if err := wait.For(ctx, quotaLag/10); err != nil {
			return nil, err
		}
	}
}

func (s *startup) Proceed(ctx context.Context) error {
	w := watching{place: s.place, pod: s.now.pod, progress: s.progress, verb: "starting the computer"}
	switch c := s.judge(w.pod); {
	case w.pod.DeletionTimestamp != nil:
		return w.untilGone(ctx)
	case c.stage == ending:
		return w.untilOver(ctx)
	case s.now.onTrial():
		return s.try(ctx, w)
	case !s.now.current(), c.unplaced && s.wantsLess(w.pod):
		return s.deletePod(ctx, w.pod)
	}
	s.awaited = w.pod.UID
	_, err := w.whilePending(ctx)
	problem, isStuck := errors.AsType[*stuck](err)
	if !isStuck {
		return err
	}
	// One that waits for a node or a volume stays, since that is what makes the cluster get one.
	if problem.hopeless {
		_ = s.deletePod(ctx, w.pod) // or the next start does
	}
	return fmt.Errorf("the computer %s does not start, since %w", s.name, err)
}

// wantsLess reports whether MEMORY has been lowered since another start made the pod.
func (s *startup) wantsLess(pod *core.Pod) bool {
	limits, err := s.driver.settings.Container()
	return err == nil && s.launches == 0 && cmp.Or(limits.Memory, defaultMemory) < pod.Spec.Containers[0].Resources.Limits.Memory().Value()
}

// try judges a pod of a new image.
func (s *startup) try(ctx context.Context, w watching) error {
	trial := w.pod
	s.progress("checking the upgraded computer")
	c, err := w.whilePending(ctx)
	problem, isStuck := errors.AsType[*stuck](err)
	switch {
	case isStuck && !problem.hopeless: // which is not the image's fault
		return fmt.Errorf("the computer %s does not start, since %w", s.name, err)
	case err != nil && !isStuck:
		return err
	case c.stage == gone, c.stage == ending, c.stage == lost:
		return nil
	case c.stage == running:
		if err = s.probe(ctx, &w); err == nil {
			return s.pass(ctx)
		}
	case c.stage == ended && c.reason == "" && trial.UID != s.awaited: // its server was killed, and it has stopped since
		return s.deletePod(ctx, trial)
	case c.stage == ended:
		err = errors.New(cmp.Or(c.reason, "its daemon ended"))
	}
	if _, unjudged := errors.AsType[*unreached](err); unjudged || ctx.Err() != nil {
		return err
	}
	return s.fail(ctx, trial, err)
}

// unreached is a failure of the cluster or of the account, which says nothing of the image.
type unreached struct{ error }

func (u *unreached) Unwrap() error { return u.error }

// probe returns an error unless the pod's daemon answers and its browser works.
func (s *startup) probe(ctx context.Context, w *watching) error {
	status, err := s.hearDaemon(ctx, w)
	if err != nil {
		return err
	}
	err = browsercheck.Run(ctx, status.Sandbox, func(ctx context.Context, command ...string) (net.Conn, error) {
		return s.exec(ctx, s.name, command...)
	})
	if !errors.Is(err, browsercheck.ErrNoVerdict) {
		return err
	}
	// Another server may have judged the pod and deleted it.
	if now, failed := s.look(ctx); failed == nil && (now.pod == nil || now.pod.UID != w.pod.UID || s.judge(now.pod).stage != running) {
		return &unreached{backend.ErrRaced}
	}
	return &unreached{fmt.Errorf("the computer %s is being upgraded, but %w; try again", s.name, err)}
}

func (s *startup) hearDaemon(ctx context.Context, w *watching) (api.Status, error) {
	asking, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	var dialErr error
	daemon := api.NewClient(func(ctx context.Context) (conn net.Conn, err error) {
		conn, dialErr = s.exec(ctx, s.name, api.DaemonPath, "relay")
		return conn, dialErr
	})
	defer daemon.Close()
	status, err := api.Call(asking, daemon, api.OpStatus, "", api.None{})
	if err == nil {
		return status, nil
	}
	if err := w.next(ctx); err != nil { // the kubelet takes a moment to see a container end
		return status, &unreached{err}
	}
	if c := s.judge(w.pod); c.stage == ending || c.stage == ended {
		return status, errors.New(cmp.Or(c.reason, "its daemon ended"))
	}
	if dialErr != nil || w.pod == nil {
		return status, &unreached{cmp.Or(dialErr, backend.ErrRaced)}
	}
	return status, fmt.Errorf("its daemon did not answer (%w)", err)
}

func (s *startup) pass(ctx context.Context) error {
	r := s.now.podRecord
	r.Seen = s.now.record.seeing(r.Image).Seen
	return s.annotateClaim(ctx, s.now.claim, r.String())
}

func (s *startup) fail(ctx context.Context, trial *core.Pod, cause error) error {
	// If another server has passed the trial meanwhile, its verdict is the one that counts.
	if now, err := s.look(ctx); err != nil || now.record.ID != s.now.record.ID {
		return err
	}
	if err := s.deletePod(ctx, trial); err != nil && !errors.Is(err, backend.ErrRaced) {
		return err
	}
	return &backend.FailedTrial{Image: s.now.podRecord.Image.described(), Cause: fmt.Errorf("the new pod did not start: %w", cause)}
}

// Finish tells what became of the computer since it last ran, whichever server did it.
func (s *startup) Finish(context.Context) (notes []string, upgraded bool) {
	if s.first.claim == nil || s.now.claim == nil || s.first.claim.UID != s.now.claim.UID {
		return nil, false // it is a new computer
	}
	if c := s.judge(s.first.pod); c.reason != "" && s.first.current() && (c.stage == ended || c.stage == ending) {
		notes = append(notes, "The computer had stopped because "+c.reason+". The home folder is as it was.")
	}
	upgraded = s.first.record.ID != "" && s.first.record.Image.ID != s.now.record.Image.ID
	if upgraded {
		notes = append(notes, backend.UpgradeNote(s.now.record.Image.Version))
	}
	return notes, upgraded
}
