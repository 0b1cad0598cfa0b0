//go:build linux

// Package pdf reads a PDF's text with Poppler's programs. Its errors follow the document's name.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"computer-mcp/internal/guest/system/proc"
)

const timeLimit = 15 * time.Second

// The causes that a reader can do something about.
var (
	ErrEncrypted = errors.New("is encrypted; with its password, use shell: pdftotext -upw PASSWORD FILE -")
	ErrDamaged   = errors.New("is damaged or incomplete")
	errTooSlow   = errors.New("is too large or complex to read in 15 s; use shell with pdftotext, or look at it with open_path")
	errFull      = errors.New("enough text")
)

var (
	pageCount = regexp.MustCompile(`(?m)^Pages: +(\d+)$`)
	wideGap   = regexp.MustCompile(` {3,}`)
	leader    = regexp.MustCompile(`( ?\.){6,}`)
	blankRun  = regexp.MustCompile(`\n{3,}`)
	margin    = regexp.MustCompile(`(?m)^ +| +$`)
)

// Is reports whether a file that starts so is a PDF.
func Is(start []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \r\n"), []byte("%PDF-"))
}

// Document is a PDF: the file at an absolute path, or else the data.
type Document struct {
	Path string
	Data []byte
}

// Text is some of a document's pages.
type Text struct {
	First, Total int
	Pages        []string
	Cut          bool // the one page was too long to give whole
	Damaged      bool // so that text may be missing
}

// Last is the number of the last page that it holds.
func (t Text) Last() int { return t.First + len(t.Pages) - 1 }

// Blank reports whether none of its pages has text, as when they are scanned.
func (t Text) Blank() bool { return strings.Join(t.Pages, "") == "" }

// String puts each page under its number.
func (t Text) String() string {
	var pages []string
	for i, page := range t.Pages {
		pages = append(pages, t.headed(i, page))
	}
	return strings.Join(pages, "\n")
}

func (t Text) headed(i int, page string) string {
	return fmt.Sprintf("--- page %d of %d ---\n%s\n", t.First+i, t.Total, cmp.Or(page, "(no text; it may be a picture)"))
}

// Read returns pages from the first on: no more than count unless that is zero, and as many as fit in that many bytes
// and in the time limit.
func (d Document) Read(ctx context.Context, first, count, budget int) (Text, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
	defer cancel()
	total, err := d.countPages(ctx)
	if err != nil {
		return Text{}, err
	}
	if first > total {
		return Text{}, fmt.Errorf("has %d pages, and for a PDF offset counts those; use a smaller one than %d", total, first)
	}
	last := total
	if count > 0 && count <= total-first {
		last = first + count - 1
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	pages := &collector{text: Text{First: first, Total: total}, budget: budget, full: func() { stop(errFull) }}
	// The layout keeps the cells of a table's row on one line.
	cmd := d.command("pdftotext", "-layout", "-enc", "UTF-8", "-f", strconv.Itoa(first), "-l", strconv.Itoa(last))
	cmd.Args, cmd.Stdout = append(cmd.Args, "-"), pages
	complaints, err := run(ctx, cmd)
	pages.text.Damaged = strings.Contains(complaints, "Syntax Error")
	if len(pages.text.Pages) == 0 {
		return Text{}, cmp.Or(err, damage(complaints))
	}
	return pages.text, nil
}

func (d Document) countPages(ctx context.Context) (int, error) {
	var facts proc.Tail
	cmd := d.command("pdfinfo")
	cmd.Stdout = &facts
	complaints, err := run(ctx, cmd)
	if err != nil {
		return 0, err
	}
	found := pageCount.FindAllStringSubmatch(facts.String(), -1)
	if found == nil {
		return 0, damage(complaints)
	}
	return strconv.Atoi(found[len(found)-1][1]) // the title, which may say anything, comes before it
}

func (d Document) command(program string, options ...string) *exec.Cmd {
	cmd := exec.Command(program, append(options, cmp.Or(d.Path, "-"))...)
	if d.Path == "" {
		cmd.Stdin = bytes.NewReader(d.Data)
	}
	return cmd
}

// run returns what a program has complained of, which it may do and still succeed.
func run(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var complaints proc.Tail
	cmd.Stderr = &complaints
	process, err := proc.Start(cmd, proc.Expendable)
	if err != nil {
		return "", fmt.Errorf("cannot be read (%w); if that program is missing, install the package poppler-utils", err)
	}
	if !process.Wait(ctx) {
		<-process.Done()
		return complaints.String(), context.Cause(ctx)
	}
	const killed = 128 + 9
	switch code := process.ExitCode(); {
	case code == 0:
	case code == killed:
		err = errors.New("needs more memory to read than the computer has")
	case strings.Contains(complaints.String(), "Incorrect password"):
		err = ErrEncrypted
	default:
		err = damage(complaints.String())
	}
	return complaints.String(), err
}

func damage(complaints string) error {
	lines := strings.Split(strings.TrimSpace(complaints), "\n")
	return fmt.Errorf("%w (%.200s); get it again from where it came", ErrDamaged, cmp.Or(lines[len(lines)-1], "it has no pages"))
}

// collector takes pages, each of which ends in a form feed, until they fill the budget.
type collector struct {
	text    Text
	budget  int
	full    func()
	pending []byte
}

func (c *collector) Write(p []byte) (int, error) {
	const longestPage = 8 << 20 // before its spaces are squeezed
	c.pending = append(c.pending, p...)
	for c.budget > 0 {
		page, rest, whole := bytes.Cut(c.pending, []byte("\f"))
		if !whole && len(page) < longestPage {
			return len(p), nil
		}
		c.add(tidy(string(page)), whole)
		c.pending = rest
	}
	c.pending = nil
	c.full()
	return len(p), nil
}

func (c *collector) add(page string, whole bool) {
	t := &c.text
	c.budget -= len(t.headed(len(t.Pages), page)) + 1
	switch {
	case whole && c.budget >= 0:
		t.Pages = append(t.Pages, page)
		return
	case len(t.Pages) == 0:
		t.Pages, t.Cut = []string{strings.ToValidUTF8(page[:max(0, len(page)+min(0, c.budget))], "")}, true
	}
	c.budget = 0
}

// tidy leaves two spaces between columns, one empty line between paragraphs, and no rows of dots.
func tidy(page string) string {
	page = margin.ReplaceAllString(wideGap.ReplaceAllString(strings.ToValidUTF8(page, "\ufffd"), "  "), "")
	page = leader.ReplaceAllString(page, " …")
	return strings.Trim(blankRun.ReplaceAllString(page, "\n\n"), "\n")
}
