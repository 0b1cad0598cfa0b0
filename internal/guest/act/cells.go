package act

import (
	"context"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

// cellPatience is the wait for a spreadsheet to show keys in a cell, or to take what has been typed there.
const cellPatience = time.Second

var (
	errLocked    = errors.New("is protected or read-only, so nothing was typed there")
	errUnentered = errors.New("did not take its text, so no more was typed; a dialog may be open, or the file read-only")
	errNoCursor  = errors.New("the sheet does not have the keyboard, so no more was typed; computer_read shows what has")
)

func isSheetCell(k *surface.Known) bool {
	if k == nil {
		return false
	}
	_, ok := k.Node.(surface.SheetCell)
	return ok
}

// cellEntry is the typing of one cell.
type cellEntry struct {
	*typist
	cell surface.Known
	node surface.SheetCell
	now  surface.CellContent
}

// fillSheet types the rest of the text cell by cell, and reads each back.
func (w *typist) fillSheet(ctx context.Context, empty bool) error {
	w.batch.checks = nil // such as that a cell is selected, which typing may end
	window, named := w.batch.display.Active().ID, isSheetCell(w.element)
	for first := true; first || len(w.text) > 0; first = false {
		e, err := w.atCursor(ctx, window)
		switch {
		case err != nil:
			return err
		case first && named && e.node.Key() != w.element.Node.Key():
			return &ElementError{Element: *w.element, Cause: ErrNotFocused}
		}
		if err := e.fill(ctx, first && empty, first && named, named); err != nil {
			return elementError(ctx, e.cell, err)
		}
	}
	return nil
}

func (w *typist) atCursor(ctx context.Context, window uint32) (*cellEntry, error) {
	if w.field.Sheet == nil || w.batch.display.Active().ID != window {
		return nil, errNoCursor
	}
	cursor, err := w.field.Sheet.Cursor(ctx)
	if errors.Is(err, surface.ErrGone) {
		return nil, errNoCursor
	}
	if err != nil {
		return nil, err
	}
	cell := w.batch.actor.Refs.Name(surface.Listing{Elements: []surface.Element{cursor}}, window, false)[0]
	e := &cellEntry{typist: w, cell: cell, node: cursor.Node.(surface.SheetCell)}
	e.now, err = e.node.Content(ctx)
	return e, err
}

// fill types the cell's part of the text, and the key that leads on. Replace is whether a draft that is there
// must go, and finish whether the last cell is entered even with no such key.
func (e *cellEntry) fill(ctx context.Context, empty, replace, finish bool) error {
	count := 0
	for count < len(e.text) && !isSeparator(e.text[count]) {
		count++
	}
	if err := e.makeRoom(ctx, count, empty, replace); err != nil {
		return err
	}
	meant, err := e.draft(ctx, count)
	if err != nil || len(e.text) == 0 && !finish && e.now.Draft != nil {
		return err
	}
	drafted := e.now.Draft != nil
	if err := e.moveOn(ctx); err != nil || !drafted && !empty {
		return err
	}
	if e.await(ctx, func() bool { return e.now.Draft == nil && entered(meant, e.now) }) {
		return nil
	}
	if e.now.Draft != nil {
		return errUnentered
	}
	e.batch.note(Note{Kind: Holds, Element: &e.cell, Value: e.now.Shown, Exposure: Shown})
	return e.batch.pause(ctx) // a dialog may be on its way
}

// makeRoom takes out of the cell what is not to stay. Characters replace its content by themselves.
func (e *cellEntry) makeRoom(ctx context.Context, count int, empty, replace bool) error {
	if e.now.Locked && (count > 0 || empty) {
		return errLocked
	}
	if e.now.Draft != nil && (empty || replace && count > 0) {
		if err := e.batch.press(ctx, "escape"); err != nil {
			return err
		}
		e.now.Draft = nil
	}
	if empty && count == 0 {
		return e.batch.press(ctx, "delete")
	}
	return nil
}

// draft types characters into the cell, takes back what the application offers to complete them with, and
// returns all that the cell is now meant to hold.
func (e *cellEntry) draft(ctx context.Context, count int) (meant string, err error) {
	words, keys := e.take(count)
	meant = words
	if before := e.now.Draft; before != nil {
		meant = before.Before + words + before.After
	}
	if count == 0 {
		return meant, nil
	}
	if err := e.batch.devices.Type(ctx, keys); err != nil {
		return "", err
	}
	if err := e.batch.react(ctx); err != nil {
		return "", err
	}
	shows := func() bool { return e.now.Draft != nil && strings.Contains(e.now.Draft.Text(), words) }
	if !e.await(ctx, shows) && e.now.Draft == nil {
		return "", errUnentered
	}
	if e.now.Draft.Selected != "" {
		if err := e.batch.press(ctx, "delete"); err != nil {
			return "", err
		}
	}
	if held := e.now.Draft.Before + e.now.Draft.After; !shows() && len(e.text) == 0 && !isSheetCell(e.element) {
		e.batch.note(Note{Kind: Holds, Element: &e.cell, Value: held, Exposure: Shown})
	}
	return meant, nil
}

// moveOn presses the text's next tab or Enter. With none left, it enters the draft and keeps the cursor on the cell.
func (e *cellEntry) moveOn(ctx context.Context) (err error) {
	switch {
	case len(e.text) > 0:
		_, keys := e.extend(1)
		err = e.batch.devices.Type(ctx, keys)
	case e.now.Draft != nil:
		err = e.batch.press(ctx, "tab", "shift+tab")
	}
	if err != nil {
		return err
	}
	return e.batch.react(ctx)
}

// await reads the cell until the condition holds.
func (e *cellEntry) await(ctx context.Context, condition func() bool) bool {
	return wait.Until(ctx, cellPatience, func() bool {
		now, err := e.node.Content(ctx)
		if err == nil {
			e.now = now
		}
		return err == nil && condition()
	})
}

var (
	plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	leadingZero = regexp.MustCompile(`^0\d+$`)
)

// entered reports whether a cell holds what was typed. A number may show in the cell's format, and a formula shows its result.
func entered(typed string, now surface.CellContent) bool {
	typed, shown := surface.Tidy(typed), surface.Tidy(now.Shown)
	switch {
	case now.Formula:
		return strings.IndexAny(typed, "=+-") == 0 && shown != surface.NoResult
	case shown == typed || "'"+shown == typed:
		return true
	case strings.HasPrefix(typed, "="), leadingZero.MatchString(typed):
		return false
	case plainNumber.MatchString(typed):
		number, _ := strconv.ParseFloat(typed, 64)
		near := func(value float64) bool { return math.Abs(value-number) <= 1e-14*math.Abs(number) }
		return shown != "" && (near(now.Number) || strings.HasSuffix(shown, "%") && near(100*now.Number))
	}
	// A date, a time or a sum of money.
	return now.Number != 0 && strings.ContainsFunc(typed, unicode.IsDigit) || shown == strings.ToUpper(typed) && (shown == "TRUE" || shown == "FALSE")
}
