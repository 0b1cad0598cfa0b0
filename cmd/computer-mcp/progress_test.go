package main

import (
	"bufio"
	"strings"
	"testing"

	"github.com/creack/pty"

	"computer-mcp/internal/host/release"
)

func TestTheReasonForABuildStaysOnATerminal(t *testing.T) {
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = screen.Close() }()
	reason := release.Unused + strings.Repeat("long ", 30)
	show, finish := progressOn(terminal)
	show("pulling")
	show(reason)
	show("building")
	finish()
	defer func() { _ = terminal.Close() }()
	_, _ = terminal.WriteString("\n")
	if first, _ := bufio.NewReader(screen).ReadString('\n'); !strings.HasSuffix(first, "\r"+reason+"\r\n") {
		t.Errorf("got %q", first)
	}
}
