package jsonedit

import (
	"strings"
	"testing"
)

var edits = []struct{ name, before, after string }{
	{"a new file", "", "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"},
	{"only a comment", "// mine", "// mine\n{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"},
	{"tabs and CRLF", "{\r\n\t\"z\": 0\r\n}", "{\r\n\t\"z\": 0,\r\n\t\"a\": {\r\n\t\t\"b\": 1\r\n\t}\r\n}"},
	{"one line", `{"z":0}`, `{"z":0, "a": {"b": 1}}`},
	{"one line in many", "{\n  \"a\": { \"z\": 0 }\n}", "{\n  \"a\": { \"z\": 0, \"b\": 1 }\n}"},
	{"comments", "{\"a\": {\n    \"z\": 0 // zero \n    /* end */\n}} // last", "{\"a\": {\n    \"z\": 0, // zero \n    /* end */\n    \"b\": 1\n}} // last"},
	{"a comment before the brace", "{\"a\": {\"z\": 0 // zero\n}}", "{\"a\": {\"z\": 0, // zero\n  \"b\": 1\n}}"},
	{"a comment and no member", "{\n    \"a\": {\n        // none\n    }\n}", "{\n    \"a\": {\n        // none\n        \"b\": 1\n    }\n}"},
	{"trailing commas", "{\n \"a\": {\n  \"z\": 0,\n },\n}", "{\n \"a\": {\n  \"z\": 0,\n  \"b\": 1,\n },\n}"},
	{"null", `{"a": null}`, `{"a": {"b": 1}}`},
	{"a value that is there", `{"a": {"b": /* old */ [0] /* kept */, "c": 1e400}}`, `{"a": {"b": /* old */ 1 /* kept */, "c": 1e400}}`},
	{"a name twice", `{"a": {"b": 0}, "\u0061": {"b": 0}}`, `{"a": {"b": 0}, "\u0061": {"b": 1}}`},
}

func TestSetKeepsTheRestAndFollowsItsStyle(t *testing.T) {
	for _, e := range edits {
		if got, err := Set(Complete(e.before), "1", "a", "b"); got != e.after {
			t.Errorf("%s: got %q (%v), want %q", e.name, got, err, e.after)
		}
	}
}

func TestErrorsSayWhere(t *testing.T) {
	for text, want := range map[string]string{"{\n\"a\" 1}": "line 2", `[]`: "its content is not", `{"a": []}`: "a is not", "/* open": "line 1"} {
		_, getErr := Get(Complete(text), "a", "b")
		_, setErr := Set(Complete(text), "1", "a", "b")
		for _, err := range []error{getErr, setErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", text, err, want)
			}
		}
	}
}

func FuzzSet(f *testing.F) {
	for _, e := range edits {
		f.Add(e.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = Complete(text)
		other, _ := Get(text, "z")
		if _, err := Get(text, "a", "b"); err != nil {
			return
		}
		edited, err := Set(text, "1", "a", "b")
		got, _ := Get(edited, "a", "b")
		if kept, _ := Get(edited, "z"); err != nil || string(got) != "1" || string(kept) != string(other) {
			t.Fatalf("%q became %q: %v", text, edited, err)
		}
	})
}
