package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sourcegraph/conc/pool"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
)

const (
	// namingLimit bounds the wait for the accessibility tree, which a large page must first build.
	namingLimit  = 4 * time.Second
	maxQuestions = 64 // at a time
)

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
func refine(ctx context.Context, controls []control, found []surface.Element) bool {
	ctx, cancel := context.WithTimeout(ctx, namingLimit)
	defer cancel()
	asking := pool.New().WithMaxGoroutines(maxQuestions)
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
		asking.Go(func() {
			var reply struct{ Nodes []axNode }
			params := cdp.Params{"backendNodeId": cmp.Or(c.via, c.node).id, "fetchRelatives": false}
			if ctx.Err() == nil && c.in.frame.Call(ctx, "Accessibility.getPartialAXTree", params, &reply) == nil && len(reply.Nodes) > 0 {
				c.apply(reply.Nodes[0], &found[i])
			}
		})
	}
	asking.Wait()
	return ctx.Err() == nil
}

// axStates gives the state for a property and its value.
var axStates = map[[2]string]surface.States{
	{"checked", "true"}: surface.Checked, {"checked", "mixed"}: surface.Mixed, {"checked", "false"}: surface.Unchecked,
	{"expanded", "true"}: surface.Expanded, {"expanded", "false"}: surface.Collapsed,
	{"pressed", "true"}: surface.Pressed, {"selected", "true"}: surface.Selected, {"focused", "true"}: surface.Focused,
	{"disabled", "true"}: surface.Disabled, {"readonly", "true"}: surface.ReadOnly,
	{"required", "true"}: surface.Required, {"invalid", "true"}: surface.Invalid,
	{"modal", "true"}: surface.Modal, {"multiselectable", "true"}: surface.Multiple,
}

func (c control) apply(ax axNode, e *surface.Element) {
	if ax.Ignored {
		if slices.ContainsFunc(ax.IgnoredReasons, func(r axProperty) bool {
			return strings.Contains(r.Name, "Modal") || strings.HasPrefix(r.Name, "inert")
		}) {
			e.States |= surface.Covered
		}
		return
	}
	if role := ax.Role.String(); slices.Contains(listedRoles, role) {
		e.Role = surface.Role(role)
	}
	// What has no role would be named by its tool tip, or by its cells run together, and a heading by the tool tips in it too.
	if e.Role != surface.Clickable && e.Role != surface.Heading || e.Name == "" || c.get("aria-labelledby") != "" {
		e.Name = cmp.Or(surface.Tidy(ax.Name.String()), e.Name)
	}
	e.Value = ax.Value.String()
	isOpen := c.role == "combobox" && c.via == nil && e.Value != "" && strings.HasPrefix(c.innerText(), surface.Tidy(e.Value))
	if (e.Name == surface.Tidy(e.Value) || isOpen) && ax.Name.String() == "" {
		e.Name = "" // the text of an editable area is its value, and that of an open drop-down its options too
	}
	e.States = 0
	for _, property := range ax.Properties {
		e.States |= axStates[[2]string{property.Name, property.Value.String()}]
	}
	if c.tag == "select" { // which is collapsed whenever it is not expanded
		e.States &^= surface.Collapsed
	}
	c.addMarkup(e)
}
