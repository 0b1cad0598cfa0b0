package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"computer-mcp/e2e/harness"
)

var screenTools = []string{"computer_observe", "computer_read", "computer_act", "open_path", "launch_app"}

// screenCall parses a call's arguments, and refuses the calls that lead to a shell.
func screenCall(tool, arguments string) (harness.Args, error) {
	if !slices.Contains(screenTools, tool) {
		return nil, fmt.Errorf("%s may not be called here: use %s", tool, strings.Join(screenTools, ", "))
	}
	var args harness.Args
	if err := json.Unmarshal([]byte(arguments), &args); err != nil {
		return nil, fmt.Errorf("the arguments must be one JSON object: %w", err)
	}
	if args == nil {
		return nil, errors.New("the arguments must be one JSON object, not null")
	}
	if application, _ := args["application"].(string); strings.Contains(strings.ToLower(application), "terminal") {
		return nil, errors.New("a terminal may not be used here: do the task in its own application")
	}
	return args, nil
}

// describeTools leaves out the session argument, which the driver fills in.
func describeTools(ctx context.Context, client *mcp.ClientSession) (string, error) {
	var text strings.Builder
	text.WriteString(client.InitializeResult().Instructions)
	text.WriteString("\n\nThe session is started and filled in for you. Only these tools may be called.\n")
	schemas := json.NewEncoder(&text)
	schemas.SetEscapeHTML(false)
	for tool, err := range client.Tools(ctx, nil) {
		if err != nil {
			return "", err
		}
		if !slices.Contains(screenTools, tool.Name) {
			continue
		}
		schema, _ := tool.InputSchema.(map[string]any)
		properties, _ := schema["properties"].(map[string]any)
		delete(properties, "session")
		if required, ok := schema["required"].([]any); ok {
			schema["required"] = slices.DeleteFunc(required, func(name any) bool { return name == "session" })
		}
		fmt.Fprintf(&text, "\n%s: %s\n", tool.Name, tool.Description)
		if err := schemas.Encode(schema); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}
