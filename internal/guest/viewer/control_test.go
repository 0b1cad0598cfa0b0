package viewer

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/screentest"
	"computer-mcp/internal/guest/viewer/ask"
	"computer-mcp/internal/guest/viewer/rfb"
)

const (
	testKey = "Kq7ZpX2mAAAABBBBCCCCDDDDEEEEFFFF"

	ctrlDown = "\x04\x01\x00\x00\x00\x00\xff\xe3"
	ctrlUp   = "\x04\x00\x00\x00\x00\x00\xff\xe3"
	redraw   = "\x03\x00\x00\x00\x00\x00\x00\x01\x00\x01"
	resize   = "\xfb\x00\x02\x80\x01\xe0\x00\x00"
)

// room is a computer with one session on screen 1, whose VNC server keeps what it is sent.
type room struct {
	*testing.T
	viewer  *Viewer
	screen  *screen.Screen
	display *screentest.Display
	board   ask.Board

	mu       sync.Mutex
	received bytes.Buffer
}

func inRoom(t *testing.T, test func(*room)) {
	synctest.Test(t, func(t *testing.T) {
		r := &room{T: t, display: screentest.New(t, image.Pt(320, 320))}
		r.screen = screen.New(screen.Config{Number: 1, Display: r.display, DialVNC: r.dialVNC})
		r.viewer = New(testKey, r, nil)
		defer r.viewer.Close()
		test(r)
	})
}

func (r *room) Sessions() []Session       { return []Session{{Screen: r.screen, Board: &r.board}} }
func (r *room) Screen(int) *screen.Screen { return r.screen }
func (*room) End(string)                  {}
func (*room) Network() Network            { return Network{} }

func (r *room) dialVNC() (net.Conn, error) {
	near, far := net.Pipe()
	go func() {
		if rfb.Admit(far) == nil {
			_, _ = io.Copy(r, far)
		}
	}()
	return near, nil
}

func (r *room) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.received.Write(p)
}

func (r *room) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// want checks what has reached the screen since the last check, and whether the agent may act.
func (r *room) want(when, received string, paused bool) {
	r.Helper()
	synctest.Wait()
	r.mu.Lock()
	got := r.received.String()
	r.received.Reset()
	r.mu.Unlock()
	err := r.screen.TakeTurn(r.Context(), func(context.Context, screen.Turn) error { return nil })
	if got != received || errors.Is(err, screen.ErrUserHasControl) != paused {
		r.Errorf("%s: the screen got %q, and the agent's turn %v", when, got, err)
	}
}

// person has a page open, with the screen as its large one.
type person struct {
	room *room
	page *page
	conn net.Conn
}

func (r *room) openPage() person {
	seat, err := sit(r.screen)
	r.check(err)
	p := &page{}
	p.seat.Store(seat)
	r.viewer.pages = append(r.viewer.pages, p)
	near, far := net.Pipe()
	go func() {
		defer seat.leave()
		seat.run(far, func() { _ = far.Close() }, func(rfb.Message) bool { return true })
	}()
	r.Cleanup(func() { _ = near.Close() })
	return person{r, p, near}
}

func (p person) command(kind string, number int) {
	p.room.check(p.room.viewer.obey(p.page, command{Type: kind, Screen: number}))
}

func (p person) send(messages string) {
	_, err := io.WriteString(p.conn, messages)
	p.room.check(err)
}

// sees returns who has control, as this page is told.
func (p person) sees() string {
	var controlled *seat
	if seat := p.page.seat.Load(); seat.inControl() {
		controlled = seat
	}
	return p.room.viewer.state(controlled)[0].Control
}

func TestAPagesInputPassesOnlyWhileItHasControl(t *testing.T) {
	inRoom(t, func(r *room) {
		p := r.openPage()
		p.send(ctrlDown + redraw)
		r.want("watching", redraw, false)
		p.command("take", 2)
		r.want("taking another screen", "", false)

		p.command("take", 1)
		p.command("take", 1)
		p.send(resize + ctrlDown)
		r.want("in control", ctrlDown, true)
		p.command("release", 0)
		p.send(ctrlDown)
		r.want("handed back", ctrlUp, false)
	})
}

func TestAPageThatGoesLetsGoForGood(t *testing.T) {
	inRoom(t, func(r *room) {
		p := r.openPage()
		p.command("take", 1)
		p.send(ctrlDown)
		r.check(p.conn.Close())
		r.want("closed", ctrlDown+ctrlUp, false)
		p.command("take", 1)
		r.want("a command that came late", "", false)
	})
}

func TestOnePageTakesControlFromAnotherWithNoGap(t *testing.T) {
	inRoom(t, func(r *room) {
		first, second := r.openPage(), r.openPage()
		if got := first.sees(); got != "agent" {
			r.Errorf("at first %s has control", got)
		}
		first.command("take", 1)
		first.send(ctrlDown)
		r.want("the first", ctrlDown, true)
		second.command("take", 1)
		first.send(ctrlDown)
		r.want("the second", ctrlUp, true)
		if a, b := first.sees(), second.sees(); a != "other" || b != "you" {
			r.Errorf("the first sees %s, and the second %s", a, b)
		}
	})
}

func TestAnAnswerHandsBack(t *testing.T) {
	inRoom(t, func(r *room) {
		go r.board.Await(r.Context(), "Log in", nil)
		r.openPage().command("take", 1)
		r.want("asked", "", true)
		request := httptest.NewRequestWithContext(r.Context(), http.MethodPost, "/", strings.NewReader("{}"))
		request.SetPathValue("id", r.board.Open()[0].ID)
		r.viewer.answer(httptest.NewRecorder(), request)
		r.want("answered", "", false)
	})
}

func TestAScreenIsWatchedWhileAPageShowsIt(t *testing.T) {
	inRoom(t, func(r *room) {
		p := r.openPage()
		for _, number := range []int{1, 2, 1, 0} {
			p.command("watch", number)
			if r.viewer.Watched(1) != (number == 1) {
				r.Errorf("wrong while the page shows screen %d", number)
			}
		}
	})
}

// connectNative goes through a VNC client's side of the handshake.
func (r *room) connectNative() person {
	near, far := net.Pipe()
	go r.viewer.native(far, 1)
	r.Cleanup(func() { _ = near.Close() })
	p := person{room: r, conn: near}
	read := func(n int) []byte {
		data := make([]byte, n)
		_, err := io.ReadFull(near, data)
		r.check(err)
		return data
	}
	p.send(string(read(12)))
	p.send(string(read(2)[1:]))
	p.send(string(rfb.Respond(read(16), testKey)))
	read(4)
	p.send("\x01")
	return p
}

func TestANativeClientsInputPausesTheAgentForTenSeconds(t *testing.T) {
	inRoom(t, func(r *room) {
		p := r.connectNative()
		p.send(redraw + resize)
		r.want("watching", redraw, false)
		if !r.viewer.Watched(1) {
			r.Error("it does not count as a watcher")
		}
		for range 2 {
			p.send(ctrlDown)
			time.Sleep(nativePause - time.Millisecond)
			r.want("just within the pause", ctrlDown, true)
		}
		time.Sleep(time.Millisecond)
		r.want("after the pause", ctrlUp, false)
	})
}
