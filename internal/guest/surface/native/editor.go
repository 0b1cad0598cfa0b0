package native

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"computer-mcp/internal/guest/surface"
)

const (
	mostRead   = 100_000 // characters
	nearCursor = 4000
)

// editor is the surface.Editor of an object with text.
type editor struct {
	object
	password bool
}

// within runs calls that must not wait for long. Their failure means that the object is gone, unless time ran out.
func within(ctx context.Context, calls func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, walkLimit, surface.ErrApplicationHung)
	defer cancel()
	if err := calls(ctx); err != nil || ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), error(surface.ErrGone))
	}
	return nil
}

func (e editor) selection(ctx context.Context) (from, to int32) {
	var count int32
	if e.call(ctx, "Text.GetNSelections").Store(&count) == nil && count > 0 {
		_ = e.call(ctx, "Text.GetSelection", int32(0)).Store(&from, &to)
	}
	if from == to {
		from = property[int32](ctx, e.object, "Text", "CaretOffset")
		to = from
	}
	return max(0, min(from, to)), max(0, from, to)
}

func (e editor) Read(ctx context.Context) (content surface.Content, err error) {
	err = within(ctx, func(ctx context.Context) error {
		state, err := e.states(ctx)
		if state&defunct != 0 {
			return cmp.Or(err, error(surface.ErrGone))
		}
		from, to := e.selection(ctx)
		start, end := int32(0), property[int32](ctx, e.object, "Text", "CharacterCount")
		content = surface.Content{Password: e.password, Gone: state&showing == 0}
		if end > mostRead {
			start, end, content.Fidelity = max(0, from-nearCursor), from, surface.Partial
		}
		var text string
		if e.password {
			text = strings.Repeat("•", int(max(0, end-start)))
		} else if end > start {
			err = e.call(ctx, "Text.GetText", start, end).Store(&text)
		}
		runes := []rune(text)
		first, last := min(int(from-start), len(runes)), min(int(to-start), len(runes))
		content.Before, content.Selected, content.After = string(runes[:first]), string(runes[first:last]), string(runes[last:])
		return err
	})
	return content, err
}

func (e editor) Select(ctx context.Context, from, to int) error {
	return within(ctx, func(ctx context.Context) error {
		err := e.call(ctx, "Text.SetCaretOffset", int32(to)).Err
		if from == to {
			return err
		}
		return errors.Join(err, e.call(ctx, "Text.AddSelection", int32(from), int32(to)).Err)
	})
}

func (e editor) Put(ctx context.Context, text string) error {
	return within(ctx, func(ctx context.Context) error {
		from, to := e.selection(ctx)
		// GTK counts the length in bytes, and Qt takes no harm from one that is too great.
		return errors.Join(
			e.call(ctx, "EditableText.DeleteText", from, to).Err,
			e.call(ctx, "EditableText.InsertText", from, text, int32(len(text))).Err,
			e.call(ctx, "Text.SetCaretOffset", from+int32(len([]rune(text)))).Err,
		)
	})
}
