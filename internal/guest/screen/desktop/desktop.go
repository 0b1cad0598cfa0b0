// Package desktop runs the processes that make up a screen: the X and VNC server, a session bus and
// the window manager.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/desktop/portal"
	"computer-mcp/internal/guest/screen/x11"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/home"
	"computer-mcp/internal/guest/system/proc"
)

// Desktop is a running X display. Everything started in Group ends with it.
type Desktop struct {
	Number  int
	Display *x11.Display
	Bus     *dbus.Conn // the desktop's own session bus
	Group   proc.Group
	Env     []string // for programs that run on it

	restoring sync.Mutex // held while the window manager is checked or restarted
	manager   atomic.Pointer[service]
	closed    atomic.Bool
}

// Scratch is a folder for temporary files, which goes when the desktop does.
func (d *Desktop) Scratch() string { return fmt.Sprintf("/tmp/.computerd/%d", d.Number) }

func (d *Desktop) runtime() string { return fmt.Sprintf("%s/screen%d", api.RunDir, d.Number) }

func (d *Desktop) vncSocket() string { return filepath.Join(d.runtime(), "vnc") }

// DialVNC connects to the display's VNC server, which has no authentication.
func (d *Desktop) DialVNC() (net.Conn, error) { return net.Dial("unix", d.vncSocket()) }

func (d *Desktop) busAddress() string { return "unix:path=" + filepath.Join(d.runtime(), "bus") }

// Start brings up the display of that number. The caller owns the number, so files left under it are stale.
func Start(ctx context.Context, number int, size image.Point, env []string) (*Desktop, error) {
	d := &Desktop{Number: number}
	d.Env = append(slices.Clone(env),
		fmt.Sprintf("DISPLAY=:%d", number), "XDG_RUNTIME_DIR="+d.runtime(), "DBUS_SESSION_BUS_ADDRESS="+d.busAddress(),
		"XDG_SESSION_TYPE=x11", "GSETTINGS_BACKEND=keyfile", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "GNOME_ACCESSIBILITY=1")
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("not ready after 30 s"))
	defer cancel()
	if err := d.start(ctx, size); err != nil {
		d.Close()
		if locked := home.Locked(); locked != nil {
			return nil, fmt.Errorf("screen %d did not open: %w", number, locked)
		}
		return nil, fmt.Errorf("screen %d did not open; try again, and check the computer's memory and disk if it repeats: %w", number, err)
	}
	crash.Go(d.keepManager)
	return d, nil
}

func (d *Desktop) start(ctx context.Context, size image.Point) error {
	d.removeFiles()
	if err := os.MkdirAll(d.runtime(), 0o700); err != nil {
		return err
	}
	// Without RANDR no program can change the size, on which captures and the agent's coordinates depend.
	server, err := d.spawn("Xtigervnc", fmt.Sprintf(":%d", d.Number), "-displayfd", "1", "-noreset", "-nolisten", "tcp",
		"-geometry", fmt.Sprintf("%dx%d", size.X, size.Y), "-depth", "24", "-dpi", "96", "-s", "0", "-extension", "RANDR",
		"-desktop", fmt.Sprintf("Screen %d", d.Number), "-rfbport", "-1", "-rfbunixpath", d.vncSocket(),
		"-SecurityTypes", "None", "-AlwaysShared", "-AcceptSetDesktopSize=0", "-UseBlacklist=0",
		"-SendPrimary=0", "-SetPrimary=0", "-FrameRate", "30")
	if err != nil {
		return err
	}
	bus, err := d.spawn("dbus-daemon", "--session", "--nofork", "--nopidfile", "--print-address", "--address="+d.busAddress())
	if err != nil {
		return err
	}
	if err := errors.Join(server.ready(ctx), bus.ready(ctx)); err != nil {
		return err
	}
	manager, err := d.spawnManager()
	if err != nil {
		return err
	}
	if d.Display, err = x11.Open(d.Number); err != nil {
		return err
	}
	if d.Bus, err = dbus.Connect(d.busAddress()); err != nil {
		return err
	}
	d.manager.Store(manager)
	return errors.Join(portal.Serve(d.Bus), d.awaitManager(ctx, manager))
}

// service is a child that writes to its standard output once it is ready.
type service struct {
	*proc.Process
	name   string
	errors proc.Tail
	once   sync.Once
	spoke  chan struct{}
}

func (s *service) Write(p []byte) (int, error) {
	s.once.Do(func() { close(s.spoke) })
	return len(p), nil
}

func (d *Desktop) spawn(name string, args ...string) (*service, error) {
	s := &service{name: strings.Join(append([]string{name}, args...), " "), spoke: make(chan struct{})}
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = d.Env, api.Home, s, &s.errors
	var err error
	s.Process, err = d.Group.Start(cmd)
	return s, err
}

func (s *service) ready(ctx context.Context) error {
	select {
	case <-s.spoke:
		return nil
	case <-s.Done():
		return fmt.Errorf("%.40s exited with code %d: %s", s.name, s.ExitCode(), s.errors.String())
	case <-ctx.Done():
		return fmt.Errorf("%.40s: %w", s.name, context.Cause(ctx))
	}
}

// Alive reports whether the X server answers. A busy one gets several seconds.
func (d *Desktop) Alive() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Second)
	defer cancel()
	return d.Display.Answers(ctx)
}

// Close ends the desktop's processes and removes its files.
func (d *Desktop) Close() {
	d.closed.Store(true)
	d.Group.Kill()
	if d.Display != nil {
		d.Display.Close()
	}
	if d.Bus != nil {
		_ = d.Bus.Close()
	}
	d.removeFiles()
}

func (d *Desktop) removeFiles() {
	for _, path := range []string{d.runtime(), d.Scratch(), x11.SocketPath(d.Number), fmt.Sprintf("/tmp/.X%d-lock", d.Number)} {
		_ = os.RemoveAll(path)
	}
}
