package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/settle"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/apps"
	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/wait"
)

const (
	windowLimit = 15 * time.Second
	// handOverLimit is the wait for a window after a launcher has exited, having passed the work on.
	handOverLimit = 3 * time.Second
	raiseLimit    = 500 * time.Millisecond
)

// OpenPath shows a web address or a file.
func (a *Actor) OpenPath(ctx context.Context, request api.OpenPath, place files.Place) (Outcome, error) {
	viewport, err := surface.ParseViewport(request.Viewport)
	if err != nil {
		return Outcome{}, err
	}
	target, err := apps.Resolve(request.Path, place, false)
	if err != nil {
		return Outcome{}, err
	}
	visit := surface.Visit{Address: target.URL, Device: surface.Device{Viewport: viewport, Dark: request.Dark}}
	forBrowser, mediaType := target.ForBrowser(ctx)
	if !forBrowser && visit.Device != (surface.Device{}) {
		return Outcome{}, fmt.Errorf("viewport and dark are for what the browser shows, and %s is %s; leave them out", target.Path, mediaType)
	}
	return a.open(ctx, request.Show, place, func(ctx context.Context, b *batch) error {
		if forBrowser {
			return b.visit(ctx, visit, request.CurrentTab)
		}
		err := b.start(ctx, apps.Registered, target)
		if err == nil {
			return nil
		}
		unopened := &Unopened{Path: target.Path, MediaType: mediaType, Cause: err}
		if exited, ok := errors.AsType[*Exited](err); ok && apps.NoneRegistered(exited.Output) {
			unopened.Install = apps.InstallCommand(mediaType)
		}
		return unopened
	})
}

// LaunchApp starts an application, or raises its window.
func (a *Actor) LaunchApp(ctx context.Context, request api.LaunchApp, place files.Place) (Outcome, error) {
	app, err := apps.Find(request.Application, place.Home)
	if err != nil {
		return Outcome{}, err
	}
	target, err := resolveURI(app, request.URI, place)
	if err != nil {
		return Outcome{}, err
	}
	return a.open(ctx, request.Show, place, func(ctx context.Context, b *batch) error { return b.launch(ctx, app, target) })
}

// open runs work that brings something new to the front, and shows the result.
func (a *Actor) open(ctx context.Context, show api.Show, place files.Place, work func(context.Context, *batch) error) (Outcome, error) {
	return a.perform(ctx, place, func(ctx context.Context, b *batch) error {
		a.repeats = repeats{}
		before := b.baseline(ctx, show.Elements)
		b.outcome.Effects = []Effect{{}}
		b.beginInput(step{opens: true})
		if err := work(ctx, b); err != nil {
			return err
		}
		if show == (api.Show{NoScreenshot: true}) { // nothing is shown, but the next call is meant for what was opened
			if _, err := b.settler.Rest(ctx, settle.Limit); err != nil {
				return err
			}
		}
		if show.Elements {
			b.startsUntil = b.began.Add(windowLimit)
		}
		return b.showResult(ctx, api.Act{Observe: !show.NoScreenshot, Elements: show.Elements}, before)
	})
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
	app, unknown := apps.Find(a.Application, p.place.Home)
	if unknown != nil && a.URI != "" {
		return step{}, unknown
	}
	if unknown != nil {
		return focusTitle(a.Application, unknown), nil
	}
	target, err := resolveURI(app, a.URI, p.place)
	return step{sends: true, opens: true, run: func(ctx context.Context, b *batch) error {
		if a.URI == "" && (b.raise(ctx, ownedBy(app)) || b.raise(ctx, titled(a.Application))) {
			return nil
		}
		if err := b.launch(ctx, app, target); err != nil {
			return err
		}
		// The actions that follow are meant for what was opened.
		_, err := b.settler.Rest(ctx, settle.Limit)
		return err
	}}, err
}

// focusTitle is for a name that is no application's. It may yet be the title of a window that an earlier action opens.
func focusTitle(part string, noApplication error) step {
	return step{sends: true, run: func(ctx context.Context, b *batch) error {
		if b.raise(ctx, titled(part)) {
			return nil
		}
		if found, err := b.raiseTab(ctx, part); found || err != nil {
			return err
		}
		return fmt.Errorf("no window or tab has that in its title, and %w", noApplication)
	}}
}

