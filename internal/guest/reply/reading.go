package reply

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

// Read is the reply to computer_read: the page of the reading that the request asks for.
func Read(reading look.Reading, request api.Read) Reply {
	r := Reply{words: func(w wording) []string { return []string{strings.Join(w.reading(reading, request), "\n")} }}
	switch reading := reading.(type) {
	case look.Elements:
		r.secrets = reading.View.Secrets
		r.data = func(w wording) data { return w.viewData(reading.Situation, reading.View, reading.Omitted) }
	case look.Text:
		r.secrets = reading.Text.Secrets
		r.data = func(w wording) data { return w.textData(reading, request.Find) }
	case look.Console:
		r.secrets = reading.Console.Secrets
	case look.Clipboard:
		r.data = func(w wording) data { return data{Text: new(w.whole(string(reading)))} }
	case look.Nothing:
		r.data = func(w wording) data {
			d := w.viewData(reading.Situation, look.View{}, 0)
			d.Text, d.Notes = new(""), append(d.Notes, w.nothingToRead(reading))
			return d
		}
	}
	return r
}

func (w wording) reading(reading look.Reading, request api.Read) []string {
	switch r := reading.(type) {
	case look.Elements:
		return w.listing(r, request)
	case look.Text:
		body := cmp.Or(r.Text.Body, "(no text; computer_observe shows what is there)")
		return slices.Concat([]string{w.heading(r.Situation), ""}, w.pageOfText(body, request), gapNotes(r.Text.Gaps))
	case look.Windows:
		return w.pageOfText(strings.Join(w.windows(r), "\n"), request)
	case look.Console:
		return w.console(r, request)
	case look.Clipboard:
		return []string{w.clipboard(string(r), request)}
	case look.Nothing:
		return []string{w.heading(r.Situation), w.nothingToRead(r)}
	}
	return nil
}

func (w wording) nothingToRead(n look.Nothing) string {
	return "Nothing to read: " + w.failure(n.Why) + "."
}

func (w wording) listing(found look.Elements, request api.Read) []string {
	lines := w.elements(found.View.Elements)
	if request.Find == "" && !request.All {
		lines = w.withTexts(found.View, lines, nil, "")
	}
	lines = page(lines, request.Offset, maxElementBytes)
	switch {
	case len(found.View.Elements) > 0:
	case request.Find != "":
		lines = append(lines, fmt.Sprintf("Nothing matches %s; try less of it, or leave find out.", w.quote(request.Find, maxMention)))
	default:
		lines = append(lines, `No controls or headings are in view; try what: "text", or computer_observe.`)
	}
	lines = append(lines, leftOut(found.View, "are covered; find or all: true lists them")...)
	if found.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("(%d more are left out; narrow the list with find)", found.Omitted))
	}
	return slices.Concat([]string{w.heading(found.Situation)}, lines, gapNotes(found.View.Gaps))
}

// pageOfText splits text into lines, long ones in several, and filters and bounds them.
func (w wording) pageOfText(text string, request api.Read) []string {
	var lines []string
	query := surface.Query{Find: request.Find}
	for line := range strings.SplitSeq(text, "\n") {
		if !query.Matches(line) {
			continue
		}
		if line == "" {
			lines = append(lines, "")
		}
		for part := range slices.Chunk([]rune(w.secrets.hide(line)), maxLine) {
			lines = append(lines, string(part))
		}
	}
	if len(lines) == 0 {
		return []string{fmt.Sprintf("No line holds %s.", w.quote(request.Find, maxMention))}
	}
	return page(lines, request.Offset, maxTextBytes)
}

func (w wording) windows(all look.Windows) (lines []string) {
	add := func(line string, active bool) {
		if active {
			line += " active"
		}
		lines = append(lines, line)
	}
	for i, window := range all.Windows {
		box := window.Bounds
		add(all.WindowRefs[i]+fmt.Sprintf(" window %s %s (%d,%d) %dx%d", w.quote(window.Title, maxTitle), window.Class, box.Min.X, box.Min.Y, box.Dx(), box.Dy()),
			window.ID == all.Active)
	}
	for i, tab := range all.Tabs {
		add(all.TabRefs[i]+" tab "+w.quote(tab.Title, maxTitle)+" "+w.address(tab.Address)+device(tab.Device), tab.Active)
	}
	if all.NoTabs != nil {
		lines = append(lines, "No tabs: "+w.failure(all.NoTabs)+".")
	}
	return lines
}

func device(d surface.Device) (words string) {
	if d.Sized() {
		words = fmt.Sprintf(" viewport=%dx%d", d.Viewport.X, d.Viewport.Y)
	}
	if d.Dark {
		words += " dark"
	}
	return words
}

// clipboard gives a text that fits exactly as it is.
func (w wording) clipboard(text string, request api.Read) string {
	switch {
	case len(text) > maxTextBytes || request.Find != "" || request.Offset != 0:
		return w.private(strings.Join(w.pageOfText(text, request), "\n"))
	case text == "":
		return "(the clipboard holds no text)"
	}
	return w.private(text)
}
