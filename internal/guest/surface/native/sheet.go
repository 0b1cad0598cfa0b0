package native

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"computer-mcp/internal/guest/surface"
)

// sheetHome is where a window shows its sheets. It outlasts their objects, which go when another sheet is shown.
type sheetHome struct {
	holder object // of the panes and their scroll bars
	drift  *drift
	// fields are the window's fields of one line. One of them gives the cursor's address, which the table does not.
	fields []object
}

// sheet is a spreadsheet as it is shown at one time. Its boxes are as the application gives them, with no drift.
type sheet struct {
	sheetHome
	name         string
	panes        []pane // several if it is split or frozen; the last is the one at the bottom right
	across, down *node  // the scroll bars, if it has them
	editor       *node  // of the cell that is being edited
	shapes       []*node
	objects      sync.Map // of the cells that have been asked for, by place
}

type pane struct {
	*node                 // the table
	cells image.Rectangle // in view
}

// inParallel is how many cells are asked for at a time.
const inParallel = 32

func eachOf[T, R any](all []T, ask func(T) R) []R {
	return iter.Mapper[T, R]{MaxGoroutines: inParallel}.Map(all, func(one *T) R { return ask(*one) })
}

// sheetIn returns the sheet that a window shows, or nil.
func sheetIn(ctx context.Context, trees []*node) *sheet {
	if len(trees) == 0 {
		return nil
	}
	var home sheetHome
	trees[0].walk(func(n *node) bool {
		if n.isSheet && n.parent != nil && n.parent.parent != nil {
			home.holder, home.drift = n.parent.parent.object, n.drift
		} else if n.states.isLine() {
			home.fields = append(home.fields, n.object)
		}
		return true
	})
	if home.holder.bus == nil {
		return nil
	}
	return home.read(ctx)
}

// read returns the sheet that is shown now, or nil.
func (h sheetHome) read(ctx context.Context) *sheet {
	// Frozen rows do not say that they show.
	tree := (&walker{unshown: true}).read(ctx, h.holder, nil)
	if tree == nil {
		return nil
	}
	s := &sheet{sheetHome: h}
	tree.walk(func(n *node) bool {
		switch {
		case n.isSheet && !n.box.Empty():
			s.addPane(ctx, n)
		case n.role == "scroll bar" && n.states&showing != 0 && n.states&vertical != 0:
			s.down = n
		case n.role == "scroll bar" && n.states&showing != 0:
			s.across = n
		}
		return true
	})
	if len(s.panes) == 0 {
		return nil
	}
	slices.SortFunc(s.panes, func(a, b pane) int { return a.box.Min.X + a.box.Min.Y - b.box.Min.X - b.box.Min.Y })
	return s
}

func (s *sheet) addPane(ctx context.Context, table *node) {
	first, ok := table.placeAt(ctx, table.box.Min.Add(image.Pt(1, 1)))
	last, alsoOK := table.placeAt(ctx, table.box.Max.Sub(image.Pt(2, 2)))
	if !ok || !alsoOK {
		return
	}
	s.name, s.panes = table.name, append(s.panes, pane{table, rangeOf(first).Union(rangeOf(last))})
	for _, n := range table.parent.children {
		if n == table {
			continue
		}
		n.name = n.object.name(ctx)
		_, namesCell := parseAddress(n.name[strings.LastIndexByte(n.name, ' ')+1:])
		switch {
		case namesCell && slices.ContainsFunc(n.children, func(line *node) bool { return line.states&focused != 0 }):
			s.editor = n
		case n.states&selectable != 0: // unlike a comment, which is said to show long after it has
			s.shapes = append(s.shapes, n)
		}
	}
}

// placeAt returns that of a table's cell at a point.
func (o object) placeAt(ctx context.Context, at image.Point) (image.Point, bool) {
	cell, ok := o.related(ctx, "Component.GetAccessibleAtPoint", int32(at.X), int32(at.Y), onScreen)
	if !ok {
		return image.Point{}, false
	}
	// A note or a validity rule adds words after the address.
	address, _, _ := strings.Cut(cell.name(ctx), " ")
	return parseAddress(address)
}

func (s *sheet) main() pane { return s.panes[len(s.panes)-1] }

// paneOf returns the pane that shows a cell or, failing that, the main one.
func (s *sheet) paneOf(at image.Point) (_ pane, shows bool) {
	if i := slices.IndexFunc(s.panes, func(p pane) bool { return at.In(p.cells) }); i >= 0 {
		return s.panes[i], true
	}
	return s.main(), false
}

// cell returns a cell's object, which lasts for a few seconds.
func (s *sheet) cell(ctx context.Context, at image.Point) (object, bool) {
	if known, ok := s.objects.Load(at); ok {
		return known.(object), true
	}
	p, _ := s.paneOf(at)
	cell, ok := p.related(ctx, "Table.GetAccessibleAt", int32(at.Y), int32(at.X))
	if ok {
		s.objects.Store(at, cell)
	}
	return cell, ok
}

