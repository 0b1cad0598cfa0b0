package act

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"computer-mcp/internal/guest/surface"
)

// keystrokes are what sets a field once it has been clicked: named keys, then text.
type keystrokes struct {
	keys []string
	text string
}

// dateForm is how the value of a field that is typed in parts reads, and how it is typed.
type dateForm struct {
	listed, typed string
	parts         int
}

var dateForms = map[surface.InputType]dateForm{
	surface.DateInput:     {"2006-01-02", "01022006", 3},
	surface.TimeInput:     {"15:04", "0304PM", 3},
	surface.DateTimeInput: {"2006-01-02T15:04", "01022006\t0304PM", 6},
	surface.MonthInput:    {"2006-01", "Jan\t2006", 2},
}

var takeNoText = []surface.Role{
	surface.Button, surface.Link, surface.Checkbox, surface.Radio, surface.TabRole, surface.MenuItem, surface.Heading,
}

// keysToSet returns the keystrokes that give a date field or a slider a value. It returns nil for a field of plain text.
func keysToSet(field surface.Element, value string) (*keystrokes, error) {
	if form, ok := dateForms[field.Input]; ok {
		return form.keysToSet(value)
	}
	if field.Role == surface.Slider {
		return keysToSlide(field.Range, value)
	}
	if slices.Contains(takeNoText, field.Role) {
		return nil, errors.New("is no text field; click it instead")
	}
	return nil, nil
}

func (f dateForm) keysToSet(value string) (*keystrokes, error) {
	if value == "" {
		eachPart := slices.Repeat([]string{"backspace", "tab"}, f.parts)
		return &keystrokes{keys: eachPart[:len(eachPart)-1]}, nil
	}
	parsed, err := time.Parse(f.listed, strings.TrimSpace(value))
	if err != nil {
		return nil, fmt.Errorf("takes a value like %s", f.listed)
	}
	return &keystrokes{text: parsed.Format(f.typed)}, nil
}

// keysToSlide starts from the slider's nearer end.
func keysToSlide(r surface.Range, text string) (*keystrokes, error) {
	const maxSteps, rounding = 2000, 1e-9
	if r.Step <= 0 || (r.Most-r.Least)/r.Step > maxSteps {
		return nil, errors.New("cannot be typed into; drag it, or click it and use the arrow keys")
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	inRange := value >= r.Least && value <= r.Most // which NaN is not
	if err != nil || !inRange {
		return nil, fmt.Errorf("takes a number from %v to %v", r.Least, r.Most)
	}
	steps := int(math.Round((value - r.Least) / r.Step))
	all := int((r.Most-r.Least)/r.Step + rounding)
	if 2*steps > all {
		return &keystrokes{keys: append([]string{"end"}, times(all-steps, "down")...)}, nil
	}
	return &keystrokes{keys: append([]string{"home"}, times(steps, "up")...)}, nil
}
