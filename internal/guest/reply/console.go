package reply

import (
	"fmt"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

const maxProblem = 600 // characters

func (w wording) console(found look.Console, request api.Read) []string {
	c, lines := found.Console, []string{w.heading(found.Situation)}
	var problems []string
	for _, p := range c.Problems {
		problems = append(problems, w.problem(p))
	}
	switch {
	case len(problems) > 0:
		lines = append(lines, w.pageOfText(strings.Join(problems, "\n"), request)...)
	case c.Unread == nil && !c.Dropped:
		lines = append(lines, "No errors, exceptions or failed requests since the page loaded.")
	default:
		lines = append(lines, "None found.")
	}
	if c.Dropped {
		lines = append(lines, "Earlier ones may be missing, as the page has cleared its console or logged too much to keep.")
	}
	if c.Unread != nil {
		lines = append(lines, "Errors and exceptions may be missing: "+w.failure(c.Unread)+".")
	}
	return lines
}

func (w wording) problem(p surface.Problem) string {
	line := string(p.Kind)
	if p.Count > 1 {
		line += fmt.Sprintf(" (%d times)", p.Count)
	}
	line += ": " + w.clip(surface.Tidy(p.Text), maxProblem)
	switch {
	case p.Address == "":
		return line
	case p.Line == 0:
		return line + " " + w.address(p.Address)
	}
	return fmt.Sprintf("%s at %s line %d", line, w.address(p.Address), p.Line)
}
