package computermcp

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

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
		if strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/testdata/") {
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
