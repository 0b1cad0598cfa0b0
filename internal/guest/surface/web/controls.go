package web

import (
	"cmp"
	"image"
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

func (n *node) tiny() bool { return !n.shown || n.box.Dx() < 2 || n.box.Dy() < 2 }

// collector finds a page's controls in reading order.
type collector struct {
	controls []control
	hidden   map[[2]string]*node // inputs with no box to click, by frame and id
}

func findControls(root *node) []control {
	c := collector{hidden: map[[2]string]*node{}}
	root.walk(func(n *node) bool {
		if n.tag == "input" && n.tiny() && n.get("id") != "" {
			c.hidden[[2]string{n.frameID, n.get("id")}] = n
		}
		return true
	})
	c.visit(root, false)
	return c.controls
}

// visit adds the node and those below it. Inside a control, only what has a role of its own counts.
func (c *collector) visit(n *node, inside bool) {
	if n.pseudo || n.tag == "#text" {
		return
	}
	found := control{node: n}
	if !n.tiny() {
		found.role = n.markupRole()
		if n.tag == "label" {
			found = c.label(n)
		}
	}
	guessed := found.role == "" && !inside && n.invitesClicks()
	if guessed {
		found.role = "clickable"
	}
	at := len(c.controls)
	if found.role != "" {
		c.controls = append(c.controls, found)
	}
	for _, child := range n.children {
		c.visit(child, inside || found.role != "" && !slices.Contains(containers, found.role))
	}
	// A handler above other controls, with no pointer cursor to advertise it, is usually just delegation.
	if guessed && n.get("draggable") != "true" && len(c.controls) > at+1 && (n.cursor != "pointer" || c.controls[at+1].innerText() == n.innerText()) {
		c.controls = slices.Delete(c.controls, at, at+1)
	}
}

func (n *node) invitesClicks() bool {
	if n.tiny() || n.tag == "label" || n.tag == "body" || n.tag == "html" {
		return false
	}
	index, focusable := n.attr("tabindex")
	return n.listens && n.parent != nil || n.get("draggable") == "true" || focusable && !strings.HasPrefix(index, "-") ||
		n.cursor == "pointer" && n.parent.cursor != "pointer" && n.parent.display != ""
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
	return control{n, input.markupRole(), input}
}

// innerText returns the start of the text that shows below the node.
func (n *node) innerText() string {
	var text strings.Builder
	n.walk(func(below *node) bool {
		switch {
		case below.tag == "#text" && below.shown:
			text.WriteString(below.text)
		case below.tag == "img":
			text.WriteString(" " + below.get("alt") + " ")
		case below.display != "inline":
			text.WriteByte(' ')
		}
		return text.Len() < 600
	})
	return surface.Tidy(text.String())
}

// row returns the text of the table row or list item that the node is in.
func (n *node) row() string {
	for above := n.parent; above != nil; above = above.parent {
		if role := above.get("role"); above.tag == "tr" || above.tag == "li" || above.tag == "article" || role == "row" || role == "listitem" {
			return above.innerText()
		}
	}
	return ""
}

// describe returns the element as far as the markup tells.
func (c control) describe(p *page) surface.Element {
	e := surface.Element{Node: c.target(p), Role: surface.Role(c.role), InView: c.inView(), At: c.middle()}
	e.Name = cmp.Or(c.get("aria-label"), c.innerText(), c.get("placeholder"), c.get("title"), c.get("alt"))
	if isDialog(c.role) || c.tag == "select" || c.tag == "textarea" {
		e.Name = c.get("aria-label")
	} else if c.role == "text" {
		e.Name = surface.Tidy(c.text)
	}
	e.Row, e.Private = c.row(), c.isPrivate()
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
