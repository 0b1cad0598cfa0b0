package apps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// entries reads the desktop entries. An earlier folder's entry hides a later one of the same file name.
func entries(home string) (found []App) {
	seen := map[string]bool{}
	for _, dir := range []string{filepath.Join(home, ".local/share"), "/usr/local/share", "/usr/share"} {
		paths, _ := filepath.Glob(filepath.Join(dir, "applications", "*.desktop"))
		for _, path := range paths {
			id := strings.TrimSuffix(filepath.Base(path), ".desktop")
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || seen[id] {
				continue
			}
			seen[id] = true
			text, _ := os.ReadFile(path)
			if app, ok := parseEntry(id, string(text)); ok {
				found = append(found, app)
			}
		}
	}
	return found
}

func parseEntry(id, text string) (App, bool) {
	fields, inEntry := map[string]string{}, false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inEntry = line == "[Desktop Entry]"
		} else if key, value, ok := strings.Cut(line, "="); ok && inEntry {
			fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	command := splitExec(fields["Exec"])
	if len(command) == 0 || fields["Hidden"] == "true" || fields["NoDisplay"] == "true" || fields["OnlyShowIn"] != "" {
		return App{}, false
	}
	names := []string{id, fields["Name"], fields["GenericName"], fields["StartupWMClass"], id[strings.LastIndex(id, ".")+1:]}
	if len(command) <= 2 && (len(command) == 1 || strings.HasPrefix(command[1], "%")) {
		names = append(names, filepath.Base(command[0]))
	}
	for i := range names {
		names[i] = strings.ToLower(names[i])
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	return App{Name: fields["Name"], names: names, command: command, terminal: fields["Terminal"] == "true"}, true
}

// splitExec splits an Exec value into words. Inside double quotes, a backslash escapes the next character.
func splitExec(value string) (words []string) {
	var word strings.Builder
	quoted, escaped, begun := false, false, false
	for _, r := range strings.ReplaceAll(value, `\\`, `\`) + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quoted:
			escaped = true
		case r == '"':
			quoted, begun = !quoted, true
		case r != ' ' || quoted:
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	return words
}
