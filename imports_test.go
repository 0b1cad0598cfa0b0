package computermcp

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	guest = "computer-mcp/internal/guest/"

	devTools = guest + "browser/cdp"
	dBus     = "github.com/godbus/dbus"
	x11      = "github.com/jezek/xgb"
	engine   = "github.com/docker/docker"
)

// goList lists the module's packages as they build for Linux, each with the words of a template such as {{join .Imports " "}}.
func goList(t *testing.T, template string) map[string][]string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.ImportPath}} "+template, "./...")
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

func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}

// ban fails for each package of the map that has one of its banned packages, or one below them, in its list.
func ban(t *testing.T, lists, banned map[string][]string) {
	t.Helper()
	for path, roots := range banned {
		if lists[path] == nil {
			t.Errorf("there is no package %s", path)
		}
		for _, used := range lists[path] {
			if within(used, roots...) {
				t.Errorf("%s uses %s", path, used)
			}
		}
	}
}

func TestLayersDoNotDependOnWhatTheyMustNotKnow(t *testing.T) {
	ban(t, goList(t, `{{join .Deps " "}}`), map[string][]string{
		"computer-mcp/mcp":                   {"computer-mcp/docker", "computer-mcp/internal/host/backend", engine},
		"computer-mcp/internal/host/backend": {"computer-mcp/docker", "computer-mcp/mcp", engine},
		"computer-mcp/cmd/computer-mcp":      {"computer-mcp/internal/guest"},
		"computer-mcp/cmd/computerd":         {"computer-mcp/internal/host", "computer-mcp/docker", "github.com/docker", "github.com/mark3labs/mcp-go"},

		guest + "screen":         {guest + "surface", guest + "browser", guest + "reply", dBus, x11},
		guest + "surface":        {guest + "settle", guest + "look", guest + "act", guest + "reply", devTools, dBus, x11},
		guest + "surface/web":    {guest + "reply", dBus, x11},
		guest + "surface/native": {guest + "reply", devTools, x11},
		guest + "settle":         {guest + "look", guest + "act", guest + "reply", devTools, dBus, x11},
		guest + "look":           {guest + "act", guest + "reply", devTools, dBus, x11},
		guest + "act":            {guest + "reply", devTools, dBus, x11},
		guest + "reply":          {devTools, dBus, x11},
		guest + "viewer":         {guest + "surface", devTools, dBus, x11},
	})
}

func TestReplyDoesNoInputOrOutput(t *testing.T) {
	const allButURL = `{{range .Imports}}{{if ne . "net/url"}}{{.}} {{end}}{{end}}` // which only parses and escapes
	ban(t, goList(t, allButURL), map[string][]string{
		guest + "reply": {"context", "io", "log", "net", "os", "syscall", "golang.org/x/sys", guest + "system", "computer-mcp/internal/wait"},
	})
}

func TestSomePackagesHaveOnlyTheseImporters(t *testing.T) {
	importers := map[string][]string{
		engine:                            {"computer-mcp/docker"},
		"computer-mcp/docker":             {"computer-mcp/docker", "computer-mcp/cmd/computer-mcp"},
		"k8s.io":                          {"computer-mcp/internal/host/kube"},
		"computer-mcp/internal/host/kube": {"computer-mcp/cmd/computer-mcp"},
		x11:                               {guest + "screen/x11", "computer-mcp/e2e/fixture"},
		devTools:                          {guest + "browser", guest + "surface/web", "computer-mcp/e2e/fixture"},
		guest + "reply":                   {guest + "daemon"},
		guest + "surface/web":             {guest + "surface/front"},
		guest + "surface/native":          {guest + "surface/front", guest + "daemon/desk"},
	}
	for path, imports := range goList(t, `{{join .Imports " "}}`) {
		for _, imported := range imports {
			for root, allowed := range importers {
				if within(imported, root) && !within(path, allowed...) {
					t.Errorf("%s imports %s", path, imported)
				}
			}
		}
	}
}

// A panic in a bare goroutine would end the daemon, and every session with it.
func TestTheDaemonStartsNoBareGoroutine(t *testing.T) {
	checked := 0
	for path, files := range goList(t, `{{$dir := .ImportPath}}{{range .GoFiles}}{{$dir}}/{{.}} {{end}}`) {
		if !strings.HasPrefix(path, guest) || path == guest+"system/crash" {
			continue
		}
		for _, name := range files {
			checked++
			positions := token.NewFileSet()
			file, err := parser.ParseFile(positions, strings.TrimPrefix(name, "computer-mcp/"), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(node ast.Node) bool {
				if startsBareGoroutine(node) {
					t.Errorf("%s: use package crash, or a conc.WaitGroup for work that is waited for", positions.Position(node.Pos()))
				}
				return true
			})
		}
	}
	if checked == 0 {
		t.Error("found no files")
	}
}

// startsBareGoroutine knows a go statement, a timer's, and the groups that start one without passing its panic on.
func startsBareGoroutine(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.GoStmt:
		return true
	case *ast.SelectorExpr:
		return slices.Contains([]string{"time.AfterFunc", "sync.WaitGroup", "errgroup.Group", "errgroup.WithContext"}, types.ExprString(n))
	}
	return false
}
