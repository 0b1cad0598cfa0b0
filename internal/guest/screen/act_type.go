package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/surface/web"
)

func (p planner) typeText(a api.Action) (step, error) {
	if a.Text == "" && !a.Clear {
		return step{}, errors.New("needs text")
	}
	var field elements.Known
	if a.Ref != "" {
		var err error
		if field, err = p.refs.Find(a.Ref); err != nil {
			return step{}, err
		}
	}
	first, text, badValue := keysFor(field, a)
	keys, badText := input.ParseText(text)
	return step{sends: true, grace: typingGrace, typed: len(keys), run: func(ctx context.Context, b *batch) error {
		if field.Node != nil {
			if err := b.clickOn(ctx, field); err != nil {
				return err
			}
		}
		if err := b.press(ctx, first...); err != nil || len(keys) == 0 {
			return err
		}
		return b.send(ctx, keys[len(keys)-1], func() error { return b.typeWatched(ctx, text, keys) })
	}}, cmp.Or(badValue, badText)
}

// dateForms gives, for each kind of field that is typed in parts, how its value reads and how it is typed.
var dateForms = map[string]struct {
	listed, typed string
	parts         int
}{
	"type=date":           {"2006-01-02", "01022006", 3},
	"type=time":           {"15:04", "0304PM", 3},
	"type=datetime-local": {"2006-01-02T15:04", "01022006\t0304PM", 6},
	"type=month":          {"2006-01", "Jan\t2006", 2},
}

// keysFor returns the keys to press once a field has been clicked, and the text to type after them.
func keysFor(field elements.Known, a api.Action) (first []string, text string, err error) {
	for _, state := range field.States {
		if form, ok := dateForms[state]; ok && a.Text == "" {
			return slices.Repeat([]string{"backspace", "tab"}, form.parts)[:2*form.parts-1], "", nil
		} else if ok {
			value, err := time.Parse(form.listed, strings.TrimSpace(a.Text))
			if err != nil {
				return nil, "", fmt.Errorf("%s takes a value like %s", field.Label(), form.listed)
			}
			return nil, value.Format(form.typed), nil
		}
	}
	switch {
	case field.Role == "slider":
		first, err = slide(field, a.Text)
		return first, "", err
	case slices.Contains([]string{"button", "link", "checkbox", "radio", "tab", "menuitem", "heading"}, field.Role):
		return nil, "", fmt.Errorf("%s is no text field; click it instead", field.Label())
	case field.Role == "terminal" && a.Clear:
		first = []string{"ctrl+u"}
	case a.Clear:
		first = []string{"ctrl+a", "backspace"}
	case field.Node != nil && field.Role != "terminal":
		first = []string{"ctrl+end"}
	}
	return first, a.Text, nil
}

// slide returns the keys that take a slider to a value, from its nearer end.
func slide(slider elements.Known, text string) ([]string, error) {
	const maxSteps = 2000
	least, most, step := slider.Scale[0], slider.Scale[1], slider.Scale[2]
	if step <= 0 || (most-least)/step > maxSteps {
		return nil, fmt.Errorf("%s cannot be typed into; drag it, or click it and use the arrow keys", slider.Label())
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if inRange := value >= least && value <= most; err != nil || !inRange {
		return nil, fmt.Errorf("%s takes a number from %v to %v", slider.Label(), least, most)
	}
	up, all := int(math.Round((value-least)/step)), int((most-least)/step+1e-9)
	if 2*up > all {
		return append([]string{"end"}, slices.Repeat([]string{"down"}, max(0, all-up))...), nil
	}
	return append([]string{"home"}, slices.Repeat([]string{"up"}, up)...), nil
}

// typeWatched types keys, and notes for the timeline the parts that went into no password field.
func (b *batch) typeWatched(ctx context.Context, text string, keys []input.Keysym) error {
	const maxLooks = 5
	if !b.config.Recorded {
		return b.typeKeys(ctx, keys)
	}
	runes := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	var shown strings.Builder
	for look := 1; len(keys) > 0; look++ {
		var field elements.Field
		var echo func(context.Context) string
		n := len(keys)
		if look <= maxLooks {
			field, echo = b.focused(ctx)
			// The keyboard may move on at a tab, or at a newline in a field of one line.
			if i := slices.IndexFunc(runes, func(r rune) bool { return r == '\t' || field != elements.ManyLines && (r == '\n' || r == '\r') }); i >= 0 {
				n = i + 1
			}
		}
		part := string(runes[:n])
		words := strings.TrimRight(part, "\r\n\t")
		// A terminal shows what is typed, unless it is a password.
		echoes := func() int {
			if field != elements.Terminal {
				return 0
			}
			return strings.Count(echo(ctx), words)
		}
		before := echoes()
		if err := b.typeKeys(ctx, keys[:n]); err != nil {
			return err
		}
		if keys, runes = keys[n:], runes[n:]; len(keys) > 0 || field == elements.Terminal {
			b.letPageReact(ctx)
		}
		if field == elements.Unknown || field == elements.Terminal && echoes() <= before {
			part = elements.Mask(words) + part[len(words):]
		}
		shown.WriteString(part)
	}
	b.typed[b.step] = shown.String()
	return nil
}

// focused returns the kind of field that has the keyboard, as far as can be told quickly.
func (s *Screen) focused(ctx context.Context) (elements.Field, func(context.Context) string) {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	f := s.front(ctx)
	if f.tab != nil {
		return web.Focused(ctx, f.tab), nil
	}
	app, err := s.native.Find(ctx, f.window)
	if err != nil {
		return elements.Unknown, nil
	}
	return app.Focused(ctx)
}
