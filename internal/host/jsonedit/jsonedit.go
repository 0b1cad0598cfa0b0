// Package jsonedit changes one value in JSON that may have comments and trailing commas, and keeps every other byte.
package jsonedit

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// parse takes a comment that ends the text with no line end.
func parse(text string) (hujson.Value, error) { return hujson.Parse([]byte(text + "\n")) }

// Complete gives a text that holds no value, such as that of a new file, an empty object.
func Complete(text string) string {
	if root, err := parse(text + "\n{}"); err != nil || root.StartOffset <= len(text) {
		return text
	}
	eol := LineEnd(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += eol
	}
	return text + "{}" + eol
}

// LineEnd returns the line end that the text uses.
func LineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Get returns the value at the path as standard JSON, or nil if it is missing or null.
func Get(text string, path ...string) ([]byte, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	found, rest, err := walk(root, path)
	if err != nil || len(rest) > 0 || found.Value.Kind() == 'n' {
		return nil, err
	}
	found.Minimize()
	return found.Pack(), nil
}

// walk goes as far as the path leads, and returns what is left of it. Of two members with one name, the last counts.
func walk(at hujson.Value, path []string) (found hujson.Value, rest []string, err error) {
	for i, name := range path {
		object, isObject := at.Value.(*hujson.Object)
		if at.Value.Kind() == 'n' {
			return at, path[i:], nil
		}
		if !isObject {
			return at, nil, fmt.Errorf("%s is not an object", cmp.Or(strings.Join(path[:i], "."), "its content"))
		}
		known := false
		for _, member := range object.Members {
			if member.Name.Value.(hujson.Literal).String() == name {
				at, known = member.Value, true
			}
		}
		if !known {
			return at, path[i:], nil
		}
	}
	return at, nil, nil
}

// Set puts the value, which is JSON, at the path, and makes the objects that lead there.
func Set(text, value string, path ...string) (string, error) {
	root, err := parse(text)
	if err != nil {
		return "", err
	}
	at, rest, err := walk(root, path)
	switch {
	case err != nil:
		return "", err
	case len(rest) == 0:
		return text[:at.StartOffset] + value + text[at.EndOffset:], nil
	case at.Value.Kind() == 'n':
		return Set(text[:at.StartOffset]+"{}"+text[at.EndOffset:], value, path...)
	}
	return Set(insert(text, root, at, Literal(rest[0])+": null"), value, path...)
}

// Literal returns a string, or a list of them, as JSON on one line.
func Literal[T string | []string](value T) string {
	if list, isList := any(value).([]string); isList {
		items := make([]string, len(list))
		for i, item := range list {
			items[i] = Literal(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return string(hujson.String(any(value).(string)))
}

// insert adds a last member to an object, in the manner of those before it, and after their comments.
func insert(text string, root, at hujson.Value, member string) string {
	members, brace := at.Value.(*hujson.Object).Members, at.EndOffset-1
	end := len(strings.TrimRight(text[:brace], space))
	rest := strings.IndexAny(text[end:brace], "\r\n") // the blanks that end a line stay on it
	eol, outer := LineEnd(text), indentAt(text, at.StartOffset)
	before, after := eol+outer+unit(text, root), ""
	switch {
	case rest >= 0:
		end += rest
	case len(members) > 0:
		before = " "
	case !oneLine(text, root):
		after = eol + outer
	default:
		before = ""
	}
	if len(members) == 0 {
		return text[:end] + before + member + after + text[end:]
	}
	last := members[len(members)-1]
	if bytes.ContainsRune(last.Name.BeforeExtra, '\n') {
		before = eol + indentAt(text, last.Name.StartOffset)
	}
	if last.Value.AfterExtra != nil { // hujson's sign of a trailing comma
		return text[:end] + before + member + "," + text[end:]
	}
	return text[:last.Value.EndOffset] + "," + text[last.Value.EndOffset:end] + before + member + text[end:]
}

// oneLine reports whether the document has members, and all on one line.
func oneLine(text string, root hujson.Value) bool {
	return len(root.Value.(*hujson.Object).Members) > 0 && !strings.Contains(text[root.StartOffset:root.EndOffset], "\n")
}

// unit returns one level of the document's indentation.
func unit(text string, root hujson.Value) string {
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
		return cmp.Or(strings.TrimPrefix(indentAt(text, members[0].Name.StartOffset), indentAt(text, root.StartOffset)), "  ")
	}
	return "  "
}

// indentAt returns the blanks that begin the line with that offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
