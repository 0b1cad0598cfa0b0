package daemon

import (
	"slices"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/daemon/desk"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/viewer"
	"computer-mcp/session"
)

// Sessions returns the live sessions, then the ended ones that still have a screen.
func (d *daemon) Sessions() (shown []viewer.Session) {
	tasks := d.sessions.Live()
	for number := 1; number <= api.MaxScreens; number++ {
		if t := d.sessions.Holder(number); t != nil && !slices.Contains(tasks, t) && t.State.screen() != nil {
			tasks = append(tasks, t)
		}
	}
	for _, t := range tasks {
		w := t.State
		s := viewer.Session{
			ID: t.ID, Title: t.Title, Started: t.Started, Ended: t.Context().Err() != nil, Private: w.config.Private,
			Screen: w.screen(), Board: &w.board,
		}
		w.activity.describe(&s)
		if w.config.NoTimeline {
			s.Recorded = -1
		}
		shown = append(shown, s)
	}
	return shown
}

// Screen returns the screen in a slot, or nil.
func (d *daemon) Screen(number int) *screen.Screen {
	if t := d.sessions.Holder(number); t != nil {
		return t.State.screen()
	}
	return nil
}

func (d *daemon) deskIn(number int) *desk.Desk {
	if t := d.sessions.Holder(number); t != nil {
		return t.State.desk.Load()
	}
	return nil
}

// End ends a session for the user.
func (d *daemon) End(id string) {
	d.end(session.EndedByUser, func(t *task) bool { return t.ID == id })
}
