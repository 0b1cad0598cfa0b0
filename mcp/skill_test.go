package mcp

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// accepts reports whether a schema has every member and enum value of an example.
func (s schema) accepts(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		for name, member := range v {
			if !slices.ContainsFunc(s.Properties, func(p property) bool { return p.name == name && p.accepts(member) }) {
				return false
			}
		}
		return s.Type == "object"
	case []any:
		return s.Items != nil && !slices.ContainsFunc(v, func(item any) bool { return !s.Items.accepts(item) })
	case string:
		return s.Type == "string" && (s.Enum == nil || slices.Contains(s.Enum, v))
	case bool:
		return s.Type == "boolean"
	}
	return s.Type == "integer" || s.Type == "number"
}

func TestTheSkillNamesOnlyToolsAndArgumentsThatExist(t *testing.T) {
	text, err := os.ReadFile("../packaging/skills/computer/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	schemas, arguments := map[string]schema{}, map[string][]schema{}
	for _, tool := range definitions() {
		schemas[tool.Name] = inputSchema(t, tool)
		schemas[tool.Name].walk("", func(path string, s schema, _ bool) {
			name := path[strings.LastIndex(path, ".")+1:]
			arguments[name] = append(arguments[name], s)
		})
	}
	block := regexp.MustCompile("(?s)```(?:json )?(\\w*)\n(.*?)```")
	examples := block.FindAllStringSubmatch(string(text), -1)
	for _, example := range examples {
		var value any
		if err := json.Unmarshal([]byte(example[2]), &value); err != nil || !schemas[example[1]].accepts(value) {
			t.Errorf("the tool %q does not take %s (%v)", example[1], example[2], err)
		}
	}
	spans := regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(block.ReplaceAllString(string(text), ""), -1)
	for _, span := range spans {
		name, given, hasValue := strings.Cut(span[1], ": ")
		var value any
		_ = json.Unmarshal([]byte(given), &value)
		fits := func(s schema) bool { return !hasValue || value != nil && s.accepts(value) }
		if _, isTool := schemas[span[1]]; !isTool && !slices.ContainsFunc(arguments[name], fits) {
			t.Errorf("%s is no tool or argument", span[0])
		}
	}
	if len(examples) == 0 || len(spans) == 0 {
		t.Error("found nothing to check")
	}
}
