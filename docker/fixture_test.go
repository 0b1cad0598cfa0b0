package docker

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/network"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/browsercheck"
	"computer-mcp/internal/settings"
)

// standIn is a small image whose relay echoes. NAME makes its layers this test's own.
const standIn = `ARG BASE_IMAGE=debian:13-slim
FROM ${BASE_IMAGE}
LABEL computer-mcp.version="0.0.0" test="NAME"
ARG PACKAGES REFRESH
RUN useradd -m computer && printf '#!/bin/sh\nexec cat\n' >/usr/local/bin/computerd && chmod 755 /usr/local/bin/computerd \
 && echo "$PACKAGES|$REFRESH" >/built
CMD ["sleep", "600"]
`

// fixture is a computer with its own name, ports and image on the real engine.
type fixture struct {
	*testing.T
	name       string
	dockerfile string
	values     map[string]string
	locks      func() string
	engine     *engine
	host       string // where its servers find the engine, if that has a front
	// checksBrowser is off for most, since each check starts one.
	checksBrowser bool
}

var portsUsed atomic.Int32

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return newLoneFixture(t)
}

func newLoneFixture(t *testing.T) *fixture {
	t.Helper()
	name := "cm-test-" + strings.ToLower(rand.Text()[:10])
	f := &fixture{T: t, name: name, dockerfile: strings.ReplaceAll(standIn, "NAME", name)}
	shared := t.TempDir()
	f.locks = func() string { return shared }
	f.values = map[string]string{"NAME": name, "BASE_IMAGE": os.Getenv(settings.Prefix + "BASE_IMAGE")}
	f.engine = need(f.driver().engine(t.Context()))(t)
	base := need(f.engine.freePorts(t.Context(), 14000+200*int(portsUsed.Add(1)%50), nil))(t)
	f.values["PORT_BASE"] = strconv.Itoa(base)
	t.Cleanup(func() {
		f.remove()
		f.locks = func() string { return shared }
		f.driver().dropCache(context.Background(), f.engine, func(string) bool { return true })
	})
	return f
}

// need unwraps a result: need(call())(t).
func need[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Fatalf("want an error with %q, got: %v", phrase, err)
		}
	}
}

// driver returns the backend as a new process would see it.
func (f *fixture) driver() *driver {
	d := newDriver(settings.New(func(name string) string { return f.values[name] }))
	d.recipe = recipe{repository: f.name, context: f.archive}
	d.locks = func() (string, error) { return f.locks(), nil }
	if f.host != "" {
		d.finder.getenv = func(name string) string { return map[string]string{"DOCKER_HOST": f.host}[name] }
	}
	if !f.checksBrowser {
		d.checkBrowser = func(context.Context, bool, browsercheck.Exec) error { return nil }
	}
	return d
}

func (f *fixture) server() *Computer { return over(f.driver()) }

func over(d *driver) *Computer { return &Computer{backend.New(d, d.settings, d.locks)} }

func (f *fixture) archive() ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	err := w.WriteHeader(&tar.Header{Name: "image/Dockerfile", Mode: 0o644, Size: int64(len(f.dockerfile))})
	_, writeErr := io.WriteString(w, f.dockerfile)
	err = cmp.Or(err, writeErr, w.WriteHeader(&tar.Header{Name: "image/authorities.crt", Mode: 0o644}), w.Close())
	return archive.Bytes(), err
}

func (f *fixture) start() (notes string) {
	f.Helper()
	return strings.Join(need(f.server().Start(f.Context(), nil))(f), "\n")
}

func (f *fixture) stop() {
	f.Helper()
	check(f, f.engine.ContainerStop(f.Context(), f.name, container.StopOptions{Timeout: new(0)}))
}

func (f *fixture) box() *box {
	f.Helper()
	return need(f.engine.inspect(f.Context(), f.name))(f)
}

func (f *fixture) viewer() string {
	f.Helper()
	return need(f.server().ViewerAddress(f.Context()))(f)
}

func (f *fixture) shell(script string) string {
	f.Helper()
	return f.shellIn(f.name, script)
}

func (f *fixture) shellIn(container, script string) string {
	f.Helper()
	conn := need(f.engine.exec(f.Context(), container, "sh", "-c", script))(f)
	defer func() { _ = conn.Close() }()
	return strings.TrimSpace(string(need(io.ReadAll(conn))(f)))
}

// occupy takes one of the computer's ports.
func (f *fixture) occupy(offset int) {
	f.Helper()
	port := need(strconv.Atoi(f.values["PORT_BASE"]))(f) + offset
	l := need(new(net.ListenConfig).Listen(f.Context(), "tcp4", backend.LocalAddress(port)))(f)
	f.Cleanup(func() { _ = l.Close() })
}

func (f *fixture) containers(ctx context.Context) []container.Summary {
	f.Helper()
	return need(f.engine.ContainerList(ctx, container.ListOptions{All: true, Filters: f.own()}))(f)
}

func (f *fixture) images(ctx context.Context) []image.Summary {
	f.Helper()
	return need(f.engine.ImageList(ctx, image.ListOptions{Filters: f.own()}))(f)
}

func (f *fixture) own() filters.Args { return filters.NewArgs(filters.Arg("label", "test="+f.name)) }

func (f *fixture) remove() {
	ctx := context.Background()
	for _, c := range f.containers(ctx) {
		check(f, f.engine.ContainerRemove(ctx, c.ID, container.RemoveOptions{Force: true}))
	}
	for _, n := range need(f.engine.NetworkList(ctx, network.ListOptions{Filters: filters.NewArgs(filters.Arg("name", f.name))}))(f) {
		check(f, f.engine.NetworkRemove(ctx, n.ID))
	}
	check(f, f.engine.VolumeRemove(ctx, homeVolume(f.name), true))
	check(f, f.engine.VolumeRemove(ctx, gatewayVolume(f.name), true))
	// A parent cannot go before its child, and the list has no order among images of the same second.
	for images := f.images(ctx); len(images) > 0; {
		var refused error
		for _, i := range images {
			_, err := f.engine.ImageRemove(ctx, i.ID, image.RemoveOptions{Force: true, PruneChildren: true})
			refused = cmp.Or(refused, err)
		}
		left := f.images(ctx)
		if len(left) == len(images) {
			check(f, refused)
		}
		images = left
	}
}
