package screen

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/x11"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/system/apps"
	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/guest/system/proc"
)

const (
	windowLimit = 15 * time.Second
	// handOverLimit is the wait for a window after a launcher has exited, having passed the work on.
	handOverLimit = 3 * time.Second
)

// OpenPath shows a web address or a file.
func (s *Screen) OpenPath(ctx context.Context, request api.Path, place files.Place) (api.Reply, error) {
	target, err := apps.Resolve(request.Path, place, false)
	if err != nil {
		return api.Reply{}, err
	}
	forBrowser, kind := target.ForBrowser(ctx)
	return s.performAndObserve(ctx, place, func(ctx context.Context, b *batch) error {
		if forBrowser {
			return b.browse(ctx, target.URL)
		}
		if err := b.start(ctx, apps.Registered, target); err != nil {
			return fmt.Errorf("nothing installed opens %s (%s); install an application for it, or inspect it with shell: %w", target.Path, kind, err)
		}
		return nil
	})
}

// LaunchApp starts an application, or raises its window.
func (s *Screen) LaunchApp(ctx context.Context, request api.LaunchApp, place files.Place) (api.Reply, error) {
	app, err := apps.Find(request.Application, place.Home)
	if err != nil {
		return api.Reply{}, err
	}
	target, err := resolveURI(app, request.URI, place)
	if err != nil {
		return api.Reply{}, err
	}
	return s.performAndObserve(ctx, place, func(ctx context.Context, b *batch) error { return b.launch(ctx, app, target) })
}

func (s *Screen) performAndObserve(ctx context.Context, place files.Place, work func(context.Context, *batch) error) (api.Reply, error) {
	return s.perform(ctx, place, func(ctx context.Context, b *batch) error {
		b.repeats = repeats{}
		b.told.Store(nil)
		return work(ctx, b)
	}, (*batch).settled)
}

func resolveURI(app apps.App, uri string, place files.Place) (apps.Target, error) {
	if uri == "" {
		return apps.Target{}, nil
	}
	return apps.Resolve(uri, place, !app.Browser)
}

func (p planner) focus(a api.Action) (step, error) {
	if a.Application == "" {
		return step{}, errors.New("needs application: a name such as browser, or part of a window's title")
	}
	// An unknown name may yet be the title of a window that an earlier action opens.
	app, unknown := apps.Find(a.Application, p.place.Home)
	if unknown != nil && a.URI != "" {
		return step{}, unknown
	}
	target, err := resolveURI(app, a.URI, p.place)
	return step{sends: true, run: func(ctx context.Context, b *batch) error {
		if a.URI == "" && (b.raise(ctx, ownedBy(app)) || b.raise(ctx, titled(a.Application)) || unknown != nil && b.raiseTab(ctx, a.Application)) {
			return nil
		}
		if unknown != nil {
			return fmt.Errorf("no window or tab has that in its title, and %w", unknown)
		}
		if err := b.launch(ctx, app, target); err != nil {
			return err
		}
		// The actions that follow are meant for what was opened.
		b.restBetween(ctx, settleLimit)
		return nil
	}}, err
}

func ownedBy(app apps.App) func(x11.Window) bool {
	return func(w x11.Window) bool { return app.Owns(w.Instance, w.Class) }
}

func titled(part string) func(x11.Window) bool {
	return func(w x11.Window) bool {
		return strings.Contains(strings.ToLower(w.Title), strings.ToLower(part)) || strings.EqualFold(w.Class, part)
	}
}

// raise focuses the topmost window that matches, if there is one.
func (b *batch) raise(ctx context.Context, match func(x11.Window) bool) bool {
	windows := b.Display.Windows()
	i := slices.IndexFunc(windows, match)
	if i < 0 {
		return false
	}
	b.Display.Raise(windows[i])
	poll(ctx, 500*time.Millisecond, func() bool { return match(b.Display.Active()) })
	b.expect(0)
	return true
}

// raiseTab shows the first tab with the text in its title, if there is one.
func (b *batch) raiseTab(ctx context.Context, part string) bool {
	chromium := b.browser()
	if chromium == nil {
		return false
	}
	tabs, _ := chromium.Tabs(ctx)
	i := slices.IndexFunc(tabs, func(t *browser.Tab) bool { return elements.Query{Find: part}.Matches(t.Title) })
	if i < 0 || tabs[i].Activate(ctx) != nil {
		return false
	}
	poll(ctx, time.Second, func() bool { return b.raise(ctx, titled(tabs[i].Title)) })
	return true
}

func (b *batch) launch(ctx context.Context, app apps.App, target apps.Target) error {
	switch {
	case target.URL == "" && b.raise(ctx, ownedBy(app)):
		return nil
	case app.Browser:
		return b.browse(ctx, target.URL)
	}
	return b.start(ctx, app, target)
}

// start runs an application and waits for a window to appear or change.
func (b *batch) start(ctx context.Context, app apps.App, target apps.Target) error {
	line, before := app.Command(target), b.Display.Windows()
	var output proc.Tail
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = b.Env, b.place.Cwd, &output, &output
	if _, err := b.place.Folder(cmd.Dir); err != nil {
		cmd.Dir = b.place.Home
	}
	process, err := b.Group.Start(cmd)
	if err != nil {
		return fmt.Errorf("%s did not start: %w", app.Name, err)
	}
	// An application that is already open may show the file in a window that it has, under a new title.
	changed := func(w x11.Window) bool {
		i := slices.IndexFunc(before, func(old x11.Window) bool { return old.ID == w.ID })
		if i < 0 {
			return !b.Display.IsSplash(w)
		}
		return before[i].Title != w.Title && process.ExitCode() == 0
	}
	appeared := func() bool { return b.raise(ctx, changed) }
	shown := false
	poll(ctx, windowLimit, func() bool { shown = appeared(); return shown || process.ExitCode() >= 0 })
	if !shown && process.ExitCode() > 0 {
		return fmt.Errorf("%s exited with code %d and no window: %s", app.Name, process.ExitCode(), output.String())
	}
	if !shown && (process.ExitCode() < 0 || !poll(ctx, handOverLimit, appeared)) && !b.raise(ctx, ownedBy(app)) {
		b.notes = append(b.notes, fmt.Sprintf("No new window came from %s; a command-line program belongs in shell.", app.Name))
	}
	b.expect(windowGrace)
	return context.Cause(ctx)
}

// poll reports whether the condition came true within the limit.
func poll(ctx context.Context, limit time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(limit); !condition(); {
		if time.Now().After(deadline) || input.Pause(ctx, 10*time.Millisecond) != nil {
			return false
		}
	}
	return true
}
