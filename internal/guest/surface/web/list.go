package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface/elements"
)

const (
	// namingLimit bounds the wait for the accessibility tree, which a large page must first build.
	namingLimit = 4 * time.Second
)

// List returns the elements that the query selects.
func (p *Page) List(ctx context.Context, q elements.Query) (l elements.Listing, err error) {
	root, notes, err := p.tree(ctx)
	if err != nil {
		return l, err
	}
	all := findControls(root)
	l.Notes = notes
	var chosen []control
	for _, c := range withTexts(root, all, q) {
		switch {
		case !q.Wide() && !c.inView():
			l.Beyond++
		case q.Find != "" && !c.mayMatch(q):
		case len(chosen) == elements.MaxListed:
			l.Omitted++
		default:
			chosen, l.Elements = append(chosen, c), append(l.Elements, c.describe(p))
		}
	}
	if !refine(ctx, chosen, l.Elements) {
		l.Notes = append(l.Notes, "The page was slow to name its elements, so some names and states are guesses; read again for exact ones.")
	}
	cover := backdrop(root)
	for i, c := range chosen {
		e := &l.Elements[i]
		if c.nameUnnamed(e); c.under(cover) && !slices.Contains(e.States, "covered") {
			e.States = append(e.States, "covered")
		}
	}
	l.Elements = slices.DeleteFunc(l.Elements, func(e elements.Element) bool {
		return e.Role != "text" && !q.Matches(e.Role, e.Name, e.Value, e.Context, strings.Join(e.States, " "))
	})
	if q.Find != "" { // only a search lists texts
		l.Elements = withoutLabels(l.Elements, chosen)
	}
	l.Texts = plainLines(root, all)
	return l, context.Cause(ctx)
}

