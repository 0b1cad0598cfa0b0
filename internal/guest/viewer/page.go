package viewer

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/viewer/rfb"
	"computer-mcp/internal/version"
	"computer-mcp/internal/wait"
)

// page is one open viewer page. What it watches and controls ends with its live socket.
type page struct {
	id       string
	socket   *websocket.Conn
	life     context.Context
	watching atomic.Int32         // the large screen while the page is visible, or zero
	seat     atomic.Pointer[seat] // at its large screen
	refresh  chan struct{}
}

// command is a message from a page.
type command struct {
	Type   string `json:"type"` // watch, take, release or paste
	Screen int    `json:"screen"`
	Text   string `json:"text"`
}

func (v *Viewer) serveLive(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"live"}})
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(2 * screen.MaxClipboard)
	life, cancel := context.WithCancel(v.life)
	defer cancel()
	p := &page{id: rand.Text(), socket: socket, life: life, refresh: make(chan struct{}, 1)}
	v.mu.Lock()
	v.pages = append(v.pages, p)
	v.mu.Unlock()
	defer func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.pages = slices.DeleteFunc(v.pages, func(other *page) bool { return other == p })
	}()

	if p.send(update{Hello: &hello{Page: p.id, Version: version.Version, Now: time.Now()}}) != nil {
		return
	}
	for _, work := range []func(){func() { v.report(p) }, p.keepAlive, p.beat} {
		crash.Go(func() {
			defer cancel()
			work()
		})
	}
	for {
		var c command
		_, data, err := socket.Read(life)
		if err != nil || json.Unmarshal(data, &c) != nil || v.obey(p, c) != nil {
			return
		}
		select {
		case p.refresh <- struct{}{}:
		default:
		}
	}
}

// keepAlive returns when the page has vanished without closing, as on a laptop that was shut.
func (p *page) keepAlive() {
	for err := error(nil); err == nil; {
		select {
		case <-p.life.Done():
			return
		case <-time.After(15 * time.Second):
		}
		ctx, cancel := context.WithTimeout(p.life, 30*time.Second)
		err = p.socket.Ping(ctx)
		cancel()
	}
}

// beat lets the page tell a quiet computer from a frozen one. A script cannot see the socket's own pings.
func (p *page) beat() {
	for wait.For(p.life, 2*time.Second) == nil {
		if p.send(update{}) != nil {
			return
		}
	}
}

func (v *Viewer) obey(p *page, c command) error {
	seat := p.seat.Load()
	switch {
	case c.Screen < 0 || c.Screen > api.MaxScreens || !slices.Contains([]string{"watch", "take", "release", "paste"}, c.Type):
		return errors.New("malformed command")
	case c.Type == "watch":
		p.watching.Store(int32(c.Screen))
	case seat == nil:
	case c.Type == "take" && seat.screen.Number == c.Screen:
		seat.take()
		for _, other := range v.seatsAt(c.Screen) {
			if other != seat {
				other.release()
			}
		}
	case c.Type == "release":
		seat.drain()
		seat.release()
	case c.Type == "paste" && seat.paste(c.Text):
		return p.send(update{Pasted: true})
	}
	return nil
}

// seatsAt returns the pages' seats at a screen.
func (v *Viewer) seatsAt(number int) (seats []*seat) {
	for _, p := range v.openPages() {
		if seat := p.seat.Load(); seat != nil && seat.screen.Number == number {
			seats = append(seats, seat)
		}
	}
	return seats
}

// servePageVNC streams a screen. With the id of a page it is that page's large screen, which the page can
// take control of. Its clipboard goes over the live socket instead, since VNC's own is fetched only at the
// moment of pasting, by when the person may have handed back.
func (v *Viewer) servePageVNC(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("screen"))
	s := v.computer.Screen(number)
	if s == nil {
		http.NotFound(w, r)
		return
	}
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"rfb"}})
	if err != nil {
		return
	}
	hangUp := func() { _ = socket.CloseNow() }
	defer hangUp()
	seat, err := sit(s)
	if err != nil {
		return
	}
	defer seat.leave()
	life := v.life
	for _, p := range v.openPages() {
		if p.id == r.URL.Query().Get("page") {
			life = p.life
			if old := p.seat.Swap(seat); old != nil {
				old.drain()
				old.leave()
			}
			defer p.seat.CompareAndSwap(seat, nil)
		}
	}
	if client := websocket.NetConn(life, socket, websocket.MessageBinary); rfb.Admit(client) == nil {
		seat.run(client, hangUp, func(m rfb.Message) bool { return m.Kind != rfb.Clipboard })
	}
}
