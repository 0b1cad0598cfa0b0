package settings

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table in docs/settings.md")

func TestDocsHoldTheTable(t *testing.T) {
	const path = "../../docs/settings.md"
	var table strings.Builder
	table.WriteString("| variable | flag | default | meaning |\n| --- | --- | --- | --- |\n")
	for _, s := range Table {
		fallback := s.Unset
		if s.Default != "" {
			fallback = "`" + s.Default + "`"
		}
		fmt.Fprintf(&table, "| `%s%s` | `--%s` | %s | %s |\n", Prefix, s.Name, s.Flag(), fallback, s.Help)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		page = regexp.MustCompile(`(?m)^\| variable .*\n(\|.*\n)*`).ReplaceAllLiteral(page, []byte(table.String()))
		if err := os.WriteFile(path, page, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(string(page), table.String()+"\n") {
		t.Error("docs/settings.md is stale; run: go test ./internal/settings -update")
	}
}