// withoutLabels drops the text of each label whose field is listed under that name.
func withoutLabels(found []elements.Element, chosen []control) []elements.Element {
	labels := map[string]bool{}
	for _, c := range chosen {
		for above := c.parent; c.role == "text" && above != nil; above = above.parent {
			if above.tag == "label" {
				labels[elements.Tidy(c.text)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(text elements.Element) bool {
		return text.Role == "text" && labels[text.Name] &&
			slices.ContainsFunc(found, func(e elements.Element) bool { return e.Role != "text" && strings.Contains(e.Name, text.Name) })
	})
}

// mayMatch rules out, without asking the accessibility tree, what cannot match. A field's name can be anywhere.
func (c control) mayMatch(q elements.Query) bool {
	text := c.innerText()
	return text == "" || c.role == "text" || c.tag == "select" || c.tag == "textarea" || c.get("aria-labelledby") != "" ||
		q.Matches(c.role, text, c.get("aria-label"), c.get("title"), c.row())
}

// withTexts adds, in reading order, the plain texts that match a search, so that they can be scrolled to.
func withTexts(root *node, controls []control, q elements.Query) (all []control) {
	if q.Find == "" {
		return controls
	}
	byNode := map[*node]control{}
	for _, c := range controls {
		byNode[c.node] = c
	}
	var visit func(n *node, named bool)
	visit = func(n *node, named bool) {
		if c, ok := byNode[n]; ok {
			// Only the start of a long text names its control.
			all, named = append(all, c), !isDialog(c.role) && q.Matches(c.innerText())
		} else if n.tag == "#text" && !n.tiny() && !named && q.Matches(n.text) {
			all = append(all, control{node: n, role: "text"})
		}
		for _, child := range n.children {
			visit(child, named)
		}
	}
	visit(root, false)
	return all
}

func isDialog(role string) bool { return role == "dialog" || role == "alertdialog" }

// plainLines returns the text in view that is no control's name, a line for each block.
func plainLines(root *node, controls []control) (lines []string) {
	named := map[*node]bool{}
	for _, c := range controls {
		named[c.node] = !isDialog(c.role) && c.display != "inline"
	}
	var line strings.Builder
	flush := func() {
		if text := elements.Tidy(line.String()); text != "" {
			lines = append(lines, text)
		}
		line.Reset()
	}
	var visit func(n *node)
	visit = func(n *node) {
		if n.tag == "#text" && n.inView() {
			line.WriteString(n.text)
		}
		if named[n] || n.tag == "label" {
			return
		}
		if n.isBlock() {
			flush()
			defer flush()
		} else if n.display == "table-cell" || n.tag == "br" {
			line.WriteByte(' ')
		}
		for _, child := range n.children {
			visit(child)
		}
	}
	visit(root)
	flush()
	// A line that is only a link is an element already.
	links := map[string]bool{}
	for _, c := range controls {
		if c.display == "inline" && c.inView() {
			links[c.innerText()] = true
		}
	}
	return slices.DeleteFunc(lines, func(text string) bool { return links[text] })
}

func (n *node) isBlock() bool {
	return n.display != "" && !strings.HasPrefix(n.display, "inline") && n.display != "table-cell" && !n.pseudo
}

type axValue struct{ Value any }

func (v axValue) String() string {
	switch value := v.Value.(type) {
	case nil:
		return ""
	case float64: // the tree holds it in 32 bits
		return strconv.FormatFloat(value, 'f', -1, 32)
	}
	return fmt.Sprint(v.Value)
}

type axProperty struct {
	Name  string
	Value axValue
}

type axNode struct {
	Ignored                    bool
	Role, Name, Value          axValue
	Properties, IgnoredReasons []axProperty
}

// refine replaces the markup's guesses with what the accessibility tree says, and reports whether there
// was time for all.
func refine(ctx context.Context, controls []control, found []elements.Element) bool {
	ctx, cancel := context.WithTimeout(ctx, namingLimit)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(64)
	enabled := map[*snapshot]bool{}
	for i, c := range controls {
		if c.role == "text" || c.stands != nil {
			continue
		}
		if !enabled[c.in] {
			// Without this, each question would build the whole tree again.
			c.in.frame.Send("Accessibility.enable", nil)
			enabled[c.in] = true
		}
		group.Go(func() error {
			var reply struct{ Nodes []axNode }
			params := cdp.Params{"backendNodeId": c.id, "fetchRelatives": false}
			if ctx.Err() == nil && c.in.frame.Call(ctx, "Accessibility.getPartialAXTree", params, &reply) == nil && len(reply.Nodes) > 0 {
				c.apply(reply.Nodes[0], &found[i])
			}
			return nil
		})
	}
	_ = group.Wait()
	return ctx.Err() == nil
}

// stateWords gives the word for a property's value.
var stateWords = map[string]string{
	"checked=true": "checked", "checked=mixed": "mixed", "checked=false": "unchecked", "pressed=true": "pressed", "selected=true": "selected",
	"expanded=true": "expanded", "expanded=false": "collapsed", "disabled=true": "disabled", "readonly=true": "readonly",
	"required=true": "required", "invalid=true": "invalid", "focused=true": "focused", "modal=true": "modal", "multiselectable=true": "multiple",
}

func (c control) apply(ax axNode, e *elements.Element) {
	if ax.Ignored {
		if slices.ContainsFunc(ax.IgnoredReasons, func(r axProperty) bool {
			return strings.Contains(r.Name, "Modal") || strings.HasPrefix(r.Name, "inert")
		}) {
			e.States = append(e.States, "covered")
		}
		return
	}
	if role := ax.Role.String(); slices.Contains(listedRoles, role) {
		e.Role = role
	}
	e.Name, e.Value, e.States = cmp.Or(elements.Tidy(ax.Name.String()), e.Name), ax.Value.String(), nil
	if e.Name == elements.Tidy(e.Value) && ax.Name.String() == "" {
		e.Name = "" // the text of an editable area is its value
	}
	for _, property := range ax.Properties {
		if word := stateWords[property.Name+"="+property.Value.String()]; word != "" && (word != "collapsed" || c.tag != "select") {
			e.States = append(e.States, word)
		}
	}
	c.addMarkup(e)
}
