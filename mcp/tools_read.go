package mcp

import (
	"context"

	"computer-mcp/internal/api"
)

type screenReadInput struct {
	inSession
	What   string `arg:"what" enum:"elements,text,windows,console,clipboard" help:"Default elements."`
	Find   string `arg:"find" help:"Only what holds this text, from the whole page, with its row's controls."`
	All    bool   `arg:"all" help:"Also elements that are out of view or covered."`
	Offset int    `arg:"offset" help:"First line to return, to go on where a reply stopped."`
}

var computerRead = tool[screenReadInput]{
	name:  "computer_read",
	title: "Read the screen as text",
	description: `Reads the active window, web page or native application, as text: cheaper and more exact than a screenshot.
- elements: the controls and text in view, such as e12 button "Save" (640,412). A ref lasts as long as its element. To act on something by name, no read is needed.
- text: all of a page, PDF or spreadsheet, as Markdown.
- windows: the open windows and tabs; click a ref to bring it forward.
- console: the tab's errors and failed requests.`,
	effects: effects{readOnly: true, idempotent: true},
	run: func(ctx context.Context, s *server, in screenReadInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpRead, in.Session, api.Read{What: in.What, Find: in.Find, All: in.All, Offset: in.Offset})
	},
}