func (s *sheet) states(ctx context.Context, at image.Point) states {
	cell, ok := s.cell(ctx, at)
	if !ok {
		return defunct
	}
	state, _ := cell.states(ctx)
	return state
}

// shown returns what a cell shows. LibreOffice gives no text for a formula's error.
func (s *sheet) shown(ctx context.Context, at image.Point) string {
	cell, ok := s.cell(ctx, at)
	if !ok {
		return ""
	}
	text := cell.wholeText(ctx)
	if text == "" && formulaIn(cell.attributes(ctx)) != "" {
		return surface.NoResult
	}
	return text
}

// filled returns those of the cells that show something. It looks for errors only among and beside the others.
func (s *sheet) filled(ctx context.Context, places []image.Point) grid {
	found := grid{}
	for i, text := range eachOf(places, func(at image.Point) string {
		if cell, ok := s.cell(ctx, at); ok {
			return cell.wholeText(ctx)
		}
		return ""
	}) {
		if text != "" {
			found[places[i]] = text
		}
	}
	near := found.bounds().Inset(-1)
	gaps := slices.DeleteFunc(slices.Clone(places), func(at image.Point) bool { return found[at] != "" || !at.In(near) })
	for i, text := range eachOf(gaps, func(at image.Point) string { return s.shown(ctx, at) }) {
		if text != "" {
			found[gaps[i]] = text
		}
	}
	return found
}

// inView returns the places in view. Where rows are hidden, it leaves out those that take no room.
func (s *sheet) inView(ctx context.Context) (places []image.Point) {
	const lowestRow = 8 // pixels
	for _, p := range s.panes {
		if p.cells.Dy() <= p.box.Dy()/lowestRow {
			places = append(places, placesIn(p.cells)...)
			continue
		}
		var heights []int
		for y := p.box.Min.Y + 1; y < p.box.Max.Y; y += lowestRow / 2 {
			heights = append(heights, y)
		}
		for _, row := range slices.Compact(eachOf(heights, func(y int) int {
			at, _ := p.placeAt(ctx, image.Pt(p.box.Min.X+1, y))
			return at.Y
		})) {
			places = append(places, placesIn(image.Rect(p.cells.Min.X, row, p.cells.Max.X, row+1))...)
		}
	}
	return places[:min(len(places), surveyed)]
}

// cursor returns the place of the cell that keys go to.
func (s *sheet) cursor(ctx context.Context) (image.Point, bool) {
	var named []image.Point
	for _, text := range eachOf(s.fields, func(field object) string { return field.text(ctx, valueLength, false) }) {
		for corner := range strings.SplitSeq(text, ":") {
			if at, ok := parseAddress(corner); ok {
				named = append(named, at)
			}
		}
	}
	among := func(places []image.Point) (image.Point, bool) {
		i := slices.IndexFunc(eachOf(places, func(at image.Point) states { return s.states(ctx, at) }), func(state states) bool { return state&focused != 0 })
		if i < 0 {
			return image.Point{}, false
		}
		return places[i], true
	}
	if at, ok := among(named); ok {
		return at, true
	}
	return among(s.inView(ctx))
}

// used returns a range beyond which no cell holds anything. The scroll bars reach that far, or else to the end of the view.
func (s *sheet) used(ctx context.Context) image.Rectangle {
	view := s.main().cells
	reach := func(bar *node, first, end int) int {
		if bar == nil {
			return end + surveyedColumns
		}
		return max(end, first+int(bar.number(ctx, "MaximumValue")-bar.number(ctx, "CurrentValue")))
	}
	return image.Rect(0, 0, reach(s.across, view.Min.X, view.Max.X), reach(s.down, view.Min.Y, view.Max.Y))
}

// survey reads the used range. Of one that is too long for that, it reads from the view on.
func (s *sheet) survey(ctx context.Context) (found grid, unread []image.Rectangle) {
	const short = 250 // rows
	used, from := s.used(ctx), 0
	if top := s.main().cells.Min.Y; used.Dy() > short && top > sampledRows {
		from = top
	}
	return survey(used, from, func(r image.Rectangle) (grid, bool) { return s.filled(ctx, placesIn(r)), ctx.Err() == nil })
}

// text returns the used range as Markdown.
func (s *sheet) text(ctx context.Context) []string {
	found, unread := s.survey(ctx)
	lines := []string{s.name + ":"}
	if len(unread) > 0 {
		var names []string
		for _, r := range unread {
			names = append(names, rangeName(r))
		}
		lines = append(lines, fmt.Sprintf("(Not read: %s. Move to a cell there and read again, or save the file and use shell.)", strings.Join(names, ", ")))
	}
	if len(found) == 0 {
		return append(lines, "(no cell holds anything)")
	}
	return append(lines, found.markdown()...)
}

