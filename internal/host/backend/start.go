package backend

import (
	"context"
	"errors"
	"fmt"
	"time"

	"computer-mcp/internal/version"
	"computer-mcp/internal/wait"
)

const (
	maxRaces  = 600
	racePause = 50 * time.Millisecond
)

// Start makes sure that the computer runs: it makes a missing one, upgrades or starts a stopped one and
// leaves a running one as it is. Progress, which may be nil, hears of slow work. The notes are for the user.
func (c *Computer) Start(ctx context.Context, progress func(line string)) (notes []string, err error) {
	s, err := c.Begin(ctx, progress)
	if err != nil {
		return nil, err
	}
	for running := false; !running; {
		if running, err = s.Step(ctx); err != nil {
			return nil, err
		}
	}
	return s.notes, nil
}

// Startup is one call of Start.
type Startup struct {
	computer *Computer
	changes  Changes
	progress func(string)

	races    int
	prepared bool
	tried    *Instance // the computer that it last saw being replaced
	notes    []string
	setback  error // why this call has given up on an upgrade
}

// Begin returns a start that the caller takes step by step.
func (c *Computer) Begin(ctx context.Context, progress func(line string)) (*Startup, error) {
	if _, _, err := c.settings.Restriction(); err != nil {
		return nil, err
	}
	progress = orSilent(progress)
	changes, err := c.backend.Ensure(ctx, progress)
	return &Startup{computer: c, changes: changes, progress: progress}, err
}

// Step reads the computer's state and makes at most one change. It yields if another server got there first.
func (s *Startup) Step(ctx context.Context) (running bool, err error) {
	running, err = s.change(ctx)
	if running {
		s.notes = append(s.finish(ctx), s.notes...)
	}
	if !errors.Is(err, ErrRaced) {
		return running, err
	}
	s.races++
	if s.races > maxRaces {
		return false, fmt.Errorf("starting the computer %s failed: %w\nTry again. If it repeats, restart the engine", s.computer.name(), err)
	}
	return false, wait.For(ctx, racePause)
}

func (s *Startup) change(ctx context.Context) (running bool, err error) {
	found, err := s.changes.Look(ctx)
	if err == nil {
		err = s.computer.checkOurs(found)
	}
	if err != nil {
		return false, err
	}
	switch found.State {
	case StateRunning, StatePaused:
		err := s.accept(ctx, found)
		return err == nil, err
	case StateChanging:
		return false, ErrRaced
	case StateReplacing:
		return false, s.proceed(ctx, found)
	case StateMissing:
		return false, s.create(ctx)
	}
	if found.Broken != nil {
		return false, found.Broken
	}
	if s.setback == nil && s.computer.mayHaveNewer(found) {
		if changed, err := s.upgrade(ctx, found); changed || err != nil {
			return false, err
		}
	}
	if found.Unsafe != nil {
		return false, errors.Join(found.Unsafe, s.setback)
	}
	return s.changes.Resume(ctx)
}

// accept takes a running computer as it is, unless it cannot or must not be used.
func (s *Startup) accept(ctx context.Context, found Instance) error {
	if found.Unusable != nil {
		return found.Unusable
	}
	note, err := s.computer.compareNetwork(found)
	if err != nil {
		s.changes.Finish(ctx) // this start may have begun a replacement, and lost the race
		return err
	}
	if note != "" {
		s.notes = append(s.notes, note)
	}
	if found.Broken != nil {
		s.notes = append(s.notes, "Tell the user now that "+found.Broken.Error()+".")
	}
	return nil
}

func (s *Startup) create(ctx context.Context) error {
	c := s.computer
	if _, err := c.settings.Container(); err != nil { // before a build, which can take minutes
		return err
	}
	image, err := c.backend.Image(ctx)
	if err != nil {
		return err
	}
	if image.ID == "" {
		return s.prepare(ctx, image)
	}
	return s.changes.Create(ctx, image)
}

// prepare gets the image, but only once.
func (s *Startup) prepare(ctx context.Context, image Image) error {
	if s.prepared {
		return fmt.Errorf("the engine does not have the image %s that it has just built or pulled; run `computer-mcp setup`, and try again", image.Name)
	}
	s.prepared = true
	_, err := s.computer.backend.Prepare(ctx, false, s.progress)
	return err
}

// mayHaveNewer spares a server the build of an image that could not replace the computer's.
func (c *Computer) mayHaveNewer(found Instance) bool {
	theirs := Age{Version: found.Image.Age.Version}
	if numbers(theirs.Version) == nil {
		return false
	}
	return c.settings.Image() != "" || !theirs.After(Age{Version: version.Version})
}

// upgrade gets this server's image or, if that is newer than the stopped computer's, begins to move to it.
// A failure is no error but a setback, after which the old computer is used.
func (s *Startup) upgrade(ctx context.Context, old Instance) (changed bool, err error) {
	c := s.computer
	image, err := c.backend.Image(ctx)
	if err == nil && image.ID != "" && !image.Age.After(old.Image.Age) {
		return false, nil
	}
	if err == nil {
		err = c.failures.recall(old, image)
	}
	if err == nil {
		_, err = c.settings.Container()
	}
	if err != nil {
		s.setback = err
		return false, ctx.Err()
	}

	if image.ID == "" {
		err = s.prepare(ctx, image)
		if err != nil && ctx.Err() == nil {
			s.setback = c.failures.remember(old, image, err)
		}
		return true, ctx.Err()
	}
	s.progress("upgrading the computer")
	err = s.changes.Upgrade(ctx, image)
	if errors.Is(err, ErrRaced) && s.races < maxRaces {
		return true, err
	}
	s.setback = err
	return true, ctx.Err()
}

func (s *Startup) proceed(ctx context.Context, old Instance) error {
	s.tried = &old
	err := s.changes.Proceed(ctx)
	if failed, ok := errors.AsType[*FailedTrial](err); ok {
		s.setback = s.computer.failures.remember(old, failed.Image, failed.Cause)
		return nil
	}
	return err
}

func (s *Startup) finish(ctx context.Context) []string {
	notes, upgraded := s.changes.Finish(ctx)
	if s.setback == nil && s.tried != nil && !upgraded { // another server may have given the verdict on the trial
		image, _ := s.computer.backend.Image(ctx)
		s.setback = s.computer.failures.recall(*s.tried, image)
	}
	if s.setback == nil || upgraded {
		return notes
	}
	retry := "The next start after a stop tries again."
	if _, remembered := errors.AsType[*failure](s.setback); remembered {
		retry = "To try again, the user runs " + retryAdvice + "."
	}
	return append(notes, "The computer could not be upgraded, so it runs its old image. "+retry+" The cause: "+s.setback.Error())
}