func ownedBy(app apps.App) func(screen.Window) bool {
	return func(w screen.Window) bool { return app.Owns(w.Instance, w.Class) }
}

func titled(part string) func(screen.Window) bool {
	return func(w screen.Window) bool {
		return strings.Contains(strings.ToLower(w.Title), strings.ToLower(part)) || strings.EqualFold(w.Class, part)
	}
}

// raise focuses the topmost window that matches, if there is one.
func (b *batch) raise(ctx context.Context, match func(screen.Window) bool) bool {
	windows := b.display.Windows()
	i := slices.IndexFunc(windows, match)
	if i < 0 {
		return false
	}
	b.display.Raise(windows[i])
	wait.Until(ctx, raiseLimit, func() bool { return match(b.display.Active()) })
	b.settler.Expect(0)
	return true
}

// raiseTab shows the first tab with the text in its title, if there is one.
func (b *batch) raiseTab(ctx context.Context, part string) (bool, error) {
	tabs, err := b.surfaces.Tabs(ctx)
	for _, tab := range tabs {
		if (surface.Query{Find: part}).Matches(tab.Title) {
			return true, b.bring(ctx, surface.Place{Tab: tab.Key})
		}
	}
	return false, err
}

func (b *batch) launch(ctx context.Context, app apps.App, target apps.Target) error {
	switch {
	case target.URL == "" && b.raise(ctx, ownedBy(app)):
		return nil
	case app.Browser:
		return b.browse(ctx, surface.Visit{Address: target.URL})
	}
	return b.start(ctx, app, target)
}

// visit shows an address in a new tab, or in the one that the browser's topmost window shows if there is one.
func (b *batch) visit(ctx context.Context, visit surface.Visit, inCurrent bool) error {
	browser := b.actor.Browser
	if !inCurrent || !b.raise(ctx, browser.ShowsPages) {
		return b.browse(ctx, visit)
	}
	b.hearNow(ctx) // the page that is about to go, which may have been behind another window
	b.effect().asked = visit.Address
	if err := browser.Load(ctx, b.display.Active(), visit); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	b.settler.Expect(0)
	return nil
}

// browse shows an address in a new tab, in front.
func (b *batch) browse(ctx context.Context, visit surface.Visit) error {
	browser := b.actor.Browser
	b.effect().asked = visit.Address
	if err := browser.Open(ctx, visit); err != nil {
		return cmp.Or(context.Cause(ctx), err) // if the call was cut short, the browser is not at fault
	}
	if !wait.Until(ctx, windowLimit, func() bool { return b.raise(ctx, browser.IsMain) }) {
		return cmp.Or(context.Cause(ctx), error(ErrNoBrowserWindow))
	}
	return nil
}

// start runs an application and waits for a window to appear or change.
func (b *batch) start(ctx context.Context, app apps.App, target apps.Target) error {
	titles := map[uint32]string{}
	for _, w := range b.display.Windows() {
		titles[w.ID] = w.Title
	}
	program, err := b.actor.Launcher.Start(app, target, b.place)
	if err != nil {
		return fmt.Errorf("%s did not start: %w", app.Name, err)
	}
	shown := false
	appeared := func() bool {
		shown = b.raise(ctx, func(w screen.Window) bool {
			// An application that is already open may show the file in a window that it has, under a new title.
			if title, wasThere := titles[w.ID]; wasThere {
				return title != w.Title && program.ExitCode() == 0
			}
			return !b.display.IsSplash(w)
		})
		return shown
	}
	wait.Until(ctx, windowLimit, func() bool { return appeared() || program.ExitCode() >= 0 })
	switch code := program.ExitCode(); {
	case shown:
	case code > 0:
		return &Exited{Name: app.Name, Code: code, Output: program.Output()}
	case code == 0:
		// An application that shows a splash is sure to show a window.
		deadline := time.Now().Add(handOverLimit)
		wait.Until(ctx, windowLimit, func() bool {
			return appeared() || time.Now().After(deadline) && !slices.ContainsFunc(b.display.Windows(), b.display.IsSplash)
		})
	}
	if !shown && !b.raise(ctx, ownedBy(app)) {
		b.effect().Windowless = app.Name
	}
	b.settler.Expect(settle.WindowGrace)
	return context.Cause(ctx)
}
