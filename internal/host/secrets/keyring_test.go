//go:build keyring && linux

package secrets

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"computer-mcp/internal/wait"
)

func TestGNOMEsKeyringOpenLockedAndFrozen(t *testing.T) {
	home, ctx := t.TempDir(), t.Context()
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	check(t, err)
	check(t, bus.Auth(nil))
	check(t, bus.Hello())
	var taken bool
	hasOwner := func() bool {
		return bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.freedesktop.secrets").Store(&taken) == nil && taken
	}
	if hasOwner() {
		t.Fatal("this bus has somebody's keyring; use make keyring")
	}
	daemon := exec.CommandContext(ctx, "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Env = append(daemon.Environ(), "HOME="+home, "XDG_DATA_HOME="+home, "XDG_RUNTIME_DIR="+home)
	daemon.Stdin = strings.NewReader("its password")
	check(t, daemon.Start())
	t.Cleanup(func() { _ = daemon.Wait() })
	s := Store{Path: filepath.Join(home, "secrets.json"), Keyring: systemKeyring{}}
	if !wait.Until(ctx, time.Minute, func() bool { return hasOwner() && s.Keyring.Check(ctx) == nil }) {
		t.Fatal("the keyring did not start")
	}

	gone := set(t, s, "gone", "another value", "example.com")
	check(t, s.Remove(ctx, "gone"))
	_, err = s.Open(ctx, gone)
	wantError(t, err, "its value is gone")
	secret := set(t, s, "mail", "pässword 123", "example.com")
	if opened, err := s.Open(ctx, secret); err != nil || opened.value != "pässword 123" || secret.Value != "" {
		t.Errorf("got %+v, %v", opened, err)
	}

	login := []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login"}
	check(t, bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, login).Err)
	_, err = s.Open(ctx, secret)
	wantError(t, err, "cannot be read: the system keyring is locked")
	wantError(t, s.Set(ctx, secret, "a new value", false), "keyring is locked")

	check(t, daemon.Process.Signal(syscall.SIGSTOP))
	_, err = s.Open(ctx, secret)
	wantError(t, err, "no answer in 3 s")
}
