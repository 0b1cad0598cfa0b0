// Package x11 is a connection to one X server: its pixels, windows, clipboard and synthetic input.
package x11

import (
	"context"
	"fmt"
	"image"
	"io"
	"net"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xfixes"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"computer-mcp/internal/guest/system/crash"
)

// Display is the screen.Display of an X server. It is safe for concurrent use.
type Display struct {
	socket net.Conn
	conn   *xgb.Conn
	root   xproto.Window
	own    xproto.Window // never mapped; holds selections and receives replies
	size   image.Point
	atoms  sync.Map // name to xproto.Atom
	gone   chan struct{}

	capture   capture
	clipboard clipboard
	waiters   waiters
}

// SocketPath is where the X server of that number listens.
func SocketPath(number int) string { return fmt.Sprintf("/tmp/.X11-unix/X%d", number) }

// Open connects to a display and paints its background.
func Open(number int) (*Display, error) {
	socket, err := net.Dial("unix", SocketPath(number))
	if err != nil {
		return nil, err
	}
	_ = socket.SetDeadline(time.Now().Add(20 * time.Second))
	conn, err := connect(socket)
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	screen := xproto.Setup(conn).DefaultScreen(conn)
	d := &Display{
		socket: socket, conn: conn, root: screen.Root, gone: make(chan struct{}),
		size: image.Pt(int(screen.WidthInPixels), int(screen.HeightInPixels)),
	}
	err = d.prepare()
	crash.Go(d.dispatch)
	if err != nil {
		d.Close()
		return nil, err
	}
	_ = socket.SetDeadline(time.Time{})
	return d, nil
}

var extensions struct {
	sync.Mutex
	opcodes map[string]byte
}

// connect runs xgb's extension set-up on the first connection only. That writes to global maps which
// every connection reads with no lock, and all our servers number their extensions alike.
func connect(socket net.Conn) (*xgb.Conn, error) {
	extensions.Lock()
	defer extensions.Unlock()
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConnNet(socket)
	if err != nil {
		return nil, err
	}
	if extensions.opcodes == nil {
		for _, initialise := range []func(*xgb.Conn) error{shm.Init, xfixes.Init, damage.Init, xtest.Init} {
			if err := initialise(conn); err != nil {
				return nil, err
			}
		}
		extensions.opcodes = conn.Extensions
	}
	conn.Extensions = extensions.opcodes
	return conn, nil
}

func (d *Display) prepare() (err error) {
	const background = 0x2b3440
	// GTK and Chromium answer a ping to the substructure's listeners, and Qt to the structure's.
	xproto.ChangeWindowAttributes(d.conn, d.root, xproto.CwBackPixel|xproto.CwEventMask,
		[]uint32{background, xproto.EventMaskSubstructureNotify | xproto.EventMaskStructureNotify})
	xproto.ClearArea(d.conn, false, d.root, 0, 0, 0, 0)
	if d.own, err = xproto.NewWindowId(d.conn); err != nil {
		return err
	}
	xproto.CreateWindow(d.conn, 0, d.own, d.root, -1, -1, 1, 1, 0, xproto.WindowClassInputOnly, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	xfixes.QueryVersion(d.conn, 4, 0)
	xfixes.SelectSelectionInput(d.conn, d.own, d.atom("CLIPBOARD"), xfixes.SelectionEventMaskSetSelectionOwner)
	return d.prepareCapture()
}

func (d *Display) dispatch() {
	defer close(d.gone)
	for {
		event, err := d.conn.WaitForEvent()
		switch event := event.(type) {
		case nil:
			if err == nil {
				return
			}
			// An error from a request that nobody waits for, such as one about a window that just closed.
		case damage.NotifyEvent:
			d.capture.noteDamage()
		case xfixes.SelectionNotifyEvent:
			if event.Owner != d.own && event.Owner != xproto.WindowNone {
				d.clipboard.changes.Add(1)
			}
		case xproto.SelectionRequestEvent:
			crash.Go(func() { d.serveClipboard(event) })
		default:
			crash.Contain(func() { d.waiters.offer(event) })
		}
	}
}

// Size is the screen's size in pixels.
func (d *Display) Size() image.Point { return d.size }

// Gone is closed when the connection has ended.
func (d *Display) Gone() <-chan struct{} { return d.gone }

// Sync returns once the server has handled every earlier request.
func (d *Display) Sync() error {
	_, err := xproto.GetInputFocus(d.conn).Reply()
	return lost(err)
}

// Answers reports whether the server replies before ctx ends.
func (d *Display) Answers(ctx context.Context) bool {
	reply := make(chan error, 1)
	crash.Go(func() { reply <- d.Sync() })
	select {
	case err := <-reply:
		return err == nil
	case <-ctx.Done():
		return false
	}
}

// Close ends the connection, which fails every pending request.
func (d *Display) Close() {
	_ = d.socket.Close()
	<-d.gone
	d.capture.release()
}

func lost(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the screen's X server stopped (%w); the next screen call reopens it", err)
}

func (d *Display) atom(name string) xproto.Atom {
	if atom, ok := d.atoms.Load(name); ok {
		return atom.(xproto.Atom)
	}
	reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
	if err != nil || reply == nil {
		return xproto.AtomNone
	}
	d.atoms.Store(name, reply.Atom)
	return reply.Atom
}
