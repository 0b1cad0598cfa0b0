package main

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"computer-mcp/internal/settings"
)

//go:embed demo.html
var demoPage string

const (
	demoPath = "/tmp/computer-mcp-demo.html"
	demoName = "Zoë Ångström"
	demoNote = "Hello, 世界! Привет 👋"
)

type demoCommand struct{}

func (demoCommand) Run(ctx context.Context, given lookup) error {
	interactive := isTerminal(os.Stdin) && isTerminal(os.Stdout)
	s := demoSettings(given, interactive)
	if err := s.Check(); err != nil {
		return err
	}
	computer := newComputer(s)
	if _, err := prepare(ctx, computer, false); err != nil {
		return err
	}
	a, err := newAgent(ctx, computer, s)
	if err != nil {
		return err
	}
	defer a.close()
	viewer, err := a.start(ctx, "Demo: sign the guest book")
	if err != nil {
		return err
	}
	result, err := signGuestBook(ctx, a)
	if err != nil {
		return err
	}
	screenshot, err := save(result)
	if err != nil {
		return err
	}
	if title := result.activeWindow(); !strings.HasPrefix(title, "Signed by "+demoName+": "+demoNote) {
		return fmt.Errorf("the form was not filled in as typed: the window's title is %q; see %s", title, screenshot)
	}
	if engine, _ := computer.Engine(ctx); !interactive && engine != nil && engine.Remote { // the link ends with this process
		viewer = "run `computer-mcp view`"
	}
	fmt.Printf("\nThe page's title is now: %s\nscreenshot: %s\nviewer: %s\n", result.activeWindow(), screenshot, viewer)
	if interactive {
		fmt.Print("\nOpen the link to see the screen live. Press Enter to end the session. ")
		awaitEnter(ctx)
	}
	return nil
}

func demoSettings(given lookup, interactive bool) settings.Settings {
	return settings.New(func(name string) string {
		switch {
		case name == "SCREEN_SIZE": // the click aims at a fixed point
			return "1280x800"
		case name == "OPEN" && !interactive:
			return cmp.Or(given(name), settings.OpenNone)
		}
		return given(name)
	})
}

func signGuestBook(ctx context.Context, a *agent) (reply, error) {
	if _, err := a.call(ctx, "write_file", "write a form to "+demoPath, object{"path": demoPath, "content": demoPage}); err != nil {
		return reply{}, err
	}
	if _, err := a.call(ctx, "open_path", "open it in Chromium", object{"path": demoPath}); err != nil {
		return reply{}, err
	}
	return a.call(ctx, "computer_act", "click, type a name and a note, press Enter", object{"actions": []object{
		{"kind": "click", "x": 640, "y": 345},
		{"kind": "type", "text": demoName},
		{"kind": "key", "key": "tab"},
		{"kind": "type", "text": demoNote},
		{"kind": "key", "key": "enter"},
	}})
}

func save(r reply) (string, error) {
	if r.image == nil {
		return "", fmt.Errorf("the screen did not change when the form was filled in; the reply was:\n%s", r.text)
	}
	path, err := filepath.Abs("computer-mcp-demo." + strings.TrimPrefix(r.imageType, "image/"))
	if err == nil {
		err = os.WriteFile(path, r.image, 0o644)
	}
	if err != nil {
		return "", fmt.Errorf("cannot save the screenshot: %w; run the demo in a folder that you can write to", err)
	}
	return path, nil
}

func awaitEnter(ctx context.Context) {
	pressed := make(chan struct{})
	go func() {
		defer close(pressed)
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
	}()
	select {
	case <-pressed:
	case <-ctx.Done():
		fmt.Println()
	}
}
