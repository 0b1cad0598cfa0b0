package docker

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/docker/cli/cli/config"

	computermcp "computer-mcp"
)

func TestTheBasesOfTheRealDockerfile(t *testing.T) {
	file := need(readDockerfile(need(computermcp.BuildContext())(t), "image/Dockerfile"))(t)
	if got := file.bases(nil); len(got) != 2 || !strings.HasPrefix(got[0], "golang:") || !strings.HasPrefix(got[1], "debian:") {
		t.Errorf("got %q", got)
	}
	if got := file.bases(map[string]*string{"BASE_IMAGE": new("mine"), "GO_IMAGE": new("mine")}); !slices.Equal(got, []string{"mine"}) {
		t.Errorf("got %q", got)
	}
	file = parseDockerfile("FROM scratch AS first\nRUN a \\\n# b\n && c\nFROM first\n")
	if got := file.bases(nil); got != nil || !file.runs("a  && c") || file.runs("a") {
		t.Errorf("%q has the bases %q", file, got)
	}
}

// baseRegistry serves one small image, for a token that it gives to one login.
type baseRegistry struct {
	*httptest.Server
	edition atomic.Int32 // a new one moves the tag
	test    string
}

func (r *baseRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var layer bytes.Buffer
	files := tar.NewWriter(&layer)
	_ = files.WriteHeader(&tar.Header{Name: r.test, Mode: 0o644})
	_ = files.Close()
	digest := func(blob []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(blob)) }
	const types = "application/vnd.oci.image."
	describe := func(kind string, blob []byte) object {
		return object{"mediaType": types + kind, "digest": digest(blob), "size": len(blob)}
	}
	image, _ := json.Marshal(object{
		"os": "linux", "architecture": runtime.GOARCH, "rootfs": object{"type": "layers", "diff_ids": []string{digest(layer.Bytes())}},
		"config": object{"Labels": object{"test": r.test, "edition": fmt.Sprint(r.edition.Load())}}, "history": []object{{"created_by": "test"}},
	})
	manifest, _ := json.Marshal(object{
		"schemaVersion": 2, "mediaType": types + "manifest.v1+json",
		"config": describe("config.v1+json", image), "layers": []object{describe("layer.v1.tar", layer.Bytes())},
	})
	blob := map[string][]byte{"1": manifest, digest(manifest): manifest, digest(image): image, digest(layer.Bytes()): layer.Bytes()}[path.Base(request.URL.Path)]
	_, password, _ := request.BasicAuth()
	switch {
	case request.URL.Path == "/token" && (password == "s3cret" || request.FormValue("password") == "s3cret" || r.edition.Load() > 0):
		_ = json.NewEncoder(w).Encode(object{"token": "given", "access_token": "given"})
	case request.Header.Get("Authorization") != "Bearer given":
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+r.URL+`/token",service="test"`)
		http.Error(w, `{"errors": [{"code": "UNAUTHORIZED", "message": "unauthorized"}]}`, http.StatusUnauthorized)
	case blob == nil:
		http.NotFound(w, request)
	default:
		w.Header().Set("Content-Type", types+"manifest.v1+json")
		w.Header().Set("Docker-Content-Digest", digest(blob))
		w.Header().Set("Content-Length", fmt.Sprint(len(blob)))
		_, _ = w.Write(blob)
	}
}

// It runs alone, since the Docker CLI's folder is the whole process's.
func TestABaseIsPulledOnceWithTheUsersLogin(t *testing.T) {
	folder, before := t.TempDir(), config.Dir()
	config.SetDir(folder)
	defer config.SetDir(before)
	f := newLoneFixture(t)
	registry := &baseRegistry{test: f.name}
	registry.Server = httptest.NewServer(registry)
	defer registry.Close()
	address := registry.Listener.Addr().String()
	f.values["BASE_IMAGE"] = address + "/base:1"
	f.dockerfile = "ARG BASE_IMAGE\nFROM $BASE_IMAGE\nLABEL computer-mcp.version=0.0.0\nCOPY image/authorities.crt /\n"
	_, err := f.server().Prepare(t.Context(), false, nil)
	wantError(t, err, "pulling the base image "+address, "docker login")

	check(t, os.WriteFile(filepath.Join(folder, "config.json"), fmt.Appendf(nil, `{"auths": {%q: {"username": "me", "password": "s3cret"}}}`, address), 0o600))
	for range 2 {
		f.dockerfile += "COPY image/Dockerfile /\n"
		tag := need(f.server().Prepare(t.Context(), false, nil))(t)
		if got := need(f.engine.ImageInspect(t.Context(), tag))(t).Config.Labels["edition"]; got != "0" {
			t.Errorf("the image is built on edition %s of the base", got)
		}
		registry.edition.Add(1) // which is public too
	}
}
