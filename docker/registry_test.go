package docker

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

const manifestType = "application/vnd.docker.distribution.manifest.v2+json"

// tinyRegistry serves images of one empty file on loopback.
type tinyRegistry struct {
	*httptest.Server

	mu       sync.Mutex
	content  map[string][]byte // by digest
	requests []string
	// intercept reports whether it has answered a request.
	intercept func(http.ResponseWriter, *http.Request) bool
}

func newTinyRegistry(t *testing.T) *tinyRegistry {
	r := &tinyRegistry{content: map[string][]byte{}}
	r.Server = httptest.NewServer(r)
	t.Cleanup(func() {
		r.CloseClientConnections()
		r.Close()
	})
	return r
}

func (r *tinyRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	r.requests = append(r.requests, request.Method+" "+request.URL.Path)
	content, found := r.content[path.Base(request.URL.Path)]
	intercept := r.intercept
	r.mu.Unlock()
	switch {
	case intercept != nil && intercept(w, request), request.URL.Path == "/v2/":
	case !found:
		http.NotFound(w, request)
	default:
		w.Header().Set("Content-Type", manifestType)
		http.ServeContent(w, request, "", time.Time{}, bytes.NewReader(content))
	}
}

func (r *tinyRegistry) interceptWith(intercept func(http.ResponseWriter, *http.Request) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.intercept = intercept
}

// count returns how many requests have held the text.
func (r *tinyRegistry) count(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(strings.Join(r.requests, "\n"), text)
}

func digestOf(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }

func (r *tinyRegistry) store(mediaType string, content []byte) map[string]any {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.content[digestOf(content)] = content
	return map[string]any{"mediaType": mediaType, "size": len(content), "digest": digestOf(content)}
}

// publish returns the name, with a digest, of a new image that belongs to the fixture.
func (r *tinyRegistry) publish(f *fixture, version string) string {
	var layer, packed bytes.Buffer
	files, zip := tar.NewWriter(&layer), gzip.NewWriter(&packed)
	check(f, files.WriteHeader(&tar.Header{Name: f.name + version, Mode: 0o644}))
	check(f, files.Close())
	need(zip.Write(layer.Bytes()))(f)
	check(f, zip.Close())
	config := need(json.Marshal(map[string]any{
		"os": "linux", "architecture": runtime.GOARCH, "created": "2020-01-01T00:00:00Z",
		"config": map[string]any{"Cmd": []string{"none"}, "Labels": map[string]string{versionLabel: version, "test": f.name, "pulled": "yes"}},
		"rootfs": map[string]any{"type": "layers", "diff_ids": []string{digestOf(layer.Bytes())}},
	}))(f)
	manifest := need(json.Marshal(map[string]any{
		"schemaVersion": 2, "mediaType": manifestType,
		"config": r.store("application/vnd.docker.container.image.v1+json", config),
		"layers": []any{r.store("application/vnd.docker.image.rootfs.diff.tar.gzip", packed.Bytes())},
	}))(f)
	r.store(manifestType, manifest)
	return r.Listener.Addr().String() + "/" + f.name + "@" + digestOf(manifest)
}
