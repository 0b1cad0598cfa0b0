package web

import (
	"cmp"
	"image"
	"net/url"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

var (
	listedRoles = strings.Fields(`button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton
		tab menuitem menuitemcheckbox menuitemradio treeitem heading dialog alertdialog`)
	// containers are listed, and so is what they hold.
	containers = []string{"heading", "dialog", "alertdialog", "listbox", "treeitem", "clickable", "combobox"}
	tagRoles   = map[string]string{
		"button": "button", "summary": "button", "textarea": "textbox", "select": "combobox", "option": "option", "dialog": "dialog",
		"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading", "video": "video", "audio": "audio",
	}
	inputRoles = map[string]string{
		"checkbox": "checkbox", "radio": "radio", "range": "slider", "number": "spinbutton", "search": "searchbox",
		"button": "button", "submit": "button", "reset": "button", "image": "button", "file": "button", "color": "button",
	}
)

// control is a node that is worth listing, with its role as far as the markup tells.
type control struct {
	*node
	role string
	// stands is the hidden input for which a label is the visible control.
	stands *node
	// via is the field out of sight through which it takes keys, as many drop-downs and editors do.
	via       *node
	labelText string // of a field; of a text, what was found in it and the texts that follow
	line      string // that a text is part of
}

func (n *node) markupRole() string {
	role, _, _ := strings.Cut(n.get("role"), " ")
	editable, isEditable := n.attr("contenteditable")
	_, isLink := n.attr("href")
	switch {
	case slices.Contains(listedRoles, role):
		return role
	case n.tag == "input":
		return cmp.Or(inputRoles[strings.ToLower(n.get("type"))], "textbox")
	case n.tag == "a" && isLink:
		return "link"
	case isEditable && editable != "false":
		return "textbox"
	}
	return tagRoles[n.tag]
}

func (n *node) tiny() bool {
	return !n.shown || n.box.Dx() < 2 || n.box.Dy() < 2 || (n.tag == "input" || n.tag == "textarea") && (n.strays() || n.isClippedOut())
}

// collector finds a page's controls in reading order.
type collector struct {
	controls []control
	hidden   map[[2]string]*node // inputs with no box to click, by frame and id
	labels   map[[2]string]*node // by frame and the id of their field
	fronts   map[*node]*node     // what is seen of each field that stays out of sight, to that field
}

func findControls(root *node) []control {
	c := collector{hidden: map[[2]string]*node{}, labels: map[[2]string]*node{}, fronts: map[*node]*node{}}
	root.walk(func(n *node) bool {
		if n.tag == "input" && n.tiny() && n.get("id") != "" {
			c.hidden[[2]string{n.frameID, n.get("id")}] = n
		}
		if n.tag == "label" {
			c.labels[[2]string{n.frameID, n.get("for")}] = n
		}
		if front := n.front(); front != nil {
			c.fronts[front] = n
		}
		return true
	})
	c.visit(root, false)
	return c.controls
}

// front returns what is seen of a drop-down, a slider or an editor whose field is too small to click, or nil.
func (n *node) front() *node {
	if n.isStandIn() && n.parent.get("role") == "group" { // whose parts take the keys
		return n.parent
	}
	takesKeys := n.tag == "textarea" || n.tag == "input" && (n.get("role") == "combobox" || n.get("type") == "range")
	if !takesKeys || !n.shown || !n.tiny() && !n.parent.tiny() || n.get("tabindex") == "-1" || n.get("aria-hidden") == "true" {
		return nil
	}
	for front, depth := n.parent, 0; depth < 3 && front.tag != "body" && front.parent != nil; front, depth = front.parent, depth+1 {
		if !front.tiny() {
			return front
		}
	}
	return nil
}

// isStandIn reports whether an input is there only to carry a widget's value in its form.
func (n *node) isStandIn() bool {
	return n.tag == "input" && n.get("aria-hidden") == "true" && n.get("tabindex") == "-1" && n.markupRole() == "textbox"
}

func (c *collector) labelOf(field *node) string {
	if id := field.get("id"); id != "" && c.labels[[2]string{field.frameID, id}] != nil {
		return c.labels[[2]string{field.frameID, id}].innerText()
	}
	for above, depth := field.parent, 0; above != nil && depth < 4; above, depth = above.parent, depth+1 {
		if above.tag == "label" {
			return above.innerText()
		}
	}
	return ""
}

// recognise returns the control that a node is by its markup. Its role is empty if it is none.
func (c *collector) recognise(n *node) control {
	switch field := c.fronts[n]; {
	case n.tiny(), !n.legible && !n.solid: // as the items of a menu that has faded out are
		return control{node: n}
	case n.tag == "label":
		return c.label(n)
	case field != nil && n.markupRole() == "":
		return control{node: n, role: field.markupRole(), via: field, labelText: c.labelOf(field)}
	case n.tag == "input" || n.tag == "textarea" || n.tag == "select":
		if n.front() != nil || n.isStandIn() {
			return control{node: n}
		}
		return control{node: n, role: n.markupRole(), labelText: c.labelOf(n)}
	}
	return control{node: n, role: n.markupRole()}
}

// visit adds the node and those below it. Inside a control, only what has a role of its own counts.
func (c *collector) visit(n *node, inside bool) {
	if n.pseudo || n.tag == "#text" {
		return
	}
	found := c.recognise(n)
	guessed := found.role == "" && !inside && n.invitesClicks()
	if guessed {
		found.role = "clickable"
		if n.parent.get("role") == "menu" {
			found.role = "menuitem"
		}
	}
	at := len(c.controls)
	if found.role != "" {
		c.controls = append(c.controls, found)
	}
	for _, child := range n.children {
		c.visit(child, inside || found.role != "" && !slices.Contains(containers, found.role))
	}
	// A handler above other controls, with no pointer cursor to advertise it, is usually just delegation.
	if guessed && len(c.controls) > at+1 && !n.standsBeside(c.controls[at+1:]) {
		c.controls = slices.Delete(c.controls, at, at+1)
	}
}

// standsBeside reports whether something that invites clicks is a control of its own, besides those that it holds.
func (n *node) standsBeside(inner []control) bool {
	switch {
	case n.get("draggable") == "true":
		return true
	case n.cursor == "pointer":
		return n.textWhere(func(text *node) bool { return text.shown && !slices.ContainsFunc(inner, text.isOf) }) != ""
	}
	// A row may have a box to tick, unless it is no more than that box with its label.
	speaksForIt := func(c control) bool {
		return c.role != "checkbox" && c.role != "radio" || cmp.Or(c.labelText, c.innerText()) == n.innerText()
	}
	return n.isServedRow() && !slices.ContainsFunc(inner, speaksForIt)
}

func (n *node) isOf(c control) bool { return n.isWithin(c.node) }

// regions take the focus or listen for the sake of what is in them.
var regions = strings.Fields(`toolbar region main navigation group tabpanel document application list table grid tree menu menubar tablist status log separator`)

func (n *node) invitesClicks() bool {
	if n.tiny() || n.tag == "label" || n.tag == "body" || n.tag == "html" {
		return false
	}
	if n.cursor != "pointer" && (slices.Contains(regions, n.get("role")) || n.tag == "li" && n.innerText() == "" && !n.listens) {
		return false
	}
	index, focusable := n.attr("tabindex")
	return n.listens && n.parent != nil || n.get("draggable") == "true" || focusable && (!strings.HasPrefix(index, "-") || n.isGridCell()) ||
		slices.Contains(handCursors, n.cursor) && n.parent.cursor != n.cursor && n.parent.display != "" || n.isServedRow()
}

var handCursors = []string{"pointer", "move", "grab"}

func (n *node) isGridCell() bool {
	return n.get("role") == "gridcell" || n.get("role") == "columnheader"
}

func (c *collector) label(n *node) control {
	input := c.hidden[[2]string{n.frameID, n.get("for")}]
	n.walk(func(below *node) bool {
		if below.tag == "input" && below.tiny() {
			input = below
		}
		return input == nil
	})
	if input == nil || input.get("type") == "hidden" {
		return control{node: n}
	}
	return control{node: n, role: input.markupRole(), stands: input}
}

// innerText returns the start of the text that is laid out below the node. A screen reader says it all.
func (n *node) innerText() string { return n.textWhere(func(text *node) bool { return text.shown }) }

// legibleText is the part of that which a person could see.
func (n *node) legibleText() string {
	return n.textWhere(func(text *node) bool { return text.legible })
}

func (n *node) textWhere(counts func(*node) bool) string {
	var text strings.Builder
	n.walk(func(below *node) bool {
		switch {
		case below.tag == "#text":
			if counts(below) {
				text.WriteString(below.text)
			}
		case below.tag == "img" && counts(below):
			text.WriteString(" " + below.get("alt") + " ")
		case below.display != "inline":
			text.WriteByte(' ')
		}
		return text.Len() < 600
	})
	return surface.Tidy(text.String())
}

func (c control) guessName() string {
	switch {
	case c.via != nil:
		return cmp.Or(c.via.get("aria-label"), c.labelText)
	case isDialog(c.role) || c.tag == "select" || c.tag == "textarea" || c.role == "listbox":
		return c.get("aria-label")
	case c.role == "text":
		return cmp.Or(c.labelText, surface.Tidy(c.text))
	case c.role == "clickable" && c.get("aria-label") == "" && c.legible:
		return cmp.Or(cellsOf(c.node), c.legibleText(), c.get("title"), c.get("alt"))
	}
	return cmp.Or(c.get("aria-label"), c.innerText(), c.get("placeholder"), c.get("title"), c.get("alt"))
}

// describe returns the element as far as the markup tells.
func (c control) describe(p *page) surface.Element {
	e := surface.Element{Node: c.target(p), Role: surface.Role(c.role), InView: c.inView(), At: c.middle()}
	e.Name = c.guessName()
	e.Private, e.Clipped = c.isPrivate(), c.clipped
	for above := c.parent; c.role == "option" && above != nil && e.List == ""; above = above.parent {
		if above.tag == "select" || above.get("role") == "listbox" {
			e.List = above.target(p).Key()
		}
	}
	if field := cmp.Or(c.stands, c.node); field.checked {
		e.States = surface.Checked
	} else if c.role == "checkbox" || c.role == "radio" {
		e.States = surface.Unchecked
	} else if (c.role == "textbox" || c.role == "searchbox") && !field.isPassword() {
		e.Value = field.text
	}
	return e
}

// address returns where a link leads, unless that is within the page or a script has the say.
func (n *node) address() string {
	href := strings.TrimSpace(n.get("href"))
	if _, scripted := n.attr("onclick"); n.tag != "a" || href == "" || href[0] == '#' || scripted {
		return ""
	}
	base, err := url.Parse(n.base)
	if err == nil {
		base, err = base.Parse(href)
	}
	if err != nil || base.Scheme == "javascript" {
		return ""
	}
	return base.String()
}

func (n *node) target(p *page) *target {
	return &target{page: p, frame: n.in.frame, frameID: n.frameID, id: n.id, isSelect: n.tag == "select"}
}

// middle avoids the centre of a link that wraps, which may lie beside both its lines.
func (n *node) middle() image.Point {
	box := n.box
	if n.display == "inline" || n.tag == "#text" {
		n.walk(func(below *node) bool {
			if !below.line.Empty() && box == n.box && box.Dy() > below.line.Dy()*3/2 {
				box = below.line
			}
			return true
		})
	}
	return surface.Middle(cmp.Or(box.Intersect(n.clip), box))
}
