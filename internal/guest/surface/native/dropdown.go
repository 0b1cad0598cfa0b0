package native

import (
	"cmp"
	"context"
	"sync"

	"computer-mcp/internal/guest/surface"
)

// popupLists are the lists of drop-downs that do not hold their own, by the drop-down's key. LibreOffice's say
// nothing of their choice, and nothing leads to their list while it is closed. Once seen, it can be asked.
type popupLists struct {
	mu    sync.Mutex
	lists map[string]object
}

func (p *popupLists) remember(key string, list object) {
	const most = 500
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lists == nil || len(p.lists) > most {
		p.lists = map[string]object{}
	}
	p.lists[key] = list
}

// choice returns the selected row of a closed list. In an open one, that follows the pointer.
func (p *popupLists) choice(ctx context.Context, key string) string {
	p.mu.Lock()
	list, known := p.lists[key]
	p.mu.Unlock()
	if !known {
		return ""
	}
	var rows []int32
	if state, _ := list.states(ctx); state&showing != 0 || list.call(ctx, "Table.GetSelectedRows").Store(&rows) != nil || len(rows) == 0 {
		return ""
	}
	cell, _ := list.related(ctx, "Table.GetAccessibleAt", rows[0], int32(0))
	name := cell.name(ctx)
	for _, inner := range cell.children(ctx) {
		name = cmp.Or(name, inner.name(ctx))
	}
	return surface.Tidy(name)
}

// choice returns a drop-down's. Toolkits give it as the text of a field inside, the selected child, or the name.
func (t *target) choice(ctx context.Context) string {
	children := t.children(ctx)
	for _, child := range children {
		if state, _ := child.states(ctx); state&editable != 0 && state&showing != 0 {
			return surface.Tidy(child.text(ctx, valueLength, false))
		}
	}
	if option, ok := t.related(ctx, "Selection.GetSelectedChild", int32(0)); ok {
		if name := surface.Tidy(option.name(ctx)); name != "" {
			return name
		}
	}
	if text := t.text(ctx, valueLength, false); text != "" {
		return surface.Tidy(text)
	}
	if len(children) > 0 || t.surface == nil {
		return surface.Tidy(t.name(ctx))
	}
	return t.surface.reader.popups.choice(ctx, t.key())
}

// Arrow makes a target a surface.Arrowed.
func (t *target) Arrow() surface.Node {
	arrow := *t
	if t.typable {
		arrow.part = arrowPart{}
	}
	return &arrow
}

// describeDropDown gives its label as the name and its choice as the value. With no label, the choice is the name.
func (l *lister) describeDropDown(ctx context.Context, n *node, t *target, e *surface.Element) {
	for _, inner := range n.children {
		t.typable = t.typable || inner.role == "text"
		e.States |= shownStates(inner.role, inner.states) & (surface.Focused | surface.Expanded)
		if inner.role == "combo box" {
			e.Name = cmp.Or(e.Name, surface.Tidy(inner.name))
		}
	}
	e.Value = t.choice(ctx)
	if e.Name == e.Value {
		e.Name = ""
	}
	if e.Name == "" {
		e.Name = l.layout.label(ctx, n)
	}
	if e.Name == "" && (t.typable || e.Value == "" || n.name == "") {
		e.Name = n.tip(ctx)
	} else if e.Name == "" {
		e.Name, e.Value = e.Value, ""
	}
}