// list returns the filled cells in view and the one with the cursor, or for a search the rows that match.
// A cell that the query names by its address is given in any case. Partial is whether filled cells may be left out.
func (s *sheet) list(ctx context.Context, q surface.Query) (cells []surface.Element, partial bool) {
	wanted, named := parseAddress(q.Name + q.Find)
	var found grid
	if q.Find != "" && !named {
		var unread []image.Rectangle
		found, unread = s.survey(ctx)
		partial = len(unread) > 0
	} else {
		found = s.filled(ctx, s.inView(ctx))
		partial = q.Find == "" && s.goesOn(ctx, found)
	}
	cursor, hasCursor := s.cursor(ctx)
	if hasCursor && q.Find == "" {
		found[cursor] = s.shown(ctx, cursor)
	}
	if named && s.states(ctx, wanted)&defunct == 0 {
		found[wanted] = s.shown(ctx, wanted)
	}
	rows := found.rows()
	places := slices.DeleteFunc(found.places(), func(at image.Point) bool {
		return !q.Matches(rows[at.Y]) && (!named || at != wanted)
	})
	if len(places) > surface.MaxListed && !named {
		places, partial = places[:surface.MaxListed], true
	}
	offset := s.drift.offset(ctx)
	cells = eachOf(places, func(at image.Point) surface.Element {
		e := s.describe(ctx, at, found[at], offset)
		e.Row = surface.Tidy(rows[at.Y])
		if hasCursor && at == cursor {
			s.markCursor(ctx, &e)
		}
		return e
	})
	return slices.DeleteFunc(cells, func(e surface.Element) bool {
		return !e.InView && !q.Wide() && !e.States.Has(surface.Focused)
	}), partial
}

// goesOn reports whether there may be more than the filled cells in view.
func (s *sheet) goesOn(ctx context.Context, found grid) bool {
	const slack = 2 // by which the bars reach beyond the view in any case
	view, used, filled := s.main().cells, s.used(ctx).Max, found.bounds().Max
	scrolled := view.Min != image.Point{} && (len(s.panes) == 1 || !view.Inset(-1).Overlaps(s.panes[0].cells))
	return scrolled || used.X > view.Max.X+slack || used.Y > view.Max.Y+slack || filled.X >= view.Max.X || filled.Y >= view.Max.Y
}

// element returns what names a cell.
func (s *sheet) element(at image.Point) surface.Element {
	return surface.Element{
		Node: &cell{home: s.sheetHome, sheet: s.name, at: at}, Role: surface.Cell, Name: addressOf(at),
		Item: surface.Item{Document: s.holder.key(), Place: s.name, Named: true},
	}
}

func (s *sheet) describe(ctx context.Context, at image.Point, shown string, offset image.Point) surface.Element {
	e := s.element(at)
	e.Value = surface.Tidy(shown)
	object, ok := s.cell(ctx, at)
	if p, shows := s.paneOf(at); ok && shows {
		box := object.extents(ctx).Intersect(p.box)
		e.At, e.InView = surface.Middle(box).Add(offset), !box.Empty()
	}
	if ok && shown != "" {
		e.Hint = formulaIn(object.attributes(ctx))
	}
	return e
}

func (s *sheet) markCursor(ctx context.Context, e *surface.Element) {
	e.States = surface.Focused
	if draft := s.draft(ctx); draft != nil {
		e.Value, e.Hint = surface.Tidy(draft.Text()), "being edited"
	}
}

// draft returns the text of the cell that is being edited, or nil.
func (s *sheet) draft(ctx context.Context) *surface.Content {
	if s.editor == nil {
		return nil
	}
	var draft surface.Content
	for i, paragraph := range s.editor.children {
		line, _ := editor{object: paragraph.object}.Read(ctx)
		if i > 0 {
			line.Before = draft.Text() + "\n" + line.Before
		}
		draft = line
	}
	return &draft
}

var formulaEscapes = strings.NewReplacer(`\\`, `\`, `\,`, `,`, `\=`, `=`)

// formulaIn returns a cell's formula. LibreOffice cuts it off at its first colon or semicolon, and leaves a backslash there.
func formulaIn(attributes map[string]string) string {
	formula, ok := attributes["Formula"]
	if !ok {
		return ""
	}
	if start, cut := strings.CutSuffix(formula, `\`); cut {
		formula = start + "…"
	}
	return "=" + formulaEscapes.Replace(formula)
}

// Cursor makes the home a surface.Sheet.
func (h sheetHome) Cursor(ctx context.Context) (e surface.Element, err error) {
	err = within(ctx, func(ctx context.Context) error {
		s := h.read(ctx)
		if s == nil || !slices.ContainsFunc(s.panes, func(p pane) bool { return p.states&focused != 0 }) {
			return surface.ErrGone
		}
		at, ok := s.cursor(ctx)
		if !ok {
			return surface.ErrGone
		}
		e = s.element(at)
		return nil
	})
	return e, err
}
