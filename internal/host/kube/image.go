package kube

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/distribution/reference"
	core "k8s.io/api/core/v1"

	"computer-mcp/internal/host/backend"
)

// probeMark follows the computer's name in those of its probes.
const probeMark = ".probe-"

var errNoImage = fmt.Errorf("ENGINE=kubernetes needs %s, an image that the cluster can pull; "+
	"`computer-mcp setup --engine kubernetes --push REGISTRY/computer-mcp` builds and pushes one, and prints the setting", setting("IMAGE"))

func (d *driver) Image(ctx context.Context) (backend.Image, error) {
	p, err := d.place()
	if err != nil {
		return backend.Image{}, err
	}
	s, err := p.look(ctx)
	if err != nil {
		return backend.Image{}, err
	}
	found, err := d.imageFor(s.record)
	return found.described(), err
}

// imageFor returns what is known of IMAGE, to the computer or else to this process.
func (d *driver) imageFor(r record) (image, error) {
	name := d.settings.Image()
	if name == "" {
		return image{}, errNoImage
	}
	found, known := r.known(name)
	d.mu.Lock()
	defer d.mu.Unlock()
	if !known && d.probed != nil {
		found = r.dated(*d.probed)
	}
	return found, nil
}

// Prepare has the cluster pull the image and run it, since the registry may be out of this machine's reach.
func (d *driver) Prepare(ctx context.Context, refresh bool, progress func(line string)) (string, error) {
	known, err := d.Image(ctx)
	if err != nil || known.ID != "" && !refresh {
		return known.Name, err
	}
	p, _ := d.place()
	limits, err := d.settings.Container()
	if err != nil {
		return "", err
	}
	found, err := p.probe(ctx, p.newProbe(known.Name, limits, refresh), progress)
	if err != nil {
		return "", err
	}
	d.mu.Lock()
	d.probed = &found
	d.mu.Unlock()
	return found.Name, p.amend(ctx, func(r record) record { return r.seeing(found) })
}

// amend changes the record of our claim, if there is one.
func (p *place) amend(ctx context.Context, edit func(record) record) error {
	const tries = 20
	for try := 1; ; try++ {
		s, err := p.look(ctx)
		if err != nil || s.claim == nil || s.foreign != "" {
			return err
		}
		if err := p.annotateClaim(ctx, s.claim, edit(s.record).String()); !errors.Is(err, backend.ErrRaced) || try == tries {
			return err
		}
	}
}

func (p *place) probe(ctx context.Context, pod *core.Pod, progress func(string)) (image, error) {
	name := pod.Spec.Containers[0].Image
	w := watching{place: p, progress: progress, verb: "pulling the image"}
	progress(w.verb)
	made, err := p.makePod(ctx, pod)
	if err != nil {
		return image{}, err
	}
	defer func() { _ = p.deletePod(context.WithoutCancel(ctx), made) }() // or the next probe does
	w.pod = made
	if _, err = w.whilePending(ctx); err == nil {
		err = w.untilOver(ctx)
	}
	if err == nil && w.pod == nil {
		err = errors.New("its pod was deleted; try again")
	}
	if err != nil {
		return image{}, fmt.Errorf("trying the image %s failed: %w", name, err)
	}
	p.sweepProbes(ctx, w.pod)
	return readProbe(name, w.pod)
}

// sweepProbes deletes those that killed servers have left. One that ended shortly before ours may be yet to be read.
func (p *place) sweepProbes(ctx context.Context, ours *core.Pod) {
	const reading = 10 * time.Second
	all, _ := p.pods(ctx, nameLabel+"="+p.name)
	for _, pod := range all {
		theirs, mine := statusOf(&pod).State.Terminated, statusOf(ours).State.Terminated
		if strings.HasPrefix(pod.Name, p.name+probeMark) && theirs != nil && mine != nil && mine.FinishedAt.Sub(theirs.FinishedAt.Time) > reading {
			_ = p.deletePod(ctx, &pod) // it holds nothing
		}
	}
}

func readProbe(name string, pod *core.Pod) (image, error) {
	status := statusOf(pod)
	exit := status.State.Terminated
	if exit == nil || pod.Status.Reason != "" {
		return image{}, fmt.Errorf("trying the image %s failed: the cluster ended its pod (%s); try again", name, inWords(pod.Status.Reason, pod.Status.Message))
	}
	found := image{Name: name, ID: status.ImageID, Pinned: pin(name, status.ImageID), Version: strings.TrimSpace(exit.Message), Seen: time.Now().UTC()}
	if exit.ExitCode == 0 && found.described().Age.AtLeast("0") {
		return found, nil
	}
	if strings.Contains(exit.Message, "format error") {
		return image{}, fmt.Errorf("the image %s is for another processor than the node %s has; push it from a machine like the nodes", name, pod.Spec.NodeName)
	}
	return image{}, fmt.Errorf("the image %s is no computer-mcp image of 0.12.0 or later (%s); `computer-mcp setup --push` makes one",
		name, inWords(exit.Reason, exit.Message))
}

// pin keeps a tag that is pushed again from changing a computer but by an upgrade. It returns "" for an image that was
// loaded onto the node, which no registry would know by its digest.
func pin(name, imageID string) string {
	id := strings.TrimPrefix(imageID, "docker-pullable://")
	given, givenErr := reference.ParseNormalizedNamed(name)
	pulled, pulledErr := reference.ParseNormalizedNamed(id)
	if givenErr != nil || pulledErr != nil || given.Name() != pulled.Name() || !strings.Contains(id, "@") {
		return ""
	}
	return pulled.String()
}
