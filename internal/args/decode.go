package args

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// maxEmbedded bounds an array or object that is sent as JSON text, which the transport's limits cannot see into.
const maxEmbedded = 1 << 20

// maxItems is far above any tool's own limit. An item can take many times more memory than its text.
const maxItems = 1000

// Decode fills the struct T from a JSON object and returns the paths of the arguments that it ignored, such
// as "actions[1].speed". It descends only as deep as T does. Errors name the argument and are written for a model.
func Decode[T any](raw json.RawMessage) (value T, ignored []string, err error) {
	raw = bytes.TrimSpace(raw)
	if unset(raw, reflect.TypeFor[T]()) {
		raw = []byte("{}")
	}
	var d decoder
	err = d.object(raw, reflect.ValueOf(&value).Elem(), "")
	return value, d.ignored, err
}

// IgnoredNote tells a model of the arguments that Decode ignored.
func IgnoredNote(names []string) string {
	const maxIgnored = 10
	note := "Ignored unknown arguments: " + strings.Join(names[:min(len(names), maxIgnored)], ", ")
	if len(names) > maxIgnored {
		note += fmt.Sprintf(" and %d more", len(names)-maxIgnored)
	}
	return note + "."
}

type decoder struct{ ignored []string }

func (d *decoder) value(raw []byte, into reflect.Value, path string, enum []string) error {
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.value(raw, into.Elem(), path, enum)
	case reflect.Struct:
		return d.object(raw, into, path)
	case reflect.Slice:
		return d.list(raw, into, path, enum)
	}
	if want := scalar(raw, into, enum); want != "" {
		return mismatch(path, want, raw)
	}
	return nil
}

func (d *decoder) object(raw []byte, into reflect.Value, path string) error {
	var members map[string]json.RawMessage
	if json.Unmarshal(embedded(raw), &members) != nil {
		return mismatch(cmp.Or(path, "the arguments"), "an object", raw)
	}
	if path != "" {
		path += "."
	}
	var failure error
	for _, f := range fieldsOf(into.Type()) {
		if member := take(members, f); member != nil {
			failure = cmp.Or(failure, d.value(member, into.FieldByIndex(f.Index), path+f.name, f.enum))
		} else if f.required {
			failure = cmp.Or(failure, missing(path+f.name, f))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		d.ignored = append(d.ignored, path+excerpt(name))
	}
	return failure
}

// take removes a field from the members, under its name or else an alias. It returns nil if it is unset.
func take(members map[string]json.RawMessage, f field) []byte {
	for _, name := range append([]string{f.name}, f.aliases...) {
		member := members[name]
		delete(members, name)
		if !unset(member, f.Type) || f.empty && string(member) == `""` {
			return member
		}
	}
	return nil
}

func (d *decoder) list(raw []byte, into reflect.Value, path string, enum []string) error {
	element := into.Type().Elem()
	var items []json.RawMessage
	if text := embedded(raw); !bytes.HasPrefix(text, []byte("[")) {
		items = []json.RawMessage{raw}
	} else if err := json.Unmarshal(text, &items); err != nil {
		if element.Kind() != reflect.String {
			return fmt.Errorf("%s must be an array, and its text is not valid JSON: %w", path, err)
		}
		items = []json.RawMessage{raw}
	}
	if len(items) > maxItems {
		return fmt.Errorf("%s has %d items, far more than the tool takes; send less at a time", path, len(items))
	}
	for i, item := range items {
		if element.Kind() == reflect.String && unset(item, element) {
			continue
		}
		next := reflect.New(element).Elem()
		if err := d.value(item, next, fmt.Sprintf("%s[%d]", path, i), enum); err != nil {
			return err
		}
		into.Set(reflect.Append(into, next))
	}
	return nil
}

func unset(raw []byte, t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch string(raw) {
	case "", "null", `""`:
		return true
	case `"null"`:
		return t.Kind() != reflect.String
	}
	return false
}

// embedded returns the content of a JSON string, and any other value as it is.
func embedded(raw []byte) []byte {
	var text string
	if len(raw) > maxEmbedded || !bytes.HasPrefix(raw, []byte(`"`)) || json.Unmarshal(raw, &text) != nil {
		return raw
	}
	return []byte(strings.TrimSpace(text))
}

func mismatch(path, want string, raw []byte) error {
	return fmt.Errorf("%s must be %s, not %s", path, want, excerpt(string(raw[:min(len(raw), 1000)])))
}

func missing(path string, f field) error {
	switch {
	case f.enum != nil:
		return fmt.Errorf("%s is required: give %s", path, oneOf(f.enum))
	case f.hint != "":
		return fmt.Errorf("%s is required (%s)", path, strings.TrimSuffix(f.hint, "."))
	}
	return fmt.Errorf("%s is required", path)
}

func excerpt(text string) string {
	const limit = 60
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
