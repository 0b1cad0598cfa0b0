package web

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
)

const (
	leastOpacity = 0.06
	leastSide    = 3 // pixels of a text that must show, and be its height
	// strayBy is how far beside its parent a thing is put to hide it.
	strayBy = 1000
	far     = 1 << 28
)

// sight is what the ancestors of a node leave of it.
type sight struct {
	// reach is where it can be seen with any scrolling; placed is the same for an absolutely placed one, and
	// viewport for a fixed one.
	reach, placed, viewport image.Rectangle
	opacity                 float64
	stray, drawing          bool
	ground                  ground
}

// markLegible is the one test of what a person could see. It sets legible on each node of a page that is laid out,
// is not transparent, clipped away, tiny or beyond any scrolling, and differs in colour from what is behind it.
func markLegible(root *node) {
	page, order := painting{root: root}, 0
	var visit func(n *node, s sight)
	visit = func(n *node, s sight) {
		if n.tag == "#document" {
			s = s.intoDocument(n)
		} else if n.styles != nil && n.tag != "#text" {
			s = s.onto(n)
		}
		n.order, n.clipped = order, !s.reaches(n)
		order++
		n.legible = n.shown && !n.clipped && s.opacity >= leastOpacity && (n.tag != "#text" || s.drawing || page.standsOut(n, s))
		if n.styles != nil && n.tag != "#text" {
			s = s.inside(n)
		}
		for _, child := range n.children {
			visit(child, s)
		}
	}
	visit(root, sight{opacity: 1})
}

func (s sight) intoDocument(n *node) sight {
	s.viewport, s.reach = n.clip, image.Rectangle{Min: n.corner, Max: image.Pt(far, far)}
	if frame := n.parent; frame != nil {
		s.viewport = frame.box
		if !frame.legible || min(frame.box.Dx(), frame.box.Dy()) < leastSide {
			s.opacity = 0
		}
	}
	s.placed, s.stray, s.drawing = s.reach, false, false
	return s
}

// onto applies what an element does to itself.
func (s sight) onto(n *node) sight {
	switch n.position {
	case "fixed":
		s.reach, s.stray = s.viewport, false
	case "absolute":
		s.reach = s.placed
	}
	if opacity := n.style(opacityStyle); opacity != "1" {
		var share float64
		_, _ = fmt.Sscan(opacity, &share)
		s.opacity *= share
	}
	if n.isClippedOut() {
		s.opacity = 0
	}
	s.stray = s.stray || n.strays()
	s.drawing = s.drawing || n.tag == "svg"
	s.ground = s.ground.under(n)
	return s
}

// inside applies what an element does to its contents.
func (s sight) inside(n *node) sight {
	across, down, _ := strings.Cut(n.overflow+" "+n.overflow, " ")
	down, _, _ = strings.Cut(down, " ")
	root := n.tag == "html" || n.tag == "body"
	switch shown := s.reach.Intersect(n.box); {
	case root:
		const scrollBar = 20
		if n.tag == "html" && s.viewport.Max.X-n.box.Max.X <= scrollBar {
			s.viewport.Max.X = min(s.viewport.Max.X, n.box.Max.X)
		}
		// A page that is kept from scrolling behind a dialog is still there to read.
		if scrolls(down) || n.get("dir") == "rtl" {
			s.reach.Min = image.Pt(-far, -far)
		} else if !scrolls(across) && across != "visible" {
			s.reach.Max.X = s.viewport.Max.X
		}
	case !n.clips():
	case scrolls(across) || scrolls(down):
		if min(shown.Dx(), shown.Dy()) >= leastSide {
			shown.Min.X, shown.Max.X = opened(across, shown.Min.X, shown.Max.X)
			shown.Min.Y, shown.Max.Y = opened(down, shown.Min.Y, shown.Max.Y)
		}
		s.reach = shown
	default:
		box := n.box
		box.Min.X, box.Max.X = opened(across, box.Min.X, box.Max.X)
		box.Min.Y, box.Max.Y = opened(down, box.Min.Y, box.Max.Y)
		s.reach = s.reach.Intersect(box)
	}
	if root || n.position != "static" {
		s.placed = s.reach
	}
	return s
}

