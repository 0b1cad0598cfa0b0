package mcp

import (
	"context"

	"computer-mcp/internal/api"
	"computer-mcp/internal/screentools"
)

type screenReadInput struct {
	inSession
	screentools.Read
}

var computerRead = tool[screenReadInput]{
	name:  "computer_read",
	title: "Read the screen as text",
	description: `Reads the active window, web page or native application, as text: cheaper and more exact than a screenshot.
- elements: the controls and text in view, such as e12 button "Save" (640,412). A ref lasts as long as its element. To act on something by name, no read is needed.
- text: all of a page, PDF or spreadsheet, as Markdown.
- windows: the open windows and tabs; click a ref to bring it forward.
- console: the tab's errors and failed requests.`,
	effects: effects{readOnly: true, idempotent: true, openWorld: true},
	run: func(ctx context.Context, s *server, in screenReadInput) (api.Reply, error) {
		return in.Call(ctx, s.daemon, in.Session)
	},
}
