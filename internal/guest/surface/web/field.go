package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/surface"
)

var (
	fieldKinds = map[string]surface.FieldKind{
		"line": surface.OneLineField, "lines": surface.ManyLinesField, "code": surface.CodeField,
		"terminal": surface.TerminalField, "none": surface.NoField,
	}
	fidelities = map[string]surface.Fidelity{
		"unplaced": surface.Unplaced, "rendered": surface.Rendered, "partial": surface.Partial, "chosen": surface.Chosen,
	}
)

type contentAnswer struct {
	Before, Selected, After, Fidelity string
	Password, Gone                    bool
}

func (a *contentAnswer) content() surface.Content {
	return surface.Content{
		Before: a.Before, Selected: a.Selected, After: a.After, Fidelity: fidelities[a.Fidelity], Password: a.Password, Gone: a.Gone,
	}
}

type fieldAnswer struct {
	Kind, Autocomplete string
	ID, Limit          int
	Content            *contentAnswer
	Input              surface.InputType
	Box, ReadOnly      bool
	Plain              bool
}

func (a *fieldAnswer) field(in realm) surface.Field {
	field := surface.Field{Kind: fieldKinds[a.Kind], Private: isPrivate(a.Autocomplete)}
	if a.Content != nil {
		field.Editor, field.Key = editor{realm: in, number: a.ID}, fmt.Sprint(in.frame.Key(), "/", in.id, "/", a.ID)
		field.Content, field.Input, field.Limit, field.Box = a.Content.content(), a.Input, a.Limit, a.Box
		field.ReadOnly = a.ReadOnly
	}
	if a.Plain {
		field.Receiver = editor{realm: in, number: a.ID}
	}
	return field
}

// Focus takes a page that cannot run, or does not have the keyboard, to have left it to the browser's own controls.
func (s *tabSurface) Focus(ctx context.Context) (surface.Field, error) {
	top, err := s.tab.Frames()
	if err != nil {
		return surface.Field{}, asFault(err)
	}
	var answer *fieldAnswer
	in := realmOf(top)
	err = in.run(ctx, fieldScript, &answer, "describe")
	if errors.Is(err, browser.ErrBlocked) {
		return surface.Field{}, nil
	}
	if err == nil && answer == nil {
		answer, in = askFrames[fieldAnswer](ctx, top, fieldScript, "describe")
	}
	if answer == nil {
		return surface.Field{}, cmp.Or(context.Cause(ctx), asFault(err))
	}
	return answer.field(in), nil
}

// editor is a field that the script has numbered.
type editor struct {
	realm  realm
	number int
}

func askField[T any](ctx context.Context, e editor, function script, step string, args ...any) (*T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, surface.ErrPageHung)
	defer cancel()
	var answer *T
	err := e.realm.run(ctx, function, &answer, append([]any{step, e.number}, args...)...)
	if err == nil && answer == nil {
		err = surface.ErrGone
	}
	return answer, asObstacle(err)
}

func (e editor) Read(ctx context.Context) (surface.Content, error) {
	answer, err := askField[contentAnswer](ctx, e, fieldScript, "read")
	if err != nil {
		return surface.Content{}, err
	}
	return answer.content(), nil
}

func (e editor) Select(ctx context.Context, from, to int) error {
	_, err := askField[bool](ctx, e, fieldScript, "select", from, to)
	return err
}

func (e editor) Put(ctx context.Context, text string) error {
	_, err := askField[bool](ctx, e, fieldScript, "put", text)
	return err
}
