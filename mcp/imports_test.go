package mcp

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// goList lists the module's packages as they build for Linux, each with the packages in one of its fields.
func goList(t *testing.T, field string) map[string][]string {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "computer-mcp/...")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=linux"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func within(path, root string) bool { return strings.HasPrefix(path+"/", root+"/") }

func TestOnlyOnePackageImportsDocker(t *testing.T) {
	for path, imports := range goList(t, "Imports") {
		for _, imported := range imports {
			if within(imported, "github.com/docker/docker") && !within(path, "computer-mcp/docker") {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}

func TestLayersStayApart(t *testing.T) {
	dependencies := goList(t, "Deps")
	for path, banned := range map[string][]string{
		"computer-mcp/mcp":              {"computer-mcp/docker", "github.com/docker/docker"},
		"computer-mcp/cmd/computerd":    {"computer-mcp/docker", "github.com/docker", "github.com/mark3labs/mcp-go"},
		"computer-mcp/cmd/computer-mcp": {"computer-mcp/internal/guest"},
	} {
		if dependencies[path] == nil {
			t.Errorf("there is no package %s", path)
		}
		for _, root := range banned {
			if slices.ContainsFunc(dependencies[path], func(d string) bool { return within(d, root) }) {
				t.Errorf("%s depends on %s", path, root)
			}
		}
	}
}
