// Package viewer lets a person watch the screens, take them over, answer questions and replay sessions,
// in a web page or a native VNC client.
package viewer

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/viewer/ask"
	"computer-mcp/internal/guest/viewer/timeline"
	"computer-mcp/internal/tunnel"
)

//go:embed page
var pageFiles embed.FS

const noVNC = "/opt/computer/node_modules/@novnc/novnc"

// Session is a live session, or an ended one whose screen is still being watched.
type Session struct {
	ID         string         `json:"id"`
	Title      string         `json:"title"`
	Started    time.Time      `json:"started"`
	Ended      bool           `json:"ended"`
	Private    bool           `json:"private"`
	LastAction string         `json:"lastAction"`
	Outcome    string         `json:"outcome"`  // of that action, unless it runs or has succeeded
	Busy       bool           `json:"busy"`     // a call is running
	Recorded   int            `json:"recorded"` // calls in its timeline; -1 if it keeps none
	Screen     *screen.Screen `json:"-"`
	Board      *ask.Board     `json:"-"`
}

// Network is zero for a computer that is not restricted.
type Network struct {
	Rules   string        `json:"rules"`
	Refused []api.Refused `json:"refused"`
}

// Computer is what the viewer shows.
type Computer interface {
	Sessions() []Session
	// Screen returns the screen in a slot, or nil.
	Screen(number int) *screen.Screen
	End(id string)
	Network() Network
}

// Viewer serves the page and the native VNC ports.
type Viewer struct {
	guard     guard
	computer  Computer
	timelines *timeline.Recorder
	life      context.Context
	stop      context.CancelFunc

	mu      sync.Mutex
	pages   []*page
	natives [api.MaxScreens + 1]int // authenticated clients, by screen
}

// New returns a viewer that admits those who have the key.
func New(key string, computer Computer, timelines *timeline.Recorder) *Viewer {
	v := &Viewer{guard: guard{key: key}, computer: computer, timelines: timelines}
	v.life, v.stop = context.WithCancel(context.Background())
	return v
}

// Listen opens the page's port and the VNC ports, and serves them until Close.
func (v *Viewer) Listen(host string) error {
	for number := range api.MaxScreens + 1 {
		l, err := net.Listen("tcp", fmt.Sprintf("%s:%d", host, api.ViewerPort+number))
		if err != nil {
			return err
		}
		context.AfterFunc(v.life, func() { _ = l.Close() })
		if number > 0 {
			crash.Go(func() { tunnel.Accept(l, crash.Go, func(client net.Conn) { v.native(client, number) }) })
			continue
		}
		server := http.Server{Handler: v.routes(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
		crash.Go(func() { _ = server.Serve(l) })
	}
	return nil
}

func (v *Viewer) routes() http.Handler {
	keyed := http.NewServeMux()
	keyed.HandleFunc("GET /api/check", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	keyed.HandleFunc("GET /api/live", v.serveLive)
	keyed.HandleFunc("GET /vnc/{screen}", v.servePageVNC)
	keyed.HandleFunc("GET /api/screens/{screen}/thumbnail", v.thumbnail)
	keyed.HandleFunc("POST /api/sessions/{id}/end", func(_ http.ResponseWriter, r *http.Request) { v.computer.End(r.PathValue("id")) })
	keyed.HandleFunc("POST /api/questions/{id}", v.answer)
	keyed.HandleFunc("POST /api/downloads", drop)
	keyed.HandleFunc("GET /api/timelines", v.recordedSessions)
	keyed.HandleFunc("GET /api/timelines/{id}", v.recorded(v.calls))
	keyed.HandleFunc("GET /api/timelines/{id}/images/{number}", v.recorded(v.image))
	keyed.HandleFunc("GET /api/timelines/{id}/export", v.recorded(v.export))

	static, _ := fs.Sub(pageFiles, "page")
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(static))
	mux.Handle("/novnc/", http.StripPrefix("/novnc", http.FileServer(http.Dir(noVNC))))
	mux.Handle("/api/", v.guard.requireKey(keyed))
	mux.Handle("/vnc/", v.guard.requireKey(keyed))
	return localOnly(mux)
}

// Close drops every connection.
func (v *Viewer) Close() { v.stop() }

// Watched reports whether a person is looking at the screen.
func (v *Viewer) Watched(number int) bool { return v.life.Err() == nil && v.watchers(number) > 0 }

func (v *Viewer) watchers(number int) int {
	v.mu.Lock()
	defer v.mu.Unlock()
	count := v.natives[number]
	for _, p := range v.pages {
		if int(p.watching.Load()) == number {
			count++
		}
	}
	return count
}

// PageOpen reports whether a viewer page is connected.
func (v *Viewer) PageOpen() bool { return len(v.openPages()) > 0 }

func (v *Viewer) openPages() []*page {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.pages)
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}
