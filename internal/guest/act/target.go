package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	targetLimit = 3 * time.Second
	maxNearest  = 6
	// standIn is the ref with which an action is checked before its target is known.
	standIn = "\x00"
)

// NoTarget is a target that means no element, or several.
type NoTarget struct {
	Text    string
	Matches int
	// Unsure is whether there were too many elements to tell that a match is the only one.
	Unsure  bool
	Covered bool            // it would match, but for what lies over the element
	Nearest []surface.Known // the matches, if there are any
}

func (*NoTarget) Error() string { return "no one target" }

// fitting gives, for each kind that takes a target, the roles that a name alone may mean.
var fitting = map[string]func(surface.Role) bool{
	"click": isControl, "down": isControl, "up": isControl, "drag": isControl, "move": anyRole, "scroll": anyRole,
	"type": func(r surface.Role) bool { return r.IsField() || r == surface.Terminal || r == surface.Cell },
	"select": func(r surface.Role) bool {
		return r.IsField() || r == surface.Listbox || r == surface.Button || r == surface.Menu || r == surface.Clickable
	},
}

func anyRole(surface.Role) bool { return true }

func isControl(r surface.Role) bool { return r != surface.Heading && !r.IsDialog() }

// find is Refs.Find, but for the stand-in.
func (p planner) find(ref string) (surface.Known, error) {
	if ref == standIn {
		return surface.Known{}, nil
	}
	return p.refs.Find(ref)
}

// lookUp finds the ref of one of an action's elements.
type lookUp func(context.Context, *batch) (string, error)

// planTargets checks an action now, and plans it again once its turn has come and its elements are known.
func (p planner) planTargets(a api.Action, planKind func(planner, api.Action) (step, error)) (step, error) {
	fits, takesTarget := fitting[a.Kind]
	if !takesTarget {
		return step{}, errors.New("takes no target; click the element in an action before it, or give wait_for a text")
	}
	if a.ToTarget != "" && a.Kind != "drag" {
		return step{}, errors.New("takes no to_target, which is where a drag ends")
	}
	from, fromErr := planLookUp("target", a.Target, &a.Ref, fits)
	to, toErr := planLookUp("to_target", a.ToTarget, &a.ToRef, anyRole)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return step{}, err
	}
	s, err := planKind(p, a)
	s.resolve = func(ctx context.Context, b *batch) (_ step, err error) {
		if a.Ref, err = from(ctx, b); err != nil {
			return step{}, err
		}
		if a.ToRef, err = to(ctx, b); err != nil {
			return step{}, err
		}
		return planKind(p, a)
	}
	return s, err
}

// runOnTarget looks again if the element that was found went, or was covered, before the pointer reached it.
func (b *batch) runOnTarget(ctx context.Context, planned step) error {
	b.byName = true
	for deadline := time.Now().Add(targetLimit); ; {
		b.aimed = false
		s, err := planned.resolve(ctx, b)
		if err != nil {
			return err
		}
		err = b.carryOut(ctx, s)
		_, covered := errors.AsType[*surface.Cover](err)
		missed := !b.aimed && (covered || errors.Is(err, surface.ErrGone))
		if !missed || time.Now().After(deadline) || wait.For(ctx, lookPace) != nil {
			return err
		}
		*b.effect() = Effect{}
	}
}

// planLookUp puts the stand-in in place of the ref, if the field has a target.
func planLookUp(field, text string, ref *string, fits func(surface.Role) bool) (lookUp, error) {
	if given := *ref; text == "" {
		return func(context.Context, *batch) (string, error) { return given, nil }, nil
	} else if given != "" {
		return nil, fmt.Errorf("has both %s and a ref for the same element; give one", field)
	}
	target, err := surface.ParseTarget(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", field, err)
	}
	*ref = standIn
	return func(ctx context.Context, b *batch) (string, error) { return b.awaitTarget(ctx, text, target, fits) }, nil
}

// awaitTarget returns the ref of the one element that a target means, as soon as there is just one.
func (b *batch) awaitTarget(ctx context.Context, text string, target surface.Target, fits func(surface.Role) bool) (string, error) {
	for deadline := time.Now().Add(targetLimit); ; {
		began, front := time.Now(), b.surfaces.Front(ctx)
		found, err := b.listArrived(ctx, front, target.Query())
		b.outcome.Secrets = append(b.outcome.Secrets, lacking(found.Secrets, b.outcome.Secrets, func(s string) string { return s })...)
		matches := target.Among(found.Elements, fits)
		if err == nil && len(matches) == 1 && found.Omitted == 0 {
			found.Elements = matches
			return b.actor.Refs.Name(found, front.About().Window.ID, false)[0].Ref, nil
		}
		if time.Now().After(deadline) {
			if err != nil {
				return "", cmp.Or(context.Cause(ctx), err)
			}
			missing := &NoTarget{Text: text, Matches: len(matches), Unsure: found.Omitted > 0}
			if covered := target.Covered(found.Elements, fits); len(matches) == 0 && len(covered) > 0 {
				matches, missing.Covered = covered, true
			}
			missing.Nearest = b.nearest(ctx, front, target, matches)
			return "", missing
		}
		if err := wait.For(ctx, max(lookPace, time.Since(began))); err != nil {
			return "", err
		}
	}
}

func (b *batch) listArrived(ctx context.Context, front surface.Surface, q surface.Query) (surface.Listing, error) {
	if err := b.checkArrived(front.About()); err != nil {
		return surface.Listing{}, err
	}
	return front.List(ctx, q)
}

// nearest gives refs to the matches or, if there are none, to what is most like the target, plain text included.
func (b *batch) nearest(ctx context.Context, front surface.Surface, target surface.Target, matches []surface.Element) []surface.Known {
	if len(matches) == 0 {
		all, _ := front.List(ctx, surface.Query{All: true})
		texts, _ := front.List(ctx, surface.Query{Find: target.Name})
		texts.Elements = slices.DeleteFunc(texts.Elements, func(e surface.Element) bool { return e.Role != surface.PlainText })
		matches = target.Nearest(append(all.Elements, texts.Elements...), maxNearest)
	}
	return b.actor.Looker.Name(front, matches[:min(len(matches), maxNearest)])
}
