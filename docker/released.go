package docker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/image"

	"computer-mcp/internal/host/release"
	"computer-mcp/internal/settings"
)

// released is the published image of a recipe's source. Once pulled, it has the tag that a build would have given it
// and no other name. So starts, upgrades and removals need not know where an image came from.
type released struct {
	name string // with a digest, or "" if there is none
	// The engine itself waits minutes for a registry that does not answer, and for ever for one that stalls.
	answerLimit, stallLimit time.Duration
}

func thisRelease() released {
	return released{name: release.Image, answerLimit: 15 * time.Second, stallLimit: 2 * time.Minute}
}

// pullOrBuild gets the image that is to have the tag.
func (r released) pullOrBuild(ctx context.Context, e *engine, tag string, inputs settings.Build, refresh bool,
	progress func(string), build func(progress func(string)) error,
) error {
	if r.name == "" {
		return build(progress)
	}
	if reason := whyBuild(inputs, refresh); reason != "" {
		progress(release.Unused + reason)
		return build(progress)
	}
	failure := r.adopt(ctx, e, tag, progress)
	if failure == nil {
		return nil
	}
	if ctx.Err() != nil {
		return e.failed("pulling the image", ctx.Err())
	}
	if present, _ := e.hasImage(ctx, tag); present { // a server that shares no lock with this one was quicker
		return nil
	}
	progress(release.Unused + "its pull failed: " + failure.Error())
	// An agent is told only the latest line.
	if err := build(func(line string) { progress("the pull failed; " + line) }); err != nil {
		return fmt.Errorf("%w\nIt was being built because the pull of %s failed: %w", err, r.name, failure)
	}
	return nil
}

// whyBuild says what the user has asked for that only a build gives, or "".
func whyBuild(inputs settings.Build, refresh bool) string {
	if refresh {
		return "a rebuild was asked for"
	}
	if name := inputs.Custom(); name != "" {
		return settings.Prefix + name + " is set"
	}
	return ""
}

// adopt gives the released image the tag. One that the user has pulled keeps its name, and so is never cleared away.
func (r released) adopt(ctx context.Context, e *engine, tag string, progress func(string)) error {
	if _, err := e.ImageInspect(ctx, r.name); err != nil {
		if err := r.pull(ctx, e, progress); err != nil {
			return err
		}
		defer func() { _, _ = e.ImageRemove(context.WithoutCancel(ctx), r.name, image.RemoveOptions{}) }()
	}
	found, err := e.ImageInspect(ctx, r.name)
	if err != nil {
		return err
	}
	if found.Config == nil || found.Config.Labels[versionLabel] == "" {
		return errors.New("it is not a computer-mcp image")
	}
	return e.ImageTag(ctx, found.ID, tag)
}

// pull sends a login only if one is asked for, since a registry refuses even a public image to a login that has expired.
func (r released) pull(ctx context.Context, e *engine, progress func(string)) error {
	name, err := reference.ParseNormalizedNamed(r.name)
	if err != nil {
		return err
	}
	action := "pulling the image from " + reference.Domain(name)
	progress(action)
	err = r.pullAs(ctx, e, "", action, progress)
	if err != nil && mentions(err.Error(), "auth", "denied") {
		if login, unread := loginFor(name); unread == nil {
			err = r.pullAs(ctx, e, login, action, progress)
		}
	}
	return err
}

func (r released) pullAs(ctx context.Context, e *engine, login, action string, progress func(string)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	unanswered := time.AfterFunc(r.answerLimit, func() { cancel(fmt.Errorf("the registry did not answer within %s", r.answerLimit)) })
	defer unanswered.Stop()
	stalled := time.AfterFunc(r.stallLimit+r.answerLimit, func() { cancel(fmt.Errorf("nothing came for %s", r.stallLimit)) })
	defer stalled.Stop()

	stream, err := e.ImagePull(ctx, r.name, image.PullOptions{RegistryAuth: login})
	if err == nil {
		err = follow(heard{stream, func() { unanswered.Stop(); stalled.Reset(r.stallLimit) }}, action, progress)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "Error response from daemon: "))
}

// heard calls a function after each read.
type heard struct {
	io.ReadCloser
	read func()
}

func (h heard) Read(p []byte) (int, error) {
	defer h.read()
	return h.ReadCloser.Read(p)
}
