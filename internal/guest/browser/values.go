package browser

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

const (
	maxProperties = 12
	stackLines    = 3
)

// value is a page's value as DevTools describes it.
type value struct {
	Type, Subtype, Description, ObjectID string
	Value                                any
	Preview                              *struct {
		Overflow   bool
		Properties []struct{ Name, Value string }
	}
}

// properties are an object's own. Asking for them runs none of the page's code.
type properties struct {
	Result []struct {
		Name       string
		Enumerable bool
		Value      *value // nil behind a getter
	}
}

var placeholder = regexp.MustCompile(`%[sdifoOc]`)

// format writes the arguments of a call to the console as the console does.
func format(args []value, lookInto func(object string) properties) string {
	var words []string
	if len(args) > 0 && args[0].Type == "string" {
		template := args[0].brief()
		args = args[1:]
		words = append(words, placeholder.ReplaceAllStringFunc(template, func(mark string) string {
			if len(args) == 0 {
				return mark
			}
			next := args[0]
			args = args[1:]
			if mark == "%c" { // a style
				return ""
			}
			return next.full(lookInto)
		}))
	}
	for _, arg := range args {
		words = append(words, arg.full(lookInto))
	}
	return strings.Join(words, " ")
}

// thrown words an exception. Its text is "Uncaught", and may go on to the message.
func thrown(text string, exception *value, lookInto func(object string) properties) string {
	if exception == nil {
		return text
	}
	if strings.Contains(text, "(in promise)") {
		return "(in promise) " + exception.full(lookInto)
	}
	return exception.full(lookInto)
}

// full gives a plain object or an array with what it holds.
func (v value) full(lookInto func(object string) properties) string {
	if !v.plain() {
		return v.brief()
	}
	var parts []string
	for _, p := range lookInto(v.ObjectID).Result {
		if p.Enumerable && p.Value != nil {
			parts = append(parts, v.member(p.Name, p.Value.brief()))
		}
	}
	return v.enclose(parts, false)
}

func (v value) plain() bool { return v.Type == "object" && (v.Subtype == "" || v.Subtype == "array") }

func (v value) brief() string {
	switch {
	case v.Subtype == "error":
		return withShortStack(v.Description)
	case v.plain() && v.Preview != nil:
		var parts []string
		for _, p := range v.Preview.Properties {
			parts = append(parts, v.member(p.Name, p.Value))
		}
		return v.enclose(parts, v.Preview.Overflow)
	case v.Description == "" && v.Value != nil:
		return fmt.Sprint(v.Value)
	}
	return cmp.Or(v.Description, v.Subtype, v.Type)
}

func (v value) member(name, text string) string {
	if v.Subtype == "array" {
		return text
	}
	return name + ": " + text
}

func (v value) enclose(parts []string, more bool) string {
	if len(parts) == 0 {
		return v.Description
	}
	if more || len(parts) > maxProperties {
		parts = append(parts[:min(len(parts), maxProperties)], "…")
	}
	if v.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// withShortStack keeps an error's message, and the names of the first functions on its stack.
func withShortStack(description string) string {
	lines := strings.Split(description, "\n    at ")
	var callers []string
	for _, line := range lines[1:] {
		if name, _, named := strings.Cut(line, " ("); named && len(callers) < stackLines {
			callers = append(callers, name)
		}
	}
	if len(callers) == 0 {
		return lines[0]
	}
	return lines[0] + " (in " + strings.Join(callers, " < ") + ")"
}
