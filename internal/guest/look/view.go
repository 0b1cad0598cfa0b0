package look

import (
	"image"
	"maps"
	"slices"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// View is the elements and text that were found at one time.
type View struct {
	Elements []surface.Known
	Texts    []string
	Places   []int // as in a surface.Listing
	// The elements that are left out for being out of view, under a dialog or a menu, or in a crowded toolbar.
	Beyond, Covered, Crowded int
	Gaps                     surface.Gaps
	Secrets                  []string

	// Of what is covered, that which the agent was told before. It will be no news when it shows again.
	behind      []surface.Known
	behindTexts []string
	links       map[string]image.Point // where each was that the agent has been told of, in this view or those before it
	untold      bool                   // the agent has not been given it
}

func (l *Looker) name(front surface.Surface, found surface.Listing, told bool) View {
	named := l.refs.Name(found, front.About().Window.ID, told)
	for i := range named {
		named[i].At = l.screen.ToView(named[i].At)
	}
	return View{
		Elements: named, Texts: found.Texts, Places: found.Places, Beyond: found.Beyond, Covered: found.Covered, Crowded: found.Crowded,
		Gaps: found.Gaps, Secrets: found.Secrets, untold: !told,
	}
}

func (v *View) leftOut() [3]int { return [3]int{v.Beyond, v.Covered, v.Crowded} }

// Name gives refs to elements that the agent will be told of.
func (l *Looker) Name(front surface.Surface, elements []surface.Element) []surface.Known {
	return l.name(front, surface.Listing{Elements: elements}, true).Elements
}

// hidden returns a test of whether an element is left out of a listing for being covered, in its window or by a dialog's own.
func (l *Looker) hidden(front surface.About, found surface.Listing) func(surface.Known) bool {
	var others []screen.Window
	if front.Prompt.Kind == surface.FileChooser || slices.ContainsFunc(found.Elements, func(e surface.Element) bool { return e.Role.IsDialog() }) {
		others = l.screen.Display.Windows()
	}
	return func(k surface.Known) bool {
		if k.Window != front.Window.ID {
			return slices.ContainsFunc(others, func(w screen.Window) bool { return w.ID == k.Window })
		}
		return found.Behind != nil && found.Covered > 0 && found.Behind(k.Node)
	}
}

// keepBehind takes over from an earlier view what is hidden now.
func (v *View) keepBehind(before View, hidden func(surface.Known) bool) {
	for _, k := range slices.Concat(before.Elements, before.behind) {
		if hidden(k) {
			v.behind = append(v.behind, k)
		}
	}
	if len(v.behind) == 0 {
		return
	}
	v.behindTexts = before.behindTexts
	if len(before.behind) == 0 {
		v.behindTexts = before.Texts
	}
}

// maxLinks bounds the links that a view remembers.
const maxLinks = 1000

// inherit takes over from an earlier view what the agent still knows.
func (v *View) inherit(before View, hidden func(surface.Known) bool) {
	v.keepBehind(before, hidden)
	v.links = map[string]image.Point{}
	if len(before.links) < maxLinks {
		maps.Copy(v.links, before.links)
	}
	for _, k := range v.Elements {
		if k.Address != "" {
			v.links[k.Ref] = k.At
		}
	}
}
