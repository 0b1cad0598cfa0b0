// Package backend stands between the commands and the place where a computer runs.
//
// A Backend knows how to do things on its engine. Computer decides what is done, and so holds the rules of a
// computer's life for every backend: use a running computer as it is, upgrade only a stopped one and only
// forward, and never touch what we did not make.
package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"computer-mcp/internal/egress"
	"computer-mcp/internal/settings"
)

// Backend runs the computer that its settings name. It is safe for concurrent use, also with other processes.
// An Instance that is passed to it is one that its Inspect returned.
type Backend interface {
	// Engine says which engine is used. It may return what it knows together with an error.
	Engine(context.Context) (*EngineStatus, error)
	// Remote reports whether the engine has been found, and its ports are not this machine's.
	Remote() bool

	// Image describes the image that the settings choose. It builds and pulls nothing.
	Image(context.Context) (Image, error)
	// Prepare builds or pulls that image if it is missing, or with refresh in any case. It returns its name.
	Prepare(ctx context.Context, refresh bool, progress func(line string)) (string, error)

	// Inspect finds the computer. It changes nothing.
	Inspect(context.Context) (Instance, error)
	// List returns every computer of the engine, by name. A missing one has left its home.
	List(context.Context) ([]Summary, error)
	// HasHome reports whether there is a home folder, which a missing computer may have left.
	HasHome(context.Context) (bool, error)
	// Diagnose adds the problems and warnings that only this backend can know of.
	Diagnose(context.Context, *Status) error
	// Ensure begins one attempt to make the computer run.
	Ensure(ctx context.Context, progress func(line string)) (Changes, error)

	// Dial opens a stream to the daemon of a running computer. The context bounds only the dial.
	Dial(context.Context, Instance) (net.Conn, error)
	// Forward opens a stream to one of the viewer's ports in a running computer.
	Forward(ctx context.Context, to Instance, port int) (net.Conn, error)
	// Logs copies the computer's log. With follow, it goes on until the computer stops or ctx ends.
	Logs(ctx context.Context, of Instance, out io.Writer, follow bool) error

	// Stop stops a running, paused or pending computer.
	Stop(context.Context, Instance) error
	// Remove removes all that was made for a stopped computer, but its home only if asked. Done hears of each thing.
	Remove(ctx context.Context, home bool, done func(what string)) error
}

// Pusher is a Backend that can build the image for another.
type Pusher interface {
	// Push returns a name by which exactly that image can be pulled.
	Push(ctx context.Context, reference string, refresh bool, progress func(line string)) (string, error)
}

// What a computer has on every engine.
const (
	// StopSeconds is the daemon's time to end its sessions.
	StopSeconds  = 20
	SharedMemory = 2 << 30
)

// Capabilities are those that sudo and apt need. Chromium's sandbox gets its own in a user namespace.
var Capabilities = []string{"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "SETGID", "SETUID"}

// Changes are the moves of one attempt to make the computer run. Each acts on what the latest Look found, and
// wraps ErrRaced if another server got there first. A server may be killed between any two.
type Changes interface {
	// Look is Inspect, but it also reports StateChanging and StateReplacing.
	Look(context.Context) (Instance, error)
	// Create makes a missing computer, and need not start it.
	Create(context.Context, Image) error
	// Resume starts a stopped computer. It reports false if more must be done, or a restriction be checked by the next Look.
	Resume(context.Context) (running bool, err error)
	// Upgrade begins to replace a stopped computer. The old one stays until the new one has answered.
	Upgrade(context.Context, Image) error
	// Proceed takes a replacement one step further. If the new image does not work, the error is a *FailedTrial.
	Proceed(context.Context) error
	// Finish tidies up around the running computer. It returns notes for the user, and whether the computer
	// is on another image than at the first Look.
	Finish(context.Context) (notes []string, upgraded bool)
}

// State is what a computer is doing.
type State string

// The states that status reports.
const (
	StateUnknown State = "unknown"
	StateMissing State = "missing"
	StateStopped State = "stopped"
	StatePaused  State = "paused"
	StatePending State = "pending" // a cluster has yet to start it
	StateRunning State = "running"
)

// The states that only a start sees.
const (
	StateChanging  State = "changing"  // the engine is in the middle of something
	StateReplacing State = "replacing" // some server has begun a replacement, or a part of it is yet to start
)

// Instance is what has the computer's name on the engine. Each of its errors names the fix.
type Instance struct {
	ID    string // changes when the computer is made again
	State State
	// Foreign is set, to a word such as "container", if computer-mcp did not make it. Nothing else is then set,
	// but ForeignName if its name is not the computer's.
	Foreign, ForeignName string
	Image                Image
	// Viewer is the viewer's address on the engine's machine, if it has one.
	Viewer string
	// Network is what is enforced on it from outside. A backend that can enforce nothing leaves it open.
	Network egress.Gateway

	CutOff   error // why a restricted one has no network and no viewer, even if it runs
	Unusable error // why its daemon cannot be dialled now; wraps api.ErrNotRunning if it is missing or stopped
	Broken   error // why it can be neither started nor upgraded, and so, if it runs, must not be stopped
	Unsafe   error // why it must not be started as it is
	HomeRisk error // why removing it would lose the home folder
}

// live reports whether there is something to stop.
func (i Instance) live() bool {
	return i.State == StateRunning || i.State == StatePaused || i.State == StatePending
}

// Image is a computer's image.
type Image struct {
	Name string
	ID   string // empty if the engine does not have it yet
	Age  Age
}

// ErrRaced means that another server is changing the computer, so its state must be read again.
var ErrRaced = errors.New("another process is changing the computer")

// FailedTrial is an upgrade whose new computer did not start or answer. The old one is still there.
type FailedTrial struct {
	Image Image
	Cause error
}

func (f *FailedTrial) Error() string { return f.Cause.Error() }
func (f *FailedTrial) Unwrap() error { return f.Cause }

// NotOurs is the refusal to touch something that has the name of one of the computer's parts.
func NotOurs(kind, name string) error {
	return fmt.Errorf("a %s named %s exists that computer-mcp did not make, so it is left alone; "+
		"set %sNAME to another name, or remove that %s", kind, name, settings.Prefix, kind)
}

// OutsideHomeIsGone ends the note on a computer that was made again.
const OutsideHomeIsGone = "The home folder is as it was, but what was installed outside it is gone."

// UpgradeNote tells the agent of an upgrade to that version.
func UpgradeNote(version string) string {
	return "The computer was upgraded to a newer image (version " + version + "). " + OutsideHomeIsGone
}

// RemakeAdvice is the fix for whatever was wrong with a computer when it was made.
func RemakeAdvice(name string) string {
	return fmt.Sprintf("`computer-mcp remove --name %s` lets the next start make a new container with the same home folder", name)
}
