// Package apps finds installed applications and works out what an address or a file should open with.
package apps

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// App is something that can be launched.
type App struct {
	Name    string
	Browser bool // the screen's browser, which the screen starts itself

	names    []string // lower case; what it answers to, and what its windows' class may be
	command  []string // may hold a desktop entry's field codes
	terminal bool     // needs a terminal to run in
}

const terminalProgram = "lxterminal"

var (
	browserApp  = App{Name: "Chromium", Browser: true, names: []string{"browser", "chromium", "chrome", "google-chrome", "google chrome", "chromium-browser", "web browser"}}
	terminalApp = App{Name: "Terminal", names: []string{"terminal", terminalProgram}, command: []string{terminalProgram, "--no-remote"}}
)

// Find looks a name up as browser or terminal, then among desktop entries, then on PATH.
func Find(name, home string) (App, error) {
	wanted := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(name), ".desktop"))
	if wanted == "editor" {
		wanted = "text editor"
	}
	known := append([]App{browserApp, terminalApp}, entries(home)...)
	if i := slices.IndexFunc(known, func(a App) bool { return slices.Contains(a.names, wanted) }); i >= 0 {
		return known[i], nil
	}
	for _, candidate := range []string{name, filepath.Join(home, ".local/bin", name), filepath.Join("/usr/games", name)} {
		if path, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(path) {
			return App{Name: name, names: []string{strings.ToLower(filepath.Base(path))}, command: []string{path}}, nil
		}
	}
	installed := []string{"browser", "terminal"}
	for _, app := range known[2:] {
		if !app.terminal && !slices.Contains(browserApp.names, app.names[0]) && app.names[0] != terminalProgram {
			installed = append(installed, app.Name)
		}
	}
	return App{}, fmt.Errorf("no application is named %.80q; installed: %s. Give a name with no arguments, or install "+
		"more through shell with `sudo apt-get update && sudo apt-get install -y PACKAGE`", name, strings.Join(installed, ", "))
}

// Owns reports whether a window with this WM_CLASS belongs to the application.
func (a App) Owns(instance, class string) bool {
	return slices.Contains(a.names, strings.ToLower(class)) || slices.Contains(a.names, strings.ToLower(instance))
}

// Command returns the command line that opens the target, which may be the zero Target.
func (a App) Command(target Target) []string {
	argument := cmp.Or(target.Path, target.URL)
	if a.Name == terminalApp.Name {
		if info, err := os.Stat(argument); err == nil && !info.IsDir() {
			argument = filepath.Dir(argument)
		}
		if target.Path == "" {
			return a.command
		}
		return append(slices.Clone(a.command), "--working-directory="+argument)
	}
	var line []string
	for _, word := range a.command {
		switch word {
		case "%f", "%F", "%u", "%U":
			if argument != "" {
				line, argument = append(line, argument), ""
			}
		case "%i", "%c", "%k":
		default:
			line = append(line, strings.ReplaceAll(word, "%%", "%"))
		}
	}
	if argument != "" {
		line = append(line, argument)
	}
	if a.terminal {
		return append(append(slices.Clone(terminalApp.command), "-e"), line...)
	}
	return line
}
