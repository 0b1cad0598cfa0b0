package elements

import (
	"fmt"
	"image"
	"slices"
	"strings"
)

const (
	maxName, maxValue, maxContext = 120, 200, 48
	maxChanges, maxNewText        = 6000, 1500 // bytes
	maxNamedGone                  = 12
)

// Lines words elements, one a line. ToView maps the screen to the agent's coordinates.
func Lines(all []Known, toView func(image.Point) image.Point) []string {
	alike := map[[2]string]int{}
	for _, k := range all {
		alike[[2]string{k.Role, k.Name}]++
	}
	lines := make([]string, len(all))
	for i, k := range all {
		at := toView(k.At)
		lines[i] = fmt.Sprintf("%s %s %q (%d,%d)%s", k.Ref, k.Role, Shorten(k.Name, maxName), at.X, at.Y, details(k))
		if !k.InView {
			lines[i] += " offscreen"
		}
		lines[i] += k.row(alike[[2]string{k.Role, k.Name}] > 1)
	}
	return lines
}

// row tells apart controls that have no name, or the same one.
func (k Known) row(hasTwin bool) string {
	if k.Context == "" || k.Context == k.Name || !hasTwin && k.Name != "" && k.Role != "text" {
		return ""
	}
	return fmt.Sprintf(" in %q", Shorten(k.Context, maxContext))
}

func details(k Known) string {
	var text string
	if k.Value != "" {
		text = fmt.Sprintf(" value=%q", Shorten(k.Value, maxValue))
	}
	return strings.TrimRight(text+" "+strings.Join(k.States, " "), " ")
}

// Within returns as many lines as fit in that many bytes.
func Within(lines []string, bytes int) []string {
	for i, line := range lines {
		if bytes -= len(line) + 1; bytes < 0 {
			return lines[:i:i]
		}
	}
	return lines
}

// View is the elements and text in view at one time.
type View struct {
	Elements []Known
	Texts    []string
}

// Changes words what appeared, changed or went. An element that only moved has not changed.
func Changes(before, after View, toView func(image.Point) image.Point) []string {
	was := map[string]Known{}
	for _, k := range before.Elements {
		was[k.Ref] = k
	}
	var changed, kept []string
	for i, line := range Lines(after.Elements, toView) {
		k := after.Elements[i]
		if old, ok := was[k.Ref]; !ok {
			changed = append(changed, "+ "+line)
		} else if old.Role != k.Role || old.Name != k.Name || old.Value != k.Value || !sameStates(old.States, k.States) {
			changed = append(changed, "~ "+line)
		}
		if _, ok := was[k.Ref]; ok {
			kept = append(kept, k.Ref)
		}
		delete(was, k.Ref)
	}
	lines := Within(changed, maxChanges)
	if more := len(changed) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("(%d more; computer_read lists them)", more))
	}
	lines = append(lines, reordered(before.Elements, kept)...)
	lines = append(lines, newText(before.Texts, after.Texts)...)
	if len(was) > maxNamedGone {
		return append(lines, fmt.Sprintf("- %d elements are gone or out of view", len(was)))
	}
	for _, k := range before.Elements {
		if _, gone := was[k.Ref]; gone {
			lines = append(lines, fmt.Sprintf("- %s %s %q%s", k.Ref, k.Role, Shorten(k.Name, maxContext), k.row(false)))
		}
	}
	return lines
}

// sameStates passes over what follows from a change that is reported anyway: the focus leaving, and a cover.
func sameStates(before, after []string) bool {
	implied := func(state string) bool {
		return state == "covered" || state == "focused" && !slices.Contains(after, state)
	}
	return slices.Equal(slices.DeleteFunc(slices.Clone(before), implied), slices.DeleteFunc(slices.Clone(after), implied))
}

// reordered words the stretch of the remaining elements that is in a new order, as after sorting or dragging.
func reordered(before []Known, now []string) []string {
	var was []string
	for _, k := range before {
		if slices.Contains(now, k.Ref) {
			was = append(was, k.Ref)
		}
	}
	first, last := 0, min(len(was), len(now))
	for first < last && was[first] == now[first] {
		first++
	}
	for last > first && was[last-1] == now[last-1] {
		last--
	}
	if first == last {
		return nil
	}
	return []string{"~ new order: " + Shorten(strings.Join(now[first:last], " "), maxValue)}
}

func newText(before, after []string) []string {
	had := map[string]int{}
	for _, text := range before {
		had[text]++
	}
	var fresh []string
	for _, text := range after {
		if had[text]--; had[text] < 0 {
			fresh = append(fresh, fmt.Sprintf("+ text %q", Shorten(text, maxValue)))
		}
	}
	lines := Within(fresh, maxNewText)
	if len(lines) < len(fresh) {
		return slices.Concat(lines, []string{`(more new text; computer_read with what: "text" gives it all)`})
	}
	return lines
}
