// Package native reads applications' elements and text over AT-SPI, and aims at those elements.
package native

import (
	"context"
	"errors"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"computer-mcp/internal/guest/screen/x11"
)

// ErrUnreadable means that a window's application is not on the accessibility bus.
var ErrUnreadable = errors.New("this application does not offer its contents as text; use computer_observe and coordinates")

const joinLimit = time.Second

// Reader reads the applications of one screen.
type Reader struct {
	Session *dbus.Conn // the screen's bus, which knows the way to the accessibility bus

	mu  sync.Mutex
	bus *dbus.Conn
	// joinBy is when applications that were waiting for the bus, as Qt's do, will have joined it.
	joinBy atomic.Int64

	strip atomic.Pointer[strip]
}

func (r *Reader) connect(ctx context.Context) (*dbus.Conn, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bus != nil && r.bus.Connected() {
		return r.bus, nil
	}
	var running bool
	_ = r.Session.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.a11y.Bus").Store(&running)
	if !running {
		r.joinBy.Store(time.Now().Add(joinLimit).UnixMilli())
	}
	var address string
	err := r.Session.Object("org.a11y.Bus", "/org/a11y/bus").CallWithContext(ctx, "org.a11y.Bus.GetAddress", 0).Store(&address)
	if err == nil {
		r.bus, err = dbus.Connect(address)
	}
	return r.bus, err
}

// Close ends the connection.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bus != nil {
		_ = r.bus.Close()
	}
}

// object is something accessible.
type object struct {
	bus *dbus.Conn
	address
}

type address struct {
	Owner string
	Path  dbus.ObjectPath
}

func (a address) key() string { return a.Owner + string(a.Path) }

func (o object) call(ctx context.Context, method string, args ...any) *dbus.Call {
	return o.bus.Object(o.Owner, o.Path).CallWithContext(ctx, "org.a11y.atspi."+method, 0, args...)
}

func property[T any](ctx context.Context, o object, of, name string) (value T) {
	_ = o.bus.Object(o.Owner, o.Path).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, "org.a11y.atspi."+of, name).Store(&value)
	return value
}

func (o object) name(ctx context.Context) string {
	return property[string](ctx, o, "Accessible", "Name")
}

func (o object) role(ctx context.Context) (role string) {
	_ = o.call(ctx, "Accessible.GetRoleName").Store(&role)
	return role
}

func (o object) objects(addresses []address) (all []object) {
	for _, a := range addresses {
		if a.Path != "/org/a11y/atspi/null" {
			all = append(all, object{o.bus, a})
		}
	}
	return all
}

func (o object) children(ctx context.Context) []object {
	var addresses []address
	_ = o.call(ctx, "Accessible.GetChildren").Store(&addresses)
	return o.objects(addresses)
}

func (o object) extents(ctx context.Context) image.Rectangle {
	const onScreen = uint32(0)
	var r struct{ X, Y, Width, Height int32 }
	if o.call(ctx, "Component.GetExtents", onScreen).Store(&r) != nil || r.Width <= 0 || r.Height <= 0 || r.X < -1<<20 {
		return image.Rectangle{}
	}
	return image.Rect(int(r.X), int(r.Y), int(r.X+r.Width), int(r.Y+r.Height))
}

// text returns up to the first or last limit characters.
func (o object) text(ctx context.Context, limit int32, fromEnd bool) (text string) {
	count := property[int32](ctx, o, "Text", "CharacterCount")
	start, end := int32(0), min(count, limit)
	if fromEnd {
		start, end = max(0, count-limit), count
	}
	if count > 0 {
		_ = o.call(ctx, "Text.GetText", start, end).Store(&text)
	}
	return text
}

// states is AT-SPI's set of states, by their numbers.
type states uint64

const (
	checked   states = 1 << 4
	defunct   states = 1 << 6
	editable  states = 1 << 7
	expanded  states = 1 << 10
	focused   states = 1 << 12
	multiLine states = 1 << 17
	pressed   states = 1 << 20
	selected  states = 1 << 23
	sensitive states = 1 << 24
	showing   states = 1 << 25
	// A table that makes its cells on demand may have any number.
	managesDescendants states = 1 << 31
)

func (o object) states(ctx context.Context) (states, error) {
	var words []uint32
	if err := o.call(ctx, "Accessible.GetState").Store(&words); err != nil || len(words) < 2 {
		return defunct, err
	}
	return states(words[0]) | states(words[1])<<32, nil
}

// App is the accessible side of the application that owns an X window.
type App struct {
	reader *Reader
	root   object
	window x11.Window
}

// Find returns the application of a window.
func (r *Reader) Find(ctx context.Context, window x11.Window) (*App, error) {
	for {
		app, err := r.find(ctx, window)
		if err == nil || ctx.Err() != nil || window.PID == 0 || time.Now().UnixMilli() > r.joinBy.Load() {
			return app, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (r *Reader) find(ctx context.Context, window x11.Window) (*App, error) {
	bus, err := r.connect(ctx)
	if err != nil {
		return nil, ErrUnreadable
	}
	for _, app := range (object{bus, address{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"}}).children(ctx) {
		// The bus answers this, so another application that is hung costs nothing.
		var pid uint32
		_ = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, app.Owner).Store(&pid)
		if int(pid) == window.PID && pid != 0 {
			return &App{r, app, window}, nil
		}
	}
	return nil, ErrUnreadable
}
