package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"computer-mcp/internal/version"
)

type serverCommand struct {
	Bundle string `arg:""`
	Schema string `arg:"" help:"The file with the registry's schema."`
	Name   string `env:"RELEASE_NAME"`
	URL    string `env:"RELEASE_URL"`
}

func (c serverCommand) Run() error {
	var named struct {
		ID string `json:"$id"`
	}
	text, readErr := os.ReadFile(c.Schema)
	schema, err := jsonschema.NewCompiler().Compile(c.Schema)
	if err = cmp.Or(readErr, err, json.Unmarshal(text, &named)); err != nil {
		return err
	}
	url, sum, err := published(c.URL, c.Bundle)
	if err != nil {
		return err
	}
	document := object{
		"$schema": named.ID, "name": c.Name, "title": product, "description": description, "version": version.Version,
		"packages": []any{object{
			"registryType": "mcpb", "identifier": url, "fileSha256": sum, "version": version.Version, "transport": object{"type": "stdio"},
		}},
	}
	if err := schema.Validate(document); err != nil {
		return fmt.Errorf("the registry would refuse server.json; check RELEASE_NAME and RELEASE_URL: %w", err)
	}
	return printJSON(document)
}