func scrolls(overflow string) bool { return overflow == "auto" || overflow == "scroll" }

// opened returns the bounds of one axis, which has none unless its overflow is cut off.
func opened(overflow string, least, most int) (int, int) {
	if overflow == "hidden" || overflow == "clip" {
		return least, most
	}
	return -far, far
}

func (s sight) reaches(n *node) bool {
	if !n.shown || (s.stray || n.strays()) && !n.inView() {
		return false
	}
	shown := n.box.Intersect(s.reach)
	switch {
	case n.tag != "#text":
		return !shown.Empty() || n.box.Empty()
	case strings.TrimSpace(n.text) == "": // which has no box at the end of a line
		return true
	}
	return shown.Dy() >= leastSide && (n.line.Empty() || n.line.Dy() >= leastSide) && shown.Dx() >= min(leastSide, n.box.Dx())
}

// strays reports whether a node lies far before its parent, where no scrolling leads.
func (n *node) strays() bool {
	parent := n.parent
	if parent == nil || parent.styles == nil || n.box.Empty() {
		return false
	}
	scroller := parent.clips() || parent.tag == "body" && parent.overflow != "visible"
	left, above := n.box.Max.X < parent.box.Min.X-strayBy, n.box.Max.Y < parent.box.Min.Y-strayBy
	return left && (!scroller || n.position == "absolute") || above && !scroller
}

var emptyShape = regexp.MustCompile(`^(inset\((50|100)%|inset\(0(px|%) 100%|inset\(0(px|%) 0(px|%) 100%|circle\(0(px|%)|polygon\((0px 0px(, )?)+\))`)

func (n *node) isClippedOut() bool {
	if clip := n.style(clipStyle); clip != "auto" && (n.position == "absolute" || n.position == "fixed") {
		var top, right, bottom, left float64
		_, err := fmt.Sscanf(strings.ReplaceAll(clip, "px", ""), "rect(%g, %g, %g, %g)", &top, &right, &bottom, &left)
		if err == nil && min(right-left, bottom-top) < leastSide {
			return true
		}
	}
	path := n.style(clipPathStyle)
	return path != "none" && emptyShape.MatchString(path)
}

// painting looks for what else is painted behind a text, which is rarely needed.
type painting struct {
	root    *node
	painted []*node
}

var pictureTags = []string{"img", "video", "canvas", "svg", "iframe", "object", "embed"}

// standsOut reports whether a text's colour lets it be read.
func (p *painting) standsOut(text *node, s sight) bool {
	fill := text.style(fillStyle)
	ink, known := parseColour(fill)
	switch {
	case text.style(shadowStyle) != "none":
		return true
	case known && ink.alpha*s.opacity < leastOpacity:
		// A background may be cut to the letters, and a canvas may draw what the text only lets be selected.
		return s.ground.pictured(text) || p.behind(text, func(n *node) bool { return n.tag == "canvas" })
	case !s.ground.hides(text, fill):
		return true
	}
	return p.behind(text, func(n *node) bool { return n.style(groundStyle) != fill || n.style(imageStyle) != "none" })
}

func (p *painting) behind(text *node, match func(*node) bool) bool {
	if p.painted == nil {
		p.painted = []*node{}
		p.root.walk(func(n *node) bool {
			if n.shown && n.tag != "#text" && (slices.Contains(pictureTags, n.tag) || n.style(imageStyle) != "none" || n.style(groundStyle) != transparent) {
				p.painted = append(p.painted, n)
			}
			return true
		})
	}
	return slices.ContainsFunc(p.painted, func(n *node) bool {
		return n.box.Overlaps(text.box) && (n.frameID != text.frameID || n.layer <= text.layer) && match(n) && !text.isWithin(n)
	})
}
