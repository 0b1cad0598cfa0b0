package act

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	// maxBlindLooks is how often in a row the focus is looked at and found unreadable before the rest is just typed.
	maxBlindLooks = 5
	maxLooks      = 200
	// boxPause is the wait for a small field with no limit to pass the keyboard on.
	boxPause = 120 * time.Millisecond
)

// typist sends one action's text field by field, follows the keyboard as it moves, and expects each field to hold its part.
type typist struct {
	batch   *batch
	element *surface.Known // the one that the action named, until the keyboard leaves it
	text    []rune         // that has yet to be sent
	keys    []input.Keysym

	field        surface.Field
	unread       error // why the field is not known
	cleared      bool
	toClear      bool // whichever field the first key brings up
	keeps        bool // the field has kept the keyboard where it might have passed it on
	looks, blind int
	told         []NoteKind
}

func isSeparator(r rune) bool { return r == '\t' || r == '\n' }

// look finds what has the keyboard. With patience, it waits a moment for that to be a field.
func (w *typist) look(ctx context.Context, patient bool) {
	w.looks++
	wait.Until(ctx, moveLimit, func() bool {
		w.field, w.unread = w.batch.focus(ctx)
		return !patient || w.field.Kind != surface.NoField
	})
	w.blind++
	if w.field.Editor != nil || w.field.Kind == surface.NoField {
		w.blind = 0
	}
	w.field.Private = w.field.Private || w.element != nil && w.element.Private
}

// tell notes a kind of thing once for the action.
func (w *typist) tell(n Note) {
	if !slices.Contains(w.told, n.Kind) {
		w.told = append(w.told, n.Kind)
		w.batch.note(n)
	}
}

