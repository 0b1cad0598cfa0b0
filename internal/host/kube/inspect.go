package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

// sight is a computer's objects. Each may be nil.
type sight struct {
	pod   *core.Pod
	claim *core.PersistentVolumeClaim
	// These are the kind and the name of one that is not ours.
	foreign, foreignName string

	record, podRecord record
}

// look reads the pod first. The claim's record then is at least as new, so a trial that has passed is never taken for a stray.
func (p *place) look(ctx context.Context) (s sight, err error) {
	if s.pod, err = p.pod(ctx, p.name); err != nil {
		return s, err
	}
	s.pod = p.withEviction(ctx, s.pod)
	if s.claim, err = p.claim(ctx, p.claimName()); err != nil {
		return s, err
	}
	return p.read(s)
}

func (p *place) read(s sight) (_ sight, err error) {
	if s.pod != nil && !p.owns(s.pod.ObjectMeta) {
		return sight{foreign: "pod"}, nil
	}
	if s.claim != nil && !p.owns(s.claim.ObjectMeta) {
		return sight{foreign: "volume claim", foreignName: s.claim.Name}, nil
	}
	if s.claim != nil {
		s.record, err = recordOf(s.claim.ObjectMeta)
	}
	if s.pod != nil && err == nil {
		s.podRecord, err = recordOf(s.pod.ObjectMeta)
	}
	return s, err
}

// current reports whether there is a pod, and it is the computer's own.
func (s sight) current() bool {
	return s.pod != nil && s.record.ID != "" && s.podRecord.ID == s.record.ID
}

// doomed reports whether the claim has been deleted. It then lasts as long as its pod, and takes no other.
func (s sight) doomed() bool { return s.claim != nil && s.claim.DeletionTimestamp != nil }

func (s sight) onTrial() bool {
	return s.pod != nil && s.record.ID != "" && s.podRecord.Replaces == s.record.ID
}

func (d *driver) Inspect(ctx context.Context) (backend.Instance, error) {
	p, err := d.place()
	if err != nil {
		return backend.Instance{}, err
	}
	s, err := p.look(ctx)
	found := p.describe(s)
	if err == nil && found.State == backend.StateStopped && s.pod == nil && !s.doomed() {
		if cause := p.whyGone(ctx); cause != "" {
			found.Unusable = &api.Ended{Cause: cause}
		}
	}
	return found, err
}

func (p *place) describe(s sight) backend.Instance {
	if s.foreign != "" {
		return backend.Instance{Foreign: s.foreign, ForeignName: s.foreignName}
	}
	found := backend.Instance{ID: s.record.ID, State: backend.StateStopped, Image: s.record.Image.described(), Unusable: api.ErrNotRunning}
	switch c := p.judge(s.pod); {
	case s.record.ID == "" && (c.stage == gone || c.stage == ended):
		found.State = backend.StateMissing
	case c.stage == lost:
		found.State, found.Unusable = backend.StateRunning, errors.New("the computer is out of reach, since "+c.String())
	case c.stage == running && s.current():
		found.State, found.Unusable = backend.StateRunning, nil
	case c.stage == running, c.stage == pending:
		found.State = backend.StatePending
	case c.reason != "":
		found.Unusable = &api.Ended{Cause: c.reason}
	}
	if s.doomed() {
		found.Broken = doom(s.claim, found.State)
		found.HomeRisk = found.Broken
		if errors.Is(found.Unusable, api.ErrNotRunning) {
			found.Unusable = api.ErrNoHome
		}
	}
	return found
}

// doom says how to save the home of a deleted claim.
func doom(claim *core.PersistentVolumeClaim, state backend.State) error {
	if state == backend.StateRunning {
		return fmt.Errorf("someone has deleted the volume claim %s, so the computer cannot start again once it has stopped; "+
			"save home now with `computer-mcp backup`, then run `computer-mcp remove --home` and `computer-mcp restore`", claim.Name)
	}
	return fmt.Errorf("someone has deleted the volume claim %s, so the computer cannot start until `computer-mcp remove --home` has finished the deletion. "+
		"To keep the files, set persistentVolumeReclaimPolicy to Retain in `kubectl edit pv %s` before that, and delete claimRef.uid there afterwards",
		claim.Name, cmp.Or(claim.Spec.VolumeName, "VOLUME"))
}

func (d *driver) HasHome(ctx context.Context) (bool, error) {
	p, err := d.place()
	if err != nil {
		return false, err
	}
	claim, err := p.claim(ctx, p.claimName())
	return claim != nil, err
}

func (d *driver) Diagnose(ctx context.Context, status *backend.Status) error {
	p, err := d.place()
	if err != nil {
		return err
	}
	status.AddProblem(d.checkSettings())
	s, err := p.look(ctx)
	if err != nil {
		return err
	}
	c := p.judge(s.pod)
	if c.stage == pending {
		p.addEvents(ctx, s.pod, &c)
	} else if c.stage == gone && s.record.ID != "" {
		c.reason, c.fix = p.whyGone(ctx), homeIsKept
	}
	switch {
	case c.reason == "", s.doomed():
	case c.stage == ended, c.stage == ending, c.stage == gone:
		status.Warnings = append(status.Warnings, "the computer stopped because "+c.String())
	case c.stage == pending:
		status.AddProblem(errors.New("the computer does not start, since " + c.String()))
	}
	if s.claim == nil {
		return nil
	}
	if has := s.claim.Spec.Resources.Requests.Storage(); has.Value() < p.wanted.Disk {
		status.Warnings = append(status.Warnings, fmt.Sprintf("home has %s, as it was made with, and %s asks for %s; if its storage class allows, raise it with %s",
			has, setting("DISK"), size(p.wanted.Disk), p.kubectl("edit pvc "+s.claim.Name)))
	}
	return nil
}

// checkSettings refuses a restriction, since a cluster may accept a NetworkPolicy and ignore it, and none knows names.
func (d *driver) checkSettings() error {
	if wanted, _, err := d.settings.Restriction(); err == nil && wanted.Policy.Restricted() {
		return fmt.Errorf("%s is refused on Kubernetes, where this server cannot show that the cluster enforces it; unset it and "+
			"give the pods with the label %s a NetworkPolicy of your own, or use Docker", setting("NETWORK"), nameLabel)
	}
	if d.settings.Image() == "" {
		return errNoImage
	}
	return nil
}

// List takes two requests, however many computers there are.
func (d *driver) List(ctx context.Context) (all []backend.Summary, err error) {
	here, err := d.place()
	if err != nil {
		return nil, err
	}
	pods, err := here.pods(ctx, nameLabel)
	if err != nil {
		return nil, err
	}
	claims, err := here.claims(ctx, nameLabel)
	for _, claim := range claims {
		p, s := place{cluster: here.cluster, name: claim.Labels[nameLabel]}, sight{claim: &claim}
		if claim.Name != p.claimName() { // a copy that someone has made
			continue
		}
		if i := slices.IndexFunc(pods, func(pod core.Pod) bool { return pod.Name == p.name }); i >= 0 {
			s.pod = &pods[i]
		}
		one := backend.Summary{Name: p.name, State: backend.StateUnknown}
		if s, err := p.read(s); err != nil {
			one.Note = err.Error()
		} else {
			found := p.describe(s)
			one.State, one.Version, one.Note = found.State, found.Image.Age.Version, p.judge(s.pod).reason
			if s.doomed() {
				one.Note = "its volume claim has been deleted; its status says how to save home"
			}
		}
		all = append(all, one)
	}
	slices.SortFunc(all, func(a, b backend.Summary) int { return strings.Compare(a.Name, b.Name) })
	return all, err
}
