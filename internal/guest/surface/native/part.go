package native

import (
	"context"
	"image"
)

// part is the place to click on an object, where that is not its middle.
type part interface {
	box(context.Context, object) image.Rectangle
}

// markSize is the room that a tick box or a drop-down's arrow surely takes, from the edge of its control.
const markSize = 20

// tickPart is the box before an item's text.
type tickPart struct{}

func (tickPart) box(ctx context.Context, o object) image.Rectangle {
	box := o.extents(ctx)
	box.Max.X = min(box.Max.X, box.Min.X+markSize)
	return box
}

// cornerPart is the mark before the title of a group.
type cornerPart struct{}

func (cornerPart) box(ctx context.Context, o object) image.Rectangle {
	box := o.extents(ctx)
	return box.Intersect(image.Rect(0, 0, markSize, markSize).Add(box.Min))
}

// squeezedPart is a tick box in the first column of a GTK tree. GTK takes the expander's room off it twice, which may leave none.
type squeezedPart struct{}

func (squeezedPart) box(ctx context.Context, o object) image.Rectangle {
	r := o.rectangle(ctx)
	if r.Width <= 0 && r.X > farAway {
		r.X, r.Width = r.X+r.Width-markSize, markSize
	}
	return r.box()
}

// arrowPart opens a drop-down that can also be typed into.
type arrowPart struct{}

func (arrowPart) box(ctx context.Context, o object) image.Rectangle {
	box := o.extents(ctx)
	box.Min.X = max(box.Min.X, box.Max.X-markSize)
	return box
}

// linkPart is a link in a GTK label, which has neither a name nor a box of its own.
type linkPart struct {
	label object
	index int
}

func (p *linkPart) span(ctx context.Context) (from, to int32) {
	link, _ := p.label.related(ctx, "Hypertext.GetLink", int32(p.index))
	return property[int32](ctx, link, "Hyperlink", "StartIndex"), property[int32](ctx, link, "Hyperlink", "EndIndex")
}

func (p *linkPart) words(ctx context.Context) (words string) {
	from, to := p.span(ctx)
	_ = p.label.call(ctx, "Text.GetText", from, to).Store(&words)
	return words
}

// box is that of its first character, since the rest may be on another line.
func (p *linkPart) box(ctx context.Context, _ object) image.Rectangle {
	from, _ := p.span(ctx)
	return p.label.characterBox(ctx, from)
}
