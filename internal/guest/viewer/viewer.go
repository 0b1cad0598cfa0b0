// Package viewer serves the page on which a person watches the screens.
package viewer

import (
	"bufio"
	"context"
	"crypto/subtle"
	"embed"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/rfb"
	"computer-mcp/internal/guest/screen"
)

//go:embed web
var web embed.FS

const noVNC = "/opt/computer/node_modules/@novnc/novnc"

// Computer is what the viewer shows.
type Computer interface {
	// Screen returns the screen in a slot, or nil.
	Screen(number int) *screen.Screen
}

// Viewer is the page's server.
type Viewer struct {
	key      string
	computer Computer
	server   http.Server
	life     context.Context
	stop     context.CancelFunc
	watchers [api.MaxScreens + 1]atomic.Int32 // by screen
}

// New returns a viewer that admits those who have the key.
func New(key string, computer Computer) *Viewer {
	v := &Viewer{key: key, computer: computer}
	v.life, v.stop = context.WithCancel(context.Background())
	page, _ := fs.Sub(web, "web")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /novnc/", http.StripPrefix("/novnc", http.FileServer(http.Dir(noVNC))))
	mux.HandleFunc("GET /vnc/{screen}", v.stream)
	v.server = http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	return v
}

// Serve answers on the listener until Close.
func (v *Viewer) Serve(l net.Listener) error { return v.server.Serve(l) }

// Close drops every connection.
func (v *Viewer) Close() {
	v.stop()
	_ = v.server.Close()
}

// Watched reports whether a person is looking at the screen.
func (v *Viewer) Watched(number int) bool { return v.watchers[number].Load() > 0 }

// PageOpen reports whether a viewer page is connected.
func (v *Viewer) PageOpen() bool {
	for number := range v.watchers {
		if v.Watched(number) {
			return true
		}
	}
	return false
}

// stream joins a page to a screen, and drops whatever would change it. The key comes as a subprotocol,
// which keeps it out of addresses.
func (v *Viewer) stream(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Sec-WebSocket-Protocol")), []byte("rfb, key."+v.key)) != 1 {
		http.Error(w, "wrong key", http.StatusUnauthorized)
		return
	}
	number, _ := strconv.Atoi(r.PathValue("screen"))
	for n := api.MaxScreens; r.PathValue("screen") == "first" && n > 0; n-- {
		if v.computer.Screen(n) != nil {
			number = n
		}
	}
	s := v.computer.Screen(number)
	if s == nil {
		http.NotFound(w, r)
		return
	}
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"rfb"}})
	if err != nil {
		return
	}
	client := websocket.NetConn(v.life, socket, websocket.MessageBinary)
	defer func() { _ = socket.CloseNow() }()
	server, err := net.Dial("unix", s.VNCSocket())
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	if rfb.Join(server) != nil || rfb.Admit(client) != nil {
		return
	}
	v.watchers[number].Add(1)
	defer v.watchers[number].Add(-1)
	go func() {
		_, _ = io.Copy(client, server)
		_ = socket.CloseNow()
	}()
	for messages := bufio.NewReader(client); err == nil; {
		var m rfb.Message
		if m, err = rfb.ReadMessage(messages); err == nil && m.Kind == rfb.Viewing {
			_, err = server.Write(m.Bytes)
		}
	}
}
