package native

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/guest/surface"
)

const (
	terminalLines = 40
	// mostLines bounds the lines that a search of a terminal gives. They are the latest.
	mostLines = 100
	// pageLength bounds the characters of one view of a terminal.
	pageLength = 20_000
)

func (n *node) lastLines(ctx context.Context) []string {
	lines := strings.Split(strings.TrimRight(n.text(ctx, pageLength, true), "\n "), "\n")
	return slices.DeleteFunc(lines[max(0, len(lines)-terminalLines):], func(line string) bool { return line == "" })
}

// terminalPage is what a terminal shows with its scroll bar at a value.
type terminalPage struct {
	at   float64
	text string
}

// pages returns the whole scrollback, oldest first. A terminal tells only what it shows, so it is scrolled through and put back.
func (n *node) pages(ctx context.Context, bar *node) (pages []terminalPage, whole bool) {
	line := n.characterBox(ctx, 0).Dy()
	if bar == nil || line == 0 || n.box.Dy() < line {
		return []terminalPage{{text: n.text(ctx, pageLength, true)}}, true
	}
	was, first, last := bar.number(ctx, "CurrentValue"), bar.number(ctx, "MinimumValue"), bar.number(ctx, "MaximumValue")
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		if was == last { // more may have come
			was = bar.number(ctx, "MaximumValue")
		}
		_ = bar.setNumber(ctx, was) // the terminal has gone or hangs
	}()
	for at := last; !whole && bar.setNumber(ctx, at) == nil; at = max(first, at-float64(n.box.Dy()/line)) {
		pages, whole = append(pages, terminalPage{at, n.wholeText(ctx)}), at <= first
	}
	slices.Reverse(pages)
	if whole && len(pages) > 1 && pages[1].at-pages[0].at < float64(n.box.Dy()/line) {
		pages[0].text = withoutOverlap(pages[0].text, pages[1].text)
	}
	return pages, whole
}

// withoutOverlap takes off the end of a text what the next one begins with.
func withoutOverlap(text, next string) string {
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(next, text[i:]) {
			return text[:i]
		}
	}
	return text
}

// linesOf returns each line with the page on which it ends.
func linesOf(pages []terminalPage) (lines []terminalPage) {
	start := ""
	for i, page := range pages {
		for line := range strings.Lines(page.text) {
			if start += line; strings.HasSuffix(line, "\n") || i == len(pages)-1 {
				lines, start = append(lines, terminalPage{page.at, surface.Tidy(start)}), ""
			}
		}
	}
	return lines
}

// terminalLine is a line that a search found. Aiming at it scrolls to its page.
type terminalLine struct {
	*target
	terminalPage
	bar *node
	nth int // among those with its text
}

func (t *terminalLine) Key() string {
	return fmt.Sprintf("%s/%d/%s", t.key(), t.nth, t.text)
}

func (t *terminalLine) Aim(ctx context.Context, pointer surface.Pointer) error {
	if t.bar != nil {
		if err := within(ctx, func(ctx context.Context) error { return t.bar.setNumber(ctx, t.at) }); err != nil {
			return err
		}
	}
	return t.target.Aim(ctx, pointer)
}

// searchTerminal lists the lines that match.
func (l *lister) searchTerminal(ctx context.Context, n *node, terminal surface.Element) {
	bar := n.parent.scrollBar(vertical)
	pages, whole := n.pages(ctx, bar)
	l.Gaps.Cut = l.Gaps.Cut || !whole
	lines := slices.DeleteFunc(linesOf(pages), func(line terminalPage) bool { return !l.query.Matches(line.text) })
	left := max(0, len(lines)-mostLines)
	l.Omitted += left
	shown, seen := surface.Tidy(n.text(ctx, pageLength, true)), map[string]int{}
	for _, line := range lines[left:] {
		seen[line.text]++
		l.add(surface.Element{
			Node: &terminalLine{terminal.Node.(*target), line, bar, seen[line.text]}, Role: surface.PlainText, Name: line.text,
			At: terminal.At, InView: strings.Contains(shown, line.text),
		}, n)
	}
}
