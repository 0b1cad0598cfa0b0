package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
)

var update = flag.Bool("update", false, "rewrite the snapshot of the tool list and docs/tools.md")

func definitions() []mcpgo.Tool {
	var list []mcpgo.Tool
	for _, t := range tools {
		list = append(list, t.bind(nil).Tool)
	}
	return list
}

// schema holds the only keywords that are safe in every client, each in its only safe form.
type schema struct {
	Type        string
	Description string
	Enum        []string
	Items       *schema
	Properties  properties
	Required    []string
}

type property struct {
	name string
	schema
}

type properties []property

func (p *properties) UnmarshalJSON(text []byte) error {
	d := strictDecoder(text)
	_, err := d.Token()
	for err == nil && d.More() {
		var next property
		name, nameErr := d.Token()
		next.name, _ = name.(string)
		err = errors.Join(nameErr, d.Decode(&next.schema))
		*p = append(*p, next)
	}
	return err
}

func strictDecoder(text []byte) *json.Decoder {
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	return d
}

func inputSchema(t *testing.T, tool mcpgo.Tool) (s schema) {
	t.Helper()
	if err := strictDecoder(tool.RawInputSchema).Decode(&s); err != nil {
		t.Fatalf("%s has an unsafe schema: %v", tool.Name, err)
	}
	return s
}

// walk visits every argument, nested ones too, with a path such as "actions[].x".
func (s schema) walk(prefix string, visit func(path string, s schema, required bool)) {
	for _, p := range s.Properties {
		visit(prefix+p.name, p.schema, slices.Contains(s.Required, p.name))
		p.walk(prefix+p.name+".", visit)
		if p.Items != nil {
			p.Items.walk(prefix+p.name+"[].", visit)
		}
	}
}

func TestEveryToolKeepsToWhatClientsAccept(t *testing.T) {
	for _, tool := range definitions() {
		root, hints := inputSchema(t, tool), tool.Annotations
		rules := map[string]bool{
			"has a title":                       tool.Title != "",
			"has a description under 2 KB":      tool.Description != "" && len(tool.Description) < 2000,
			"has a schema under 4,000 bytes":    len(tool.RawInputSchema) < 4000,
			"takes an object":                   root.Type == "object",
			"needs a session, or starts one":    slices.Contains(root.Required, "session") != (tool.Name == "start_computer"),
			"is not read-only and destructive":  !*hints.ReadOnlyHint || !*hints.DestructiveHint,
			"declares no schema for its output": tool.RawOutputSchema == nil && tool.OutputSchema.Type == "",
		}
		root.walk("", func(path string, s schema, _ bool) {
			rules["gives a type to "+path] = s.Type != "" && (s.Type == "array") == (s.Items != nil)
			rules["names in lower case "+path] = path == strings.ToLower(path)
			for _, value := range s.Enum {
				rules["has in lower case the value "+value] = value == strings.ToLower(value)
			}
		})
		for rule, holds := range rules {
			if !holds {
				t.Errorf("%s breaks the rule that a tool %s", tool.Name, rule)
			}
		}
	}
}

func TestToolsThatShowTheScreenOrRunCommandsAreOpenWorld(t *testing.T) {
	open := []string{"computer_observe", "computer_read", "computer_act", "open_path", "launch_app", "ask_user", "shell", "shell_job"}
	for _, tool := range definitions() {
		if got := *tool.Annotations.OpenWorldHint; got != slices.Contains(open, tool.Name) {
			t.Errorf("%s has openWorldHint %t", tool.Name, got)
		}
	}
}

func TestTheServerIntroducesItselfBriefly(t *testing.T) {
	a := newFake().connect(t)
	if got := a.InitializeResult().Instructions; got != instructions || len(got) >= 2000 {
		t.Errorf("want the instructions, under 2 KB; got %d bytes", len(got))
	}
	list, err := a.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(list)
	t.Logf("tools/list is %d bytes", len(text))
	if err != nil || len(list.Tools) != len(tools) || len(text) >= 17_000 {
		t.Errorf("got %d tools in %d bytes, %v", len(list.Tools), len(text), err)
	}
}

func TestToolListSnapshot(t *testing.T) {
	text, err := json.MarshalIndent(definitions(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden(t, "testdata/tools.json", string(text)+"\n")
}

func golden(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is stale (%v): run `go test ./mcp -update` and review the change", path, err)
	}
}
