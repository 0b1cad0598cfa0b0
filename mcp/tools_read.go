package mcp

import (
	"context"

	"computer-mcp/internal/api"
)

type screenReadInput struct {
	inSession
	What   string `arg:"what" enum:"elements,text,windows,console,clipboard" help:"Default elements."`
	Find   string `arg:"find" help:"Only what holds this text, from the whole page. A match in a table row or list item gives all its controls."`
	All    bool   `arg:"all" help:"Also elements scrolled out of view."`
	Offset int    `arg:"offset" help:"First line to return, to go on where a reply stopped."`
}

var computerRead = tool[screenReadInput]{
	name:  "computer_read",
	title: "Read the screen as text",
	description: `Reads the active window, web page or native application, as text: cheaper and more exact than a screenshot.
- elements: the controls and headings in view, such as e12 button "Save" (640,412). Pass e12 as ref to computer_act, even if it is offscreen; it stays valid while the element exists.
- text: all the page's text, as Markdown.
- windows: the open windows and tabs; click a ref to bring it forward.
- console: the tab's errors and failed requests.`,
	effects: effects{readOnly: true, idempotent: true},
	run: func(ctx context.Context, s *server, in screenReadInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpRead, in.Session, api.Read{What: in.What, Find: in.Find, All: in.All, Offset: in.Offset})
	},
}
