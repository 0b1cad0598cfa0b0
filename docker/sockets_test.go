package docker

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/client"
)

// The folders are laid out from Podman 5.8's source, and not recorded on macOS.
func TestAPodmanMachineIsFoundOnMacOSWithOrWithoutTMPDIR(t *testing.T) {
	m := newMachine(t)
	mac := platform{
		os: "darwin", getenv: func(name string) string { return m.env[name] },
		ownFiles: func(pattern string) []string { return ownFiles(filepath.Join(m.home, pattern)) },
	}
	others := len(platform{os: "linux", getenv: mac.getenv}.sockets(m.home))
	want := func(names ...string) {
		t.Helper()
		for i, name := range names {
			names[i] = m.host(name)
		}
		if m.usual = mac.sockets(m.home)[others:]; !slices.Equal(m.usual, names) {
			t.Fatalf("got %q, want %q", m.usual, names)
		}
	}
	want()

	const usual, named, moved = "var/folders/1c/x/T/podman/podman-machine-default-api.sock", "tmp/podman/work-api.sock", "own/podman/podman-machine-default-api.sock"
	m.write(filepath.Dir(usual)+"/gvproxy.pid", "1")
	m.serve(usual)
	m.write(named, "")
	m.write(moved, "")
	want(usual, named)
	m.wantHost(m.host(usual))
	m.env["TMPDIR"] = "/var/folders/1c/x/T/"
	want(usual, named)
	m.env["TMPDIR"] = "/own"
	want(moved, usual, named)
	m.wantHost(m.host(usual))
}

// accessDenied is written from go-winio's source and Go's, and not recorded on Windows.
type accessDenied struct{}

func (accessDenied) Error() string        { return "Zugriff verweigert" }
func (accessDenied) Is(target error) bool { return target == fs.ErrPermission }

func TestARefusedPipeGetsTheAdviceOfItsSystem(t *testing.T) {
	refusal := &fs.PathError{Op: "open", Path: "//./pipe/dockerDesktopLinuxEngine", Err: accessDenied{}}
	c := need(client.NewClientWithOpts(client.WithDialContext(func(context.Context, string, string) (net.Conn, error) { return nil, refusal })))(t)
	_, err := endpoint{host: "npipe://" + refusal.Path}.greet(t.Context(), c)
	wantError(t, err, "no permission", accessAdvice(runtime.GOOS))
	if errors.Is(err, errDown) {
		t.Error("the engine is taken to be down")
	}
	for system, want := range map[string]string{"windows": "net localgroup docker-users", "darwin": "as this user", "linux": "usermod"} {
		if got := accessAdvice(system); !strings.Contains(got, want) || system != "linux" && strings.Contains(got, "usermod") {
			t.Errorf("on %s: %s", system, got)
		}
	}
}
