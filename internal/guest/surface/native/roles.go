package native

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

// roles gives the web's word for each role that is listed.
var roles = map[string]surface.Role{
	"button": "button", "toggle button": "button", "table column header": "button", "table row header": "button",
	"check box": "checkbox", "switch": "switch", "radio button": "radio", "link": "link", "combo box": "combobox", "slider": "slider",
	"text": "textbox", "password text": "textbox", "terminal": "terminal", "spin button": "spinbutton", "calendar": "calendar",
	"menu": "menu", "menu item": "menuitem", "check menu item": "menuitemcheckbox", "radio menu item": "menuitemradio",
	"page tab": "tab", "list item": "option", "tree item": "treeitem", "table cell": "cell", "heading": "heading",
	"dialog": "dialog", "alert": "dialog",
}

// synonyms gives one name to the roles that toolkits name in several ways.
var synonyms = map[string]string{
	"push button": "button", "push button menu": "button", "button menu": "button", "button with drop down": "button",
	"entry": "text", "spin box": "spin button", "date editor": "spin button", "dial": "slider", "tree": "tree table",
	"cell": "table cell", "column header": "table column header", "row header": "table row header",
}

func (o object) role(ctx context.Context) (role string) {
	_ = o.call(ctx, "Accessible.GetRoleName").Store(&role)
	return cmp.Or(synonyms[role], role)
}

func isLabel(role string) bool { return role == "label" || role == "static" || role == "statusbar" }

func isTable(role string) bool { return role == "table" || role == "tree table" }

func isItem(role string) bool {
	return role == "table cell" || role == "tree item" || role == "list item"
}

func isMenu(role string) bool { return role == "menu" || role == "popup menu" }

func isMenuItem(role string) bool { return role == "menu" || strings.HasSuffix(role, "menu item") }

func isDialog(role string) bool {
	return slices.Contains([]string{"dialog", "alert", "file chooser", "color chooser", "font chooser"}, role)
}

// refine corrects the role and name of a node that has been read, where its toolkit's are not what a person sees.
func (n *node) refine(ctx context.Context) {
	switch bare := n.name == "" && len(n.children) == 0; {
	case n.role == "toggle button" && bare && n.toggles(ctx):
		n.role = "switch"
	case n.role == "table cell" && bare && n.toggles(ctx):
		n.role, n.hasSize = "check box", true
		if n.box.Empty() && n.drift == nil {
			n.part = squeezedPart{}
			n.box = n.part.box(ctx, n.object)
		}
	case n.role == "scroll bar" && n.name != "": // it stands for a value of its own
		n.role = "slider"
	case n.role == "icon":
		n.refineIcon(ctx)
	case n.role == "text" && n.parent.is("table") && n.states&editable == 0:
		n.role = "static"
	case n.role == "link" && n.parent.is("label"):
		n.part = &linkPart{n.parent.object, n.index}
		n.name, n.box = n.part.(*linkPart).words(ctx), n.part.box(ctx, n.object)
	}
}

// refineIcon knows the items of an icon view, and a field's icon that does something.
func (n *node) refineIcon(ctx context.Context) {
	if n.states&selectable != 0 {
		n.role, n.name = "list item", cmp.Or(n.name, n.wholeText(ctx))
	} else if n.parent.is("text") && n.description(ctx) != "" {
		n.role, n.name = "button", ""
	}
}

// toggles tells GTK's switches and tick boxes from the buttons and cells whose role they share.
func (o object) toggles(ctx context.Context) bool {
	var action string
	_ = o.call(ctx, "Action.GetName", int32(0)).Store(&action)
	return action == "toggle"
}

var stateMeanings = map[states]surface.States{
	checked: surface.Checked, pressed: surface.Pressed, selected: surface.Selected, expanded: surface.Expanded, focused: surface.Focused,
}

func shownStates(role string, state states) (shown surface.States) {
	for one, meaning := range stateMeanings {
		if state&one != 0 {
			shown |= meaning
		}
	}
	switch ticked := slices.Contains([]string{"check box", "switch", "radio button", "check menu item"}, role); {
	case ticked && state&indeterminate != 0:
		shown = shown&^surface.Checked | surface.Mixed
	case ticked && state&checked == 0:
		shown |= surface.Unchecked
	case role == "combo box" && state&checked != 0: // a toggle button that plays one
		shown = shown&^surface.Checked | surface.Expanded
	case role == "password text":
		shown |= surface.Password
	}
	if role != "combo box" && state&(expandable|expanded) == expandable {
		shown |= surface.Collapsed
	}
	if state&sensitive == 0 && state&showing != 0 {
		shown |= surface.Disabled
	}
	return shown
}
