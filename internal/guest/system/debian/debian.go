// Package debian says how to install what the computer lacks.
package debian

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed" // for the index
	"fmt"
	"strings"
)

// index has a line for each command, in order: its name, then the packages that have it, the likeliest first.
// It is made by generate.go.
//
//go:embed commands.txt.gz
var index []byte

// Install returns the shell command that installs packages.
func Install(packages string) string {
	return "sudo apt-get update && sudo apt-get install -y --no-install-recommends " + packages
}

// Advice says how to get a command, or nothing if Debian has none of that name.
func Advice(command string) string {
	packages := packagesWith(command)
	if len(packages) == 0 {
		return ""
	}
	others := ""
	if len(packages) > 1 {
		others = " (also in " + strings.Join(packages[1:], ", ") + ")"
	}
	return fmt.Sprintf("Debian has %s%s: %s", command, others, Install(packages[0]))
}

// NotFound is what an interactive shell says of a command that it does not find.
func NotFound(command string) string {
	return strings.TrimSpace(command + ": command not found\n" + Advice(command))
}

// packagesWith reads the index afresh, which takes a few milliseconds and leaves nothing in memory.
func packagesWith(command string) []string {
	text, err := gzip.NewReader(bytes.NewReader(index))
	if err != nil {
		return nil
	}
	for lines := bufio.NewScanner(text); lines.Scan(); {
		if name, packages, _ := bytes.Cut(lines.Bytes(), []byte(" ")); string(name) == command {
			return strings.Fields(string(packages))
		}
	}
	return nil
}
