package docker

import (
	"bytes"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/client"
)

func TestTheBuildGetsTheProxyAndAuthoritiesButKeepsNoPassword(t *testing.T) {
	f := newFixture(t)
	site := httptest.NewTLSServer(nil)
	defer site.Close()
	folder, authority := t.TempDir(), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw})
	check(t, os.WriteFile(filepath.Join(folder, "ca.pem"), authority, 0o600))
	check(t, os.WriteFile(filepath.Join(folder, "config.json"), []byte(`{"proxies": {"default": {"httpsProxy": "http://me:s3cret@cli.test:1"}}}`), 0o600))
	build := func(instructions string) (string, error) {
		f.dockerfile += instructions
		d := f.driver()
		need(d.engine(t.Context()))(t)
		d.finder.getenv = func(string) string { return folder }
		return d.Prepare(t.Context(), false, func(string) {})
	}

	need(build("RUN echo ${https_proxy#*@} >/seen\nCOPY image/authorities.crt /\n"))(t)
	f.start()
	if got := f.shell("cat /seen"); got != "cli.test:1" {
		t.Errorf("the build saw %q", got)
	}
	check(t, f.engine.ContainerRemove(t.Context(), f.name, container.RemoveOptions{Force: true}))
	f.values["CA_FILE"] = filepath.Join(folder, "ca.pem") // the layer with the empty file is now in the cache
	f.values["PROXY"], f.values["NO_PROXY"] = "me:s3cret@own.test:2", "a.test b.test"
	tag := need(build("RUN echo ${HTTP_PROXY#*@} $no_proxy >/seen\n"))(t)
	f.start()
	if got, want := f.shell("cat /seen /authorities.crt")+"\n", "own.test:2 a.test,b.test\n"+string(authority); got != want {
		t.Errorf("the build saw %q", got)
	}
	for _, layer := range need(f.engine.ImageHistory(t.Context(), tag))(t) {
		var raw bytes.Buffer
		_, _ = f.engine.ImageInspect(t.Context(), layer.ID, client.ImageInspectWithRawResponse(&raw)) // a pulled layer has no id
		if strings.Contains(layer.CreatedBy+raw.String(), "s3cret") {
			t.Errorf("the password is in the layer of %s", layer.CreatedBy)
		}
	}
	_, err := build("RUN echo through $http_proxy; false\n")
	wantError(t, err, "through http://me:PASSWORD@own.test:2")
}

func TestAnImageWithNoGatewayIsNotStartedOpen(t *testing.T) {
	f := newFixture(t)
	f.values["NETWORK"] = "public"
	_, err := f.server().Start(t.Context(), nil)
	wantError(t, err, "NETWORK cannot be applied", "version 0.0.0")
	if left := f.containers(t.Context()); len(left) > 0 {
		t.Errorf("it made %v", left[0].Names)
	}
}
