package act

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface"
)

// dateForm is how the value of a field that is typed in parts reads, and how it is typed.
type dateForm struct {
	listed, typed string
	parts         int
}

const weekForm = "2006-W01"

var (
	dateForms = map[surface.InputType]dateForm{
		surface.DateInput:     {"2006-01-02", "01022006", 3},
		surface.TimeInput:     {"15:04", "0304PM", 3},
		surface.DateTimeInput: {"2006-01-02T15:04", "01022006\t0304PM", 6},
		surface.MonthInput:    {"2006-01", "Jan\t2006", 2},
		surface.WeekInput:     {weekForm, "", 2},
	}
	week = regexp.MustCompile(`^(\d{4})-[Ww](0[1-9]|[1-4]\d|5[0-3])$`)
)

// date is a value for such a field.
type date struct {
	form          dateForm
	listed, typed string // both empty to clear it
}

func (f dateForm) parse(value string) (date, error) {
	value = strings.TrimSpace(value)
	if value == "" {
		return date{form: f}, nil
	}
	if parts := week.FindStringSubmatch(value); parts != nil && f.listed == weekForm {
		return date{form: f, listed: strings.ToUpper(value), typed: parts[2] + parts[1]}, nil
	}
	parsed, err := time.Parse(f.listed, value)
	if err != nil || f.listed == weekForm {
		return date{}, fmt.Errorf("takes a value like %s", f.listed)
	}
	return date{form: f, listed: parsed.Format(f.listed), typed: parsed.Format(f.typed)}, nil
}

// enter types it, beginning at the field's first part.
func (d date) enter(ctx context.Context, b *batch) error {
	if d.typed == "" {
		eachPart := slices.Repeat([]string{"backspace", "tab"}, d.form.parts)
		return b.press(ctx, eachPart[:len(eachPart)-1]...)
	}
	keys, _ := input.ParseText(d.typed)
	return b.devices.Type(ctx, keys)
}

func setDate(field surface.Known, form dateForm, value string) (func(context.Context, *batch) error, error) {
	d, err := form.parse(value)
	return func(ctx context.Context, b *batch) error {
		b.noteEntry(value, field.Private)
		if err := b.clickOn(ctx, field); err != nil {
			return err
		}
		b.expectValue(field, func(now string) bool {
			return strings.TrimSuffix(now, ":00") == strings.TrimSuffix(d.listed, ":00") || now == d.listed+":00"
		})
		return d.enter(ctx, b)
	}, err
}

func (b *batch) noteEntry(text string, private bool) {
	entry := Entry{Text: text, Exposure: Shown}
	if private {
		entry.Exposure = Private
	}
	b.effect().Entered = append(b.effect().Entered, entry)
}

func (b *batch) expectValue(field surface.Known, isRight func(string) bool) {
	b.expectOf(field, func(now surface.State) *Note {
		switch {
		case now.Mute && !b.pictured:
			return &Note{Kind: Unchecked, Cause: ErrMute}
		case now.Mute || isRight(now.Value):
			return nil
		}
		return &Note{Kind: Holds, Value: now.Value}
	})
}

const maxSliderSteps = 2000

func setSlider(slider surface.Known, text string) (func(context.Context, *batch) error, error) {
	r := slider.Range
	if r.Most <= r.Least {
		return nil, errors.New("cannot be typed into; drag it, or click it and use the arrow keys")
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	inRange := value >= r.Least && value <= r.Most // which NaN is not
	if err != nil || !inRange {
		return nil, fmt.Errorf("takes a number from %v to %v", r.Least, r.Most)
	}
	return func(ctx context.Context, b *batch) error {
		b.noteEntry(text, false)
		if err := b.slide(ctx, slider, value); err != nil {
			return err
		}
		b.expectValue(slider, func(now string) bool {
			held, err := strconv.ParseFloat(now, 64)
			return err == nil && math.Abs(held-value) <= 1e-9*(r.Most-r.Least)
		})
		return nil
	}, nil
}

// slide counts steps from the nearer end if their size is known. Otherwise it sets the value, or feels its way.
func (b *batch) slide(ctx context.Context, slider surface.Known, value float64) error {
	const rounding = 1e-9
	if r := slider.Range; r.Step > 0 && (r.Most-r.Least)/r.Step <= maxSliderSteps {
		if err := b.clickOn(ctx, slider); err != nil {
			return err
		}
		steps, all := int(math.Round((value-r.Least)/r.Step)), int((r.Most-r.Least)/r.Step+rounding)
		if 2*steps > all {
			return b.press(ctx, append([]string{"end"}, times(all-steps, "down")...)...)
		}
		return b.press(ctx, append([]string{"home"}, times(steps, "up")...)...)
	}
	slider, err := b.aimAt(ctx, slider)
	if err != nil {
		return err
	}
	if set, err := slider.Node.Set(ctx, value); set || err != nil {
		return elementError(ctx, slider, err)
	}
	if err := b.clickOn(ctx, slider); err != nil {
		return err
	}
	return b.feelWay(ctx, slider, value)
}

// feelWay learns from one key how far each takes the slider, and stops when that leads no nearer.
func (b *batch) feelWay(ctx context.Context, slider surface.Known, goal float64) error {
	const rounds = 8
	var last, stride float64
	pressed := 0
	for range rounds {
		state, err := b.stateOf(ctx, slider)
		if err != nil {
			return elementError(ctx, slider, err)
		}
		at, _ := strconv.ParseFloat(state.Value, 64)
		count, key := 1, "right"
		if pressed > 0 {
			stride = math.Abs(at-last) / float64(pressed)
			count = int(min(math.Round(math.Abs(goal-at)/stride), maxSliderSteps))
		}
		if at == goal || pressed > 0 && (stride == 0 || count == 0) {
			break
		}
		if goal < at {
			key = "left"
		}
		if err := b.press(ctx, times(count, key)...); err != nil {
			return err
		}
		if err := b.react(ctx); err != nil {
			return err
		}
		last, pressed = at, count
	}
	return nil
}
