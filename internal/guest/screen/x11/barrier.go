package x11

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/proc"
)

// waiters passes events to the calls that wait for them.
type waiters struct {
	mu   sync.Mutex
	list []*waiter
}

type waiter struct {
	wants func(xgb.Event) bool
	got   chan xgb.Event
}

func (w *waiters) offer(event xgb.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, waiter := range w.list {
		if len(waiter.got) == 0 && waiter.wants(event) {
			waiter.got <- event
		}
	}
}

// await calls send, and returns the first event after it that wants accepts, or nil if ctx or the
// connection ends first.
func (d *Display) await(ctx context.Context, send func(), wants func(xgb.Event) bool) xgb.Event {
	w := &waiter{wants: wants, got: make(chan xgb.Event, 1)}
	d.waiters.mu.Lock()
	d.waiters.list = append(d.waiters.list, w)
	d.waiters.mu.Unlock()
	defer func() {
		d.waiters.mu.Lock()
		defer d.waiters.mu.Unlock()
		d.waiters.list = slices.DeleteFunc(d.waiters.list, func(other *waiter) bool { return other == w })
	}()
	send()
	select {
	case event := <-w.got:
		return event
	case <-ctx.Done():
	case <-d.gone:
	}
	return nil
}

func (d *Display) message(to xproto.Window, mask uint32, about xproto.Window, kind string, data ...uint32) {
	event := xproto.ClientMessageEvent{
		Format: 32, Window: about, Type: d.atom(kind),
		Data: xproto.ClientMessageDataUnionData32New(append(data, make([]uint32, 5-len(data))...)),
	}
	xproto.SendEvent(d.conn, false, to, mask, string(event.Bytes()))
}

func (d *Display) tellManager(about xproto.Window, kind string, data ...uint32) {
	d.message(d.root, xproto.EventMaskSubstructureRedirect, about, kind, data...)
}

func (d *Display) newValueOf(property xproto.Atom) func(xgb.Event) bool {
	return func(event xgb.Event) bool {
		e, ok := event.(xproto.PropertyNotifyEvent)
		return ok && e.Window == d.own && e.Atom == property && e.State == xproto.PropertyNewValue
	}
}

// AwaitManager reports whether the window manager has handled all earlier events before ctx ends. Until
// then a click may not have moved the focus.
func (d *Display) AwaitManager(ctx context.Context) bool {
	ask := func() { d.tellManager(d.own, "_NET_REQUEST_FRAME_EXTENTS") }
	return d.await(ctx, ask, d.newValueOf(d.atom("_NET_FRAME_EXTENTS"))) != nil
}

var pings atomic.Uint32

// AwaitFocused waits until the active window's application has read all earlier events. It returns false
// at once if that application does not take pings, and false if ctx ends first.
func (d *Display) AwaitFocused(ctx context.Context) bool {
	window, ping := d.activeID(), uint32(d.atom("_NET_WM_PING"))
	if window == 0 || !slices.Contains(d.numbers(window, "WM_PROTOCOLS"), ping) {
		return false
	}
	serial := pings.Add(1)
	ask := func() { d.message(window, 0, window, "WM_PROTOCOLS", ping, serial, uint32(window)) }
	return d.await(ctx, ask, func(event xgb.Event) bool {
		switch e := event.(type) {
		case xproto.ClientMessageEvent:
			return e.Format == 32 && e.Data.Data32[0] == ping && e.Data.Data32[1] == serial
		case xproto.UnmapNotifyEvent, xproto.DestroyNotifyEvent:
			// The input may have closed the window, which then never answers.
			crash.Go(func() { d.echoIfGone(window, ping, serial) })
		}
		return false
	}) != nil
}

// FocusedBusy reports whether the active window's application is using a processor or the disk.
func (d *Display) FocusedBusy() bool { return proc.Busy(d.Active().PID) }

func (d *Display) echoIfGone(window xproto.Window, ping, serial uint32) {
	state, err := xproto.GetWindowAttributes(d.conn, window).Reply()
	if err != nil || state == nil || state.MapState != xproto.MapStateViewable {
		d.message(d.own, 0, window, "WM_PROTOCOLS", ping, serial)
	}
}
