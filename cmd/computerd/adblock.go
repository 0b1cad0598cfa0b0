//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"computer-mcp/internal/guest/browser/adblock"
)

// convertFilters fails the image's build if Chromium would load none of the rules, or only some.
func convertFilters() error {
	lists, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	rules := adblock.Convert(string(lists))
	if len(rules) == 0 || len(rules) > 30_000 {
		return fmt.Errorf("the filter lists give %d rules, and Chromium takes 1 to 30,000", len(rules))
	}
	return json.NewEncoder(os.Stdout).Encode(rules)
}