func (w *typist) send(ctx context.Context) error {
	if len(w.text) == 0 && w.cleared && w.field.Editor != nil {
		w.expect(entry{before: w.field.Content, cleared: true})
	}
	for len(w.text) > 0 {
		if err := w.fill(ctx); err != nil {
			return err
		}
		if len(w.text) == 0 || !isSeparator(w.text[0]) {
			continue
		}
		if err := w.separate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// words returns how many characters are meant for the field. The keyboard may move on at a tab, or at a newline
// in a field of one line. A single last newline is a key in any field, since it may send what was typed.
func (w *typist) words() int {
	kind, last := w.field.Kind, len(w.text)-1
	whole := w.unread != nil || w.blind > maxBlindLooks || w.looks > maxLooks || kind == surface.CodeField || kind == surface.ManyLinesField && w.keeps
	end := slices.IndexFunc(w.text, func(r rune) bool { return !whole && (r == '\t' || r == '\n' && kind != surface.ManyLinesField) })
	switch {
	case end >= 0:
		return end
	case w.text[last] == '\n' && (w.field.Editor == nil || !slices.Contains(w.text[:last], '\n')):
		return last
	}
	return len(w.text)
}

// take removes characters from those to send, and notes where they go. That comes first, so that a private
// entry is known even if only some of it arrives.
func (w *typist) take(count int) (text string, keys []input.Keysym) {
	text, keys = string(w.text[:count]), w.keys[:count]
	w.text, w.keys = w.text[count:], w.keys[count:]
	effect := w.batch.effect()
	effect.Entered = append(effect.Entered, Entry{Text: text, Exposure: exposure(w.field)})
	return text, keys
}

// extend is take for more of the same entry.
func (w *typist) extend(count int) (text string, keys []input.Keysym) {
	text, keys = w.take(count)
	effect := w.batch.effect()
	if last := len(effect.Entered) - 1; last > 0 {
		effect.Entered[last-1].Text += text
		effect.Entered = effect.Entered[:last]
	}
	return text, keys
}

// fill types up to the next separator, or until the keyboard moves to another field.
func (w *typist) fill(ctx context.Context) error {
	count := w.words()
	switch {
	case w.field.Sheet != nil:
		return w.fillSheet(ctx, false)
	case count == 0:
		w.take(0)
		return nil
	case w.looks > maxLooks:
		w.field, w.unread = surface.Field{}, ErrTooManyFields
	case w.blind > maxBlindLooks && w.field.Kind != surface.TerminalField:
		w.field = surface.Field{} // the rest may go anywhere
	case w.field.Kind == surface.NoField:
		return w.fillNoField(ctx, count)
	case w.field.Editor != nil:
		return w.fillField(ctx, count)
	}
	if w.unread != nil {
		w.tell(Note{Kind: Unchecked, Cause: w.unread})
	} else if w.field.Kind == surface.ClosedField && !w.batch.pictured {
		w.tell(Note{Kind: Unchecked, Cause: surface.ErrUnreadable})
	}
	text, keys := w.take(count)
	if w.field.Kind == surface.TerminalField {
		return w.fillTerminal(ctx, text, keys)
	}
	return w.batch.devices.Type(ctx, keys)
}

// fillNoField tries one key first, at which a grid opens its cell's editor and many pages go to their field.
func (w *typist) fillNoField(ctx context.Context, count int) error {
	first, keys := w.take(1)
	if err := w.batch.devices.Type(ctx, keys); err != nil {
		return err
	}
	if err := w.batch.react(ctx); err != nil {
		return err
	}
	w.look(ctx, false)
	if w.field.Editor == nil || !w.field.Content.Password && !strings.Contains(w.field.Content.Text(), first) {
		w.tell(Note{Kind: Fieldless})
	} else if w.toClear && utf8.RuneCountInString(w.field.Content.Text()) > 1 {
		if err := w.batch.press(ctx, "ctrl+a", "backspace"); err != nil {
			return err
		}
		if err := w.batch.devices.Type(ctx, keys); err != nil {
			return err
		}
		if err := w.prepare(ctx); err != nil {
			return err
		}
	}
	w.toClear = false
	if w.field.Kind != surface.NoField {
		return nil
	}
	_, keys = w.extend(count - 1)
	return w.batch.devices.Type(ctx, keys)
}

// fillTerminal finds out whether the terminal shows what is typed, as it does unless that is a password.
func (w *typist) fillTerminal(ctx context.Context, text string, keys []input.Keysym) error {
	b, echo := w.batch, w.field.Echo
	if echo == nil {
		b.actor.echoes.add(b.scene.front, text)
		return b.devices.Type(ctx, keys)
	}
	before := strings.Count(echo(ctx), text)
	if err := b.devices.Type(ctx, keys); err != nil {
		return err
	}
	b.settler.React(ctx)
	if strings.Count(echo(ctx), text) > before {
		b.effect().Entered[len(b.effect().Entered)-1].Exposure = Shown
	}
	b.actor.echoes.add(b.scene.front, text)
	return nil
}

func (w *typist) fillField(ctx context.Context, count int) error {
	field, words := w.field, string(w.text[:count])
	e := entry{before: field.Content, cleared: w.cleared, code: field.Kind == surface.CodeField}
	w.batch.forget(field.Key)
	if d, err := dateForms[field.Input].parse(words); field.Input != "" && err == nil {
		w.take(count)
		e.typed = d.listed
		w.expect(e)
		if err := w.batch.press(ctx, times(d.form.parts, "left")...); err != nil {
			return err
		}
		return d.enter(ctx, w.batch)
	}
	if blank := firstBlank(field.Content); blank >= 0 && blank < len([]rune(field.Content.Before)) {
		_ = field.Editor.Select(ctx, blank, blank) // the read-back shows if it did not work
	}
	if e.code && invitesMeddling(words) {
		e.typed, _ = w.take(count)
		w.expect(e)
		return field.Editor.Put(ctx, words)
	}
	w.take(0)
	for moved := false; count > 0 && !moved; {
		share, full := w.share(count)
		text, keys := w.extend(share)
		e.typed, count = e.typed+text, count-share
		if err := w.batch.devices.Type(ctx, keys); err != nil {
			return err
		}
		w.expectIn(field, e)
		moved = count > 0 && w.awaitMove(ctx, full)
	}
	if field.Kind == surface.ManyLinesField && invitesMeddling(e.typed) {
		return w.mend(ctx, field, e)
	}
	return context.Cause(ctx)
}

// share returns how many characters to type before the page may pass the keyboard on, and whether they fill the field.
func (w *typist) share(count int) (share int, full bool) {
	room := w.field.Limit - len([]rune(w.field.Content.Before+w.field.Content.After))
	switch {
	case w.keeps:
		return count, false
	case room > 0 && w.field.Kind != surface.ManyLinesField:
		return min(room, count), true
	case w.field.Box:
		return 1, false
	}
	return count, false
}

// awaitMove reports whether the keyboard goes to another field, which is then the typist's.
func (w *typist) awaitMove(ctx context.Context, full bool) bool {
	const longestPart = 6 // of a code or a date
	key, private := w.field.Key, w.field.Private
	w.field, w.unread = w.batch.awaitOtherField(ctx, key, full)
	moved := w.field.Key != key
	w.field.Private = w.field.Private || private // only the first box of a code may be marked
	w.keeps = !moved && (full || len(w.field.Content.Text()) >= longestPart)
	if moved {
		w.leave()
	}
	return moved
}

// awaitOtherField returns what has the keyboard once that is no longer the field with the key, or the time is up.
// A full field gets longer to pass it on.
func (b *batch) awaitOtherField(ctx context.Context, key string, full bool) (field surface.Field, err error) {
	limit := boxPause
	if full {
		limit = moveLimit
	}
	_ = b.react(ctx) // the caller asks the context
	wait.Until(ctx, limit, func() bool {
		field, err = b.focus(ctx)
		return field.Key != key
	})
	return field, err
}

func (w *typist) leave() { w.element, w.cleared, w.looks = nil, false, w.looks+1 }

// mend takes out the indents and closing brackets that an editor added to the text.
func (w *typist) mend(ctx context.Context, field surface.Field, e entry) error {
	if err := w.batch.react(ctx); err != nil {
		return err
	}
	now, err := field.Editor.Read(ctx)
	if from, to, meddled := e.meddled(now); err == nil && meddled && field.Editor.Select(ctx, from, to) == nil {
		_ = field.Editor.Put(ctx, e.typed) // the read-back shows if it did not work
	}
	return context.Cause(ctx)
}

// separate presses the tab or Enter that comes next. What has been typed is checked first, since the key may take it away.
func (w *typist) separate(ctx context.Context) error {
	b, enter, before := w.batch, w.text[0] == '\n', w.field
	afterWords := b.effect().Entered[len(b.effect().Entered)-1].Text != ""
	_, keys := w.extend(1)
	if len(b.checks) > 0 {
		if err := b.react(ctx); err != nil {
			return err
		}
		b.verify(ctx, enter)
	}
	if enter || before.Kind == surface.ManyLinesField || before.Kind == surface.CodeField {
		b.checks = nil
	}
	var err error
	if enter {
		err = b.submit(ctx, afterWords, func() error { return b.devices.Type(ctx, keys) })
	} else {
		err = b.devices.Type(ctx, keys)
	}
	switch {
	case err != nil || len(w.text) == 0:
		return err
	case enter && before.Kind != surface.TerminalField:
		err = b.pause(ctx)
	default:
		err = b.react(ctx)
	}
	w.leave()
	w.look(ctx, !isSeparator(w.text[0]) && enter)
	w.keeps = w.field.Kind == surface.ManyLinesField && w.field.Key == before.Key
	return err
}

func exposure(field surface.Field) Exposure {
	switch {
	case field.Private:
		return Private
	case field.Kind == surface.OneLineField, field.Kind == surface.ManyLinesField:
		return Shown
	}
	return Unshown
}
