package mcp

import (
	"fmt"
	"strings"
	"testing"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
)

const referenceHead = `# Tools

<!-- Generated from the server by "go test ./mcp -update". Do not edit. -->

The descriptions on this page are the ones that the model reads.

## Instructions to the model

` + instructions + `

## Rules for all tools

| topic | rule |
| --- | --- |
| Numbers and booleans | May come as text. A fraction given for an integer is rounded. |
| Arrays and objects | May come as JSON text. A single item stands for an array of one. |
| Unset options | Are left out, null or an empty string. |
| Enums | Take any letter case. An action's kind may also be named type or action. |
| Strings | Are never reinterpreted. |
| Unknown arguments | Are ignored, and named in the reply's last block. |
| Errors | Are tool results with isError set, and hold no image. |
| Deadlines | 50 s. A shell command gets its timeout plus 15 s, a wait for a job its wait_seconds on top, and a batch of actions extra time for its waits and typing. |
| Progress | Is sent every 2 s when the call has a progress token. |
| Cancelling | Stops the work in the computer. Nothing more is sent for that request. |
| Sizes | A request is at most 64 MiB, and a result under 1 MB. |
`

func TestToolReference(t *testing.T) {
	page := referenceHead
	for _, tool := range definitions() {
		page += fmt.Sprintf("\n## `%s`\n\n%s\n\n%s| argument | type | required | meaning |\n| --- | --- | --- | --- |\n",
			tool.Name, tool.Description, hintLine(tool.Annotations))
		inputSchema(t, tool).walk("", func(path string, s schema, required bool) {
			kind, need := s.Type, ""
			if s.Items != nil {
				kind += " of " + s.Items.Type + "s"
			}
			if s.Enum != nil {
				kind = "`" + strings.Join(s.Enum, "`, `") + "`"
			}
			if required {
				need = "yes"
			}
			page += fmt.Sprintf("| `%s` | %s | %s | %s |\n", path, kind, need, s.Description)
		})
	}
	golden(t, "../docs/tools.md", page)
}

func hintLine(a mcpgo.ToolAnnotation) string {
	var hints []string
	for i, set := range []*bool{a.ReadOnlyHint, a.DestructiveHint, a.IdempotentHint, a.OpenWorldHint} {
		if *set {
			hints = append(hints, []string{"read-only", "destructive", "idempotent", "open world"}[i])
		}
	}
	if hints == nil {
		return ""
	}
	return "Annotations: " + strings.Join(hints, ", ") + ".\n\n"
}
