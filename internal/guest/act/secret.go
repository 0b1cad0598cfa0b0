package act

import (
	"context"
	"errors"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/settle"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

// Lender gives a secret for a field, or refuses in its own words.
type Lender func(context.Context, api.SecretField) (api.Secret, error)

// secretTyping is a checked type action that names a secret.
type secretTyping struct {
	lend    Lender
	element *surface.Known // to click first; nil to type at the focus
	where   surface.Placement
}

func (p planner) typeSecret(a api.Action) (step, error) {
	switch {
	case a.Kind != "type":
		return step{}, errors.New("takes no secret, which only type can enter")
	case a.Text != "":
		return step{}, errors.New("has both text and secret; give each an action of its own")
	case p.lend == nil:
		return step{}, errors.New("a script cannot type a secret; log in with computer_act first")
	}
	t := secretTyping{lend: p.lend, where: surface.AtCursor}
	if a.Ref != "" {
		element, err := p.find(a.Ref)
		if err != nil {
			return step{}, err
		}
		if takesNoText(element) {
			return step{}, &ElementError{Element: element, Cause: errNoTextField}
		}
		t.element, t.where = &element, surface.AtEnd
	}
	if a.Clear {
		t.where = surface.InsteadOf
	}
	return step{sends: true, fills: true, points: t.element != nil, grace: settle.TypingGrace, run: t.run}, nil
}

func (t secretTyping) run(ctx context.Context, b *batch) error {
	field, err := t.findField(ctx, b)
	if err != nil {
		return err
	}
	origin, err := field.Receiver.Origin(ctx)
	if overtaken(err) {
		return ErrSecretMoved
	}
	if err != nil {
		return err
	}
	// Or a forgotten Tab would send the password as the end of the user's name.
	if t.stays(field) > 0 && !field.Content.Password {
		return ErrSecretCrowded
	}
	secret, err := t.lend(ctx, api.SecretField{Origin: origin.Address, Untrusted: origin.Untrusted})
	if err != nil {
		return err
	}
	if t.stays(field) > 0 && (!secret.Code || field.Box) { // some sites take a code at the end of the password
		return ErrSecretCrowded
	}
	if isPartOfRow(field, secret) {
		return t.spread(ctx, b, field, origin, []rune(secret.Value))
	}
	if field.Limit > 0 && t.stays(field)+utf8.RuneCountInString(secret.Value) > field.Limit {
		return ErrSecretTooLong
	}
	return t.enter(ctx, b, field, origin, secret.Value)
}

func isPartOfRow(field surface.Field, secret api.Secret) bool {
	const longestPart = 7
	tooShort := field.Limit > 0 && field.Limit < len(secret.Value)
	if secret.Code {
		return field.Box || tooShort
	}
	return field.Box && tooShort && field.Limit <= longestPart
}

// stays is how many of the field's characters will stand beside the secret.
func (t secretTyping) stays(field surface.Field) int {
	switch t.where {
	case surface.InsteadOf:
		return 0
	case surface.AtCursor:
		return utf8.RuneCountInString(field.Content.Before + field.Content.After)
	default:
		return utf8.RuneCountInString(field.Content.Text())
	}
}

func (t secretTyping) findField(ctx context.Context, b *batch) (field surface.Field, err error) {
	if t.element != nil {
		if err := b.enterField(ctx, *t.element); err != nil {
			return field, err
		}
	}
	wait.Until(ctx, moveLimit, func() bool {
		field, err = b.focus(ctx)
		return field.Kind != surface.NoField
	})
	if err != nil {
		return field, err
	}
	if field.Receiver == nil || field.ReadOnly {
		return field, ErrNoSecretField
	}
	if t.element != nil { // or a page that has passed the keyboard on would get it in another field
		if state, err := b.stateOf(ctx, *t.element); err != nil || !state.States.Has(surface.Focused) {
			return field, ErrSecretMoved
		}
	}
	return field, nil
}

func (t secretTyping) enter(ctx context.Context, b *batch, field surface.Field, origin surface.Origin, text string) error {
	b.settler.BeforeInput()
	receipt, err := field.Receiver.Receive(ctx, origin, text, t.where)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return ErrSecretUnsure
	case receipt == surface.Unfocused:
		return ErrSecretMoved
	case receipt != surface.Taken:
		return ErrSecretAltered
	}
	b.expect(check{key: field.Key, look: func(ctx context.Context) (*Note, error) {
		if keeps, err := field.Receiver.Keeps(ctx); keeps || err != nil {
			return nil, nil //nolint:nilerr // it was there, and a page may go on as soon as it has a code
		}
		return &Note{Kind: DroppedSecret, Element: t.element}, nil
	}})
	return nil
}

// spread fills a row of boxes, and follows the keyboard only to another of the same origin.
func (t secretTyping) spread(ctx context.Context, b *batch, field surface.Field, origin surface.Origin, text []rune) error {
	where, inRow := t.where, field.Box
	for i, room := 0, field.Limit-t.stays(field); ; i++ {
		err := t.enter(ctx, b, field, origin, string(text[i]))
		if i > 0 && errors.Is(err, ErrSecretMoved) {
			return ErrSecretCut
		}
		if err != nil || i == len(text)-1 {
			return err
		}
		room--
		t.where = surface.AtEnd
		// A box with no limit has a room below zero. One that has room may pass the keyboard on all the same.
		next, _ := b.awaitOtherField(ctx, field.Key, room == 0)
		moved := next.Key != field.Key
		switch {
		case moved && (next.Receiver == nil || next.Box != inRow || !inRow && next.Limit != field.Limit):
			return ErrSecretCut
		case moved:
			field, t.where = next, where
			room = field.Limit - t.stays(field)
		case room == 0:
			return ErrSecretCut
		}
	}
}
