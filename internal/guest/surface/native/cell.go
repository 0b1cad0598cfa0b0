package native

import (
	"cmp"
	"context"
	"errors"
	"image"
	"strings"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

var errEditing = errors.New("cannot be selected while another cell is being edited; key enter finishes that, and key escape drops it")

// cell is a sheet's cell. It is known by its address, since the application makes its object anew on demand.
type cell struct {
	home  sheetHome
	sheet string
	at    image.Point
}

func (c *cell) Key() string { return c.home.holder.key() + "/" + c.sheet + "/" + addressOf(c.at) }

func (*cell) Rivals(context.Context) ([]surface.Element, error)   { return nil, nil }
func (*cell) Set(context.Context, float64) (bool, error)          { return false, nil }
func (*cell) DropDown(context.Context) (*surface.DropDown, error) { return nil, nil }

// with runs calls on the cell's sheet, if that is the one that is shown.
func (c *cell) with(ctx context.Context, calls func(context.Context, *sheet) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, walkLimit, surface.ErrApplicationHung)
	defer cancel()
	var err error = surface.ErrGone
	switch s := c.home.read(ctx); {
	case s != nil && s.name == c.sheet:
		err = calls(ctx, s)
	case s != nil:
		err = errors.New("is in " + c.sheet + ", which is not the one shown; click its tab first")
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (c *cell) State(ctx context.Context) (state surface.State, err error) {
	err = c.with(ctx, func(ctx context.Context, s *sheet) error {
		now := s.states(ctx, c.at)
		state = surface.State{Selectable: true, Value: s.shown(ctx, c.at)}
		if now&focused != 0 {
			state.States |= surface.Focused
		}
		if now&(focused|selected) != 0 {
			state.States |= surface.Selected
		}
		return nil
	})
	return state, err
}

func (c *cell) Content(ctx context.Context) (content surface.CellContent, err error) {
	err = c.with(ctx, func(ctx context.Context, s *sheet) error {
		o, ok := s.cell(ctx, c.at)
		if !ok {
			return surface.ErrGone
		}
		state, _ := o.states(ctx)
		content = surface.CellContent{
			Shown: s.shown(ctx, c.at), Number: o.number(ctx, "CurrentValue"), Formula: formulaIn(o.attributes(ctx)) != "",
			Locked: state&editable == 0 && s.editor == nil,
		}
		if state&focused != 0 {
			content.Draft = s.draft(ctx)
		}
		return nil
	})
	return content, err
}

// Aim scrolls by the bars, which leaves the selection as it is.
func (c *cell) Aim(ctx context.Context, pointer surface.Pointer) error {
	const pace, limit = 15 * time.Millisecond, 5 * time.Second
	var last image.Rectangle
	stuck := 0
	for deadline := time.Now().Add(limit); stuck < 10 && time.Now().Before(deadline); {
		arrived := false
		err := c.with(ctx, func(ctx context.Context, s *sheet) error {
			if p, shows := s.paneOf(c.at); shows && (stuck > 0 || !c.atEdge(s)) {
				arrived = true
				return c.point(ctx, s, p, pointer)
			}
			if stuck++; s.main().cells != last {
				last, stuck = s.main().cells, 0
			}
			s.scrollTo(ctx, c.at)
			return nil
		})
		if arrived || err != nil {
			return err
		}
		if err := wait.For(ctx, pace); err != nil {
			return err
		}
	}
	return errors.New("could not be scrolled to; type its address and a newline into the box that shows the cursor's")
}

// atEdge reports whether the cell is in the last row or column in view, of which only a sliver may show.
func (c *cell) atEdge(s *sheet) bool {
	end := s.main().cells.Max
	return c.at.X == end.X-1 || c.at.Y == end.Y-1
}

func (s *sheet) scrollTo(ctx context.Context, at image.Point) {
	view, first := s.main().cells, s.panes[0].cells
	scroll := func(bar *node, goal, from, to int, frozen bool) {
		if bar != nil && !frozen && (goal < from || goal >= to-1) {
			value := bar.number(ctx, "CurrentValue") + float64(goal-from-(to-from)/3)
			_ = bar.setNumber(ctx, max(0, value)) // the next look shows if it did not work
		}
	}
	scroll(s.across, at.X, view.Min.X, view.Max.X, at.X >= first.Min.X && at.X < first.Max.X && first.Min.X != view.Min.X)
	scroll(s.down, at.Y, view.Min.Y, view.Max.Y, at.Y >= first.Min.Y && at.Y < first.Max.Y && first.Min.Y != view.Min.Y)
}

// point takes the pointer to the cell's left part, clear of a filter's button, if a click there would select it.
func (c *cell) point(ctx context.Context, s *sheet, p pane, pointer surface.Pointer) error {
	o, ok := s.cell(ctx, c.at)
	if !ok {
		return surface.ErrGone
	}
	offset := s.drift.offset(ctx)
	box := o.extents(ctx).Intersect(p.box).Intersect(pointer.Area().Sub(offset))
	if box.Dx() < 2 || box.Dy() < 2 {
		return surface.ErrHidden
	}
	at := image.Pt(box.Min.X+box.Dx()/3, surface.Middle(box).Y)
	if there, ok := p.placeAt(ctx, at); !ok {
		return surface.ErrUnrevealed
	} else if there != c.at {
		return errors.New("is merged into " + addressOf(there) + "; use that cell")
	}
	for _, shape := range s.shapes {
		if at.In(shape.extents(ctx)) {
			return &surface.Cover{Kind: surface.ByElement, Tag: shape.role, Text: shape.name}
		}
	}
	// A click would go into the draft, or add the cell's address to its formula.
	if draft := s.draft(ctx); draft != nil && s.states(ctx, c.at)&focused == 0 {
		if at.In(s.editor.extents(ctx)) || strings.HasPrefix(draft.Text(), "=") {
			return errEditing
		}
	}
	if pointer.PopupAt(at.Add(offset)) {
		return surface.ErrUnderMenu
	}
	return pointer.Move(ctx, at.Add(offset))
}
