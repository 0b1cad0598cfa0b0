package native

import (
	"context"
	"fmt"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	joinLimit = time.Second
	nowhere   = "/org/a11y/atspi/null"
)

// Reader reads the applications of one screen.
type Reader struct {
	Session *dbus.Conn // the screen's bus, which knows the way to the accessibility bus
	Windows screen.Display

	mu  sync.Mutex
	bus *connection
	// joinBy is when applications that were waiting for the bus, as Qt's do, will have joined it.
	joinBy atomic.Int64

	strip  atomic.Pointer[strip]
	popups popupLists
}

// connection is one to the accessibility bus. A new bus numbers its applications from the start, so an object's
// address means something only with the connection's serial.
type connection struct {
	*dbus.Conn
	serial uint64
	direct sync.Map // an application's own connection, or nil, by its name on the bus
}

var connections atomic.Uint64

func (r *Reader) connect(ctx context.Context) (*connection, error) {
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
	if err != nil {
		return nil, err
	}
	conn, err := dbus.Connect(address)
	if err != nil {
		return nil, err
	}
	r.bus = &connection{Conn: conn, serial: connections.Add(1)}
	return r.bus, nil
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
	bus *connection
	address
}

type address struct {
	Owner string
	Path  dbus.ObjectPath
}

func (o object) key() string { return fmt.Sprintf("%d%s%s", o.bus.serial, o.Owner, o.Path) }

func (o object) remote() dbus.BusObject { return o.bus.to(o.Owner).Object(o.Owner, o.Path) }

func (o object) call(ctx context.Context, method string, args ...any) *dbus.Call {
	return o.remote().CallWithContext(ctx, "org.a11y.atspi."+method, 0, args...)
}

func property[T any](ctx context.Context, o object, of, name string) (value T) {
	_ = o.remote().CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, "org.a11y.atspi."+of, name).Store(&value)
	return value
}

func (o object) name(ctx context.Context) string {
	return property[string](ctx, o, "Accessible", "Name")
}

func (o object) description(ctx context.Context) string {
	return surface.Tidy(property[string](ctx, o, "Accessible", "Description"))
}

func (o object) objects(addresses []address) (all []object) {
	for _, a := range addresses {
		if a.Path != nowhere {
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

// related returns the object that a method gives, if it gives one.
func (o object) related(ctx context.Context, method string, args ...any) (object, bool) {
	var a address
	err := o.call(ctx, method, args...).Store(&a)
	return object{o.bus, a}, err == nil && a.Path != nowhere
}

func (o object) above(ctx context.Context) object {
	return object{o.bus, property[address](ctx, o, "Accessible", "Parent")}
}

func (o object) attributes(ctx context.Context) (all map[string]string) {
	_ = o.call(ctx, "Accessible.GetAttributes").Store(&all)
	return all
}

// number returns the CurrentValue, MinimumValue or MaximumValue.
func (o object) number(ctx context.Context, which string) float64 {
	return property[float64](ctx, o, "Value", which)
}

func (o object) setNumber(ctx context.Context, value float64) error {
	return o.remote().CallWithContext(ctx, "org.freedesktop.DBus.Properties.Set", 0,
		"org.a11y.atspi.Value", "CurrentValue", dbus.MakeVariant(value)).Err
}

// wholeText takes one call where text takes two, and is for what cannot be long.
func (o object) wholeText(ctx context.Context) (text string) {
	_ = o.call(ctx, "Text.GetText", int32(0), int32(-1)).Store(&text)
	return text
}

// rectangle is a box as AT-SPI gives it.
type rectangle struct{ X, Y, Width, Height int32 }

// box is empty for what GTK has scrolled out of view, which keeps only its size.
func (r rectangle) box() image.Rectangle {
	if r.Width <= 0 || r.Height <= 0 || r.X <= farAway {
		return image.Rectangle{}
	}
	return image.Rect(int(r.X), int(r.Y), int(r.X+r.Width), int(r.Y+r.Height))
}

const (
	onScreen = uint32(0)
	farAway  = -1 << 20
)

func (o object) rectangle(ctx context.Context) (r rectangle) {
	_ = o.call(ctx, "Component.GetExtents", onScreen).Store(&r)
	return r
}

func (o object) extents(ctx context.Context) image.Rectangle { return o.rectangle(ctx).box() }

func (o object) characterBox(ctx context.Context, offset int32) image.Rectangle {
	var r rectangle
	_ = o.call(ctx, "Text.GetCharacterExtents", offset, onScreen).Store(&r.X, &r.Y, &r.Width, &r.Height)
	return r.box()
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
	checked    states = 1 << 4
	defunct    states = 1 << 6
	editable   states = 1 << 7
	expandable states = 1 << 9
	expanded   states = 1 << 10
	focused    states = 1 << 12
	multiLine  states = 1 << 17
	pressed    states = 1 << 20
	selectable states = 1 << 22
	selected   states = 1 << 23
	sensitive  states = 1 << 24
	showing    states = 1 << 25
	singleLine states = 1 << 26
	vertical   states = 1 << 29
	visible    states = 1 << 30 // it would show if what it is in did, and were scrolled to it
	// A table that makes its cells on demand may have any number.
	managesDescendants states = 1 << 31
	indeterminate      states = 1 << 32
	checkable          states = 1 << 41
)

func (s states) isLine() bool { return s&editable != 0 && s&singleLine != 0 }

func (o object) states(ctx context.Context) (states, error) {
	var words []uint32
	if err := o.call(ctx, "Accessible.GetState").Store(&words); err != nil || len(words) < 2 {
		return defunct, err
	}
	return states(words[0]) | states(words[1])<<32, nil
}

// application returns the root object of the application that owns the window.
func (s *Surface) application(ctx context.Context) (object, error) {
	const pace = 20 * time.Millisecond
	for {
		root, err := s.reader.find(ctx, s.window.PID)
		mayYetJoin := s.window.PID != 0 && time.Now().UnixMilli() <= s.reader.joinBy.Load()
		if err == nil || !mayYetJoin || wait.For(ctx, pace) != nil {
			return root, err
		}
	}
}

func (r *Reader) find(ctx context.Context, pid int) (object, error) {
	bus, err := r.connect(ctx)
	if err != nil {
		return object{}, surface.ErrUnreadable
	}
	registry := object{bus, address{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"}}
	for _, root := range registry.children(ctx) {
		// The bus answers this, so another application that is hung costs nothing.
		var owner uint32
		_ = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, root.Owner).Store(&owner)
		if int(owner) == pid && pid != 0 {
			bus.goDirect(root)
			return root, nil
		}
	}
	return object{}, surface.ErrUnreadable
}
