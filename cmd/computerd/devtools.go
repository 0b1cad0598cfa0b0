//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/daemon"
)

func askBridge(method string, params, result any) error {
	text, err := json.Marshal(params)
	if err == nil {
		request := api.DevTools{Method: method, Params: text}
		text, err = api.Call(context.Background(), scriptClient(), api.OpDevTools, os.Getenv(daemon.SessionVariable), request)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, result)
}

// devtools calls one tool of the session's bridge and prints its result.
func devtools(args []string) error {
	if len(args) == 0 || strings.TrimLeft(args[0], "-") == "help" {
		return devtoolsHelp(strings.Join(args[min(1, len(args)):], " "))
	}
	arguments := map[string]json.RawMessage{}
	if len(args) > 2 || len(args) == 2 && json.Unmarshal([]byte(args[1]), &arguments) != nil {
		return fmt.Errorf("the arguments must be one JSON object in single quotes; `devtools help %s` shows its fields", args[0])
	}
	var result struct {
		IsError bool
		Content []struct {
			Text, MimeType string
			Data           []byte
		}
	}
	if err := askBridge("tools/call", map[string]any{"name": args[0], "arguments": arguments}, &result); err != nil {
		return err
	}
	var lines []string
	for _, block := range result.Content {
		if block.Data != nil {
			path, err := saveImage(block.Data, block.MimeType)
			if err != nil {
				return err
			}
			block.Text = savedNote(path)
		}
		lines = append(lines, block.Text)
	}
	if result.IsError {
		return errors.New(strings.Join(lines, "\n"))
	}
	fmt.Println(strings.Join(lines, "\n"))
	return nil
}

func devtoolsHelp(name string) error {
	var list struct {
		Tools []struct {
			Name, Description string
			InputSchema       json.RawMessage
		}
	}
	if err := askBridge("tools/list", struct{}{}, &list); err != nil {
		return err
	}
	for _, tool := range list.Tools {
		switch name {
		case "":
			summary, _, _ := strings.Cut(strings.Join(strings.Fields(tool.Description), " "), ". ")
			fmt.Printf("%s: %s\n", tool.Name, summary)
		case tool.Name:
			fmt.Printf("%s\n%s\n", tool.Description, tool.InputSchema)
			return nil
		}
	}
	if name != "" {
		return fmt.Errorf("no tool is named %q; `devtools help` lists them", name)
	}
	return nil
}
