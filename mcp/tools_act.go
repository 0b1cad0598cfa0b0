package mcp

import (
	"context"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/screentools"
)

type actInput struct {
	inSession
	screentools.Act
}

var computerAct = tool[actInput]{
	name:  "computer_act",
	title: "Use the mouse and keyboard",
	description: `Runs mouse and keyboard actions in order. Each waits for the one before, page loads included, and is checked; a line such as "actions[2]: …" tells what else happened. On the web and in dialogs, pass elements: true and observe: false.

A PLACE is one of:
- target: a name as listings write it: Save, button "Save", link "Edit" in "Oslo" (text in its row), or cell "B2". The whole name, in any case; * is any text. It is looked up when its turn comes, so one batch can go through menus, dialogs and pages that you have not seen yet. No match, or several, stops the batch and lists the nearest, so a likely name is safe to try.
- ref: from a listing, such as e12.
- x, y: pixels of the screenshot.
Targets and refs are scrolled to, and never hit something else.

Kinds (? is optional):
- click: PLACE, button?, double?, count?, modifiers?
- type: text, target or ref?, clear? (adds to that field, or the focused one; \n and \t press Enter and Tab; also sets a date, as 2027-03-04, or a slider). In place of text, secret: a name that start_computer lists, which you never see
- select: target or ref, text (opens a drop-down and chooses that option; modifier ctrl adds it)
- key: key
- wait_for: text, gone?, ms? (in the window or a title; a timeout stops the batch)
- scroll: direction, amount?, PLACE?
- drag: PLACE, and to_target, to_ref or to_x, to_y
- move: PLACE
- down, up: PLACE?, button?
- wait: ms?
- focus: application, uri? (raises or launches it; browser with a uri opens that page)
- set_clipboard: text

Example: [{"kind":"click","target":"New user"},{"kind":"type","target":"Name","text":"Ann"},{"kind":"select","target":"Role","text":"Admin"},{"kind":"click","target":"button \"Save\""}]`,
	effects: effects{destructive: true, openWorld: true},
	limit:   func(_ *server, in actInput) time.Duration { return in.Limit() },
	run: func(ctx context.Context, s *server, in actInput) (api.Reply, error) {
		if len(in.Secrets()) > 0 {
			return s.actWithSecrets(ctx, in)
		}
		return in.Call(ctx, s.daemon, in.Session)
	},
}
