//go:build linux

package files

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"computer-mcp/internal/nearpath"
)

const maxLinesNamed = 10

// matches words where old occurs, as in "2 matches, at lines 3, 9". A step of 1 also names the matches
// that overlap.
func matches(text, old string, step int) string {
	var lines []string
	named, line, counted := 0, 1, 0
	for from := 0; named < maxLinesNamed; named++ {
		i := strings.Index(text[from:], old)
		if i < 0 {
			break
		}
		line += strings.Count(text[counted:from+i], "\n")
		counted, from = from+i, from+i+step
		lines = append(lines, strconv.Itoa(line))
	}
	total := max(named, strings.Count(text, old))
	lines = slices.Compact(lines)
	if total > named {
		lines = append(lines, "...")
	}
	switch {
	case total == 1:
		return "1 match, at line " + lines[0]
	case len(lines) == 1:
		return fmt.Sprintf("%d matches, at line %s", total, lines[0])
	}
	return fmt.Sprintf("%d matches, at lines %s", total, strings.Join(lines, ", "))
}

// notFound points at the longest start of old that the text has, give or take what fold ignores.
func notFound(text, old string) error {
	const telling = 8 // a shorter start matches by chance
	old = strings.Trim(old, "\n")
	loose, wanted := nearpath.Fold(text), nearpath.Fold(old)
	n := sort.Search(len(wanted), func(n int) bool { return !strings.Contains(loose, wanted[:n+1]) })
	if n == 0 || n < min(telling, len(wanted)) {
		return errors.New("old_text was not found, and nothing is close to its start; look at the file with read_file and copy the text exactly")
	}
	before, _, _ := strings.Cut(loose, wanted[:n])
	first := strings.Count(before, "\n")
	// The line to show is the first that is not as old has it.
	number, shown := 0, ""
	expected := strings.Split(old, "\n")[:strings.Count(wanted[:n], "\n")+1]
	for line := range strings.SplitSeq(text, "\n") {
		number, shown = number+1, line
		if number <= first {
			continue
		}
		i := number - first - 1
		if i == len(expected)-1 || line != expected[i] && (i > 0 || !strings.HasSuffix(line, expected[i])) {
			break
		}
	}
	how := "its start is close to the text"
	if n == len(wanted) {
		how = "apart from spacing, case or look-alike characters it is"
	}
	return fmt.Errorf("old_text was not found; %s at line %d, but line %d reads %q; copy the text exactly from read_file",
		how, first+1, number, shorten(shown))
}
