package computermcp

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/version"
)

func contextFiles(t *testing.T) map[string]string {
	t.Helper()
	archive, err := BuildContext()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for r := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		content, readErr := io.ReadAll(r)
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		files[header.Name] = string(content)
	}
}

func TestContextHoldsAllThatTheDaemonIsBuiltFrom(t *testing.T) {
	const format = `{{if and .Module .Module.Main}}{{$p := .ImportPath}}` +
		`{{range .GoFiles}}{{$p}}/{{.}} {{end}}{{range .EmbedFiles}}{{$p}}/{{.}} {{end}}{{end}}`
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "./cmd/computerd")
	list.Env, list.Stderr = append(os.Environ(), "GOOS=linux"), os.Stderr
	needed, err := list.Output()
	if err != nil || !bytes.Contains(needed, []byte("internal/api/ops.go")) {
		t.Fatalf("go list gave %q, %v", needed, err)
	}
	files := contextFiles(t)
	for path := range strings.FieldsSeq(string(needed) + " go.mod go.sum") {
		if _, found := files[strings.TrimPrefix(path, "computer-mcp/")]; !found {
			t.Errorf("%s is not embedded; add its folder to source.go and .dockerignore", path)
		}
	}
}

func TestContextLeavesOutTests(t *testing.T) {
	for path := range contextFiles(t) {
		if strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/testdata/") || strings.Contains(path, "test/") {
			t.Errorf("%s would make a change to a test rebuild the image", path)
		}
	}
}

func TestImageCarriesTheVersion(t *testing.T) {
	for _, line := range []string{"ARG VERSION=" + version.Version, "LABEL computer-mcp.version=$VERSION", "LABEL computer-mcp.stage=$VERSION"} {
		if !strings.Contains(contextFiles(t)["image/Dockerfile"], line+"\n") {
			t.Errorf("image/Dockerfile lacks %s", line)
		}
	}
}

var update = flag.Bool("update", false, "record the image's content under a version that has risen")

const ledger = "testdata/image-versions.txt"

// The version orders images, so two contents under one version would let older code replace newer.
func TestTheVersionRisesWithTheImagesContent(t *testing.T) {
	archive, err := BuildContext()
	text, readErr := os.ReadFile(ledger)
	if err := errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	current := fmt.Sprintf("%s %x\n", version.Version, sha256.Sum256(archive))
	lines := slices.Collect(strings.Lines(string(text)))
	recorded := lines[len(lines)-1] == current
	if !recorded {
		lines = append(lines, current)
	}
	var before backend.Age
	for i, line := range lines {
		age := backend.Age{Version: strings.Fields(line)[0]}
		if i > 0 && !age.After(before) {
			t.Fatalf("the image's content has changed since version %s; raise the version in internal/version and image/Dockerfile, "+
				"then run `go test . -update`", before.Version)
		}
		before = age
	}
	switch {
	case recorded:
	case !*update:
		t.Fatalf("version %s is not in %s; run `go test . -update`", version.Version, ledger)
	default:
		if err := os.WriteFile(ledger, []byte(strings.Join(lines, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDockerignoreAdmitsWhatIsEmbedded(t *testing.T) {
	embedded, admitted := pathsIn(t, "source.go", `(?m)^//go:embed (.*)`), pathsIn(t, ".dockerignore", `(?m)^!(.*)`)
	if len(embedded) == 0 || !slices.Equal(embedded, admitted) {
		t.Errorf("source.go embeds %q, but .dockerignore admits %q", embedded, admitted)
	}
}

func pathsIn(t *testing.T, file, pattern string) (paths []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
		paths = append(paths, strings.Fields(strings.ReplaceAll(match[1], "all:", ""))...)
	}
	slices.Sort(paths)
	return paths
}
