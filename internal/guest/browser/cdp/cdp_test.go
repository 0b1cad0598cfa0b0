package cdp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const testLimit = 1000

// connect dials a browser that begins to read when awake is closed. It answers each command with an event and then
// a result, both of the size that the command asks for.
func connect(t *testing.T, awake chan struct{}, handle func(Event)) (context.Context, *Conn) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	browser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = socket.CloseNow() }()
		socket.SetReadLimit(-1)
		<-awake
		for {
			var c struct {
				ID     int
				Method string
				Params struct{ Size int }
			}
			if wsjson.Read(ctx, socket, &c) != nil || c.Method == "quit" {
				return
			}
			text := strings.Repeat("x", c.Params.Size)
			_ = socket.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"method":%q,"params":%q}`, c.Method, text))
			_ = socket.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"id":%d,"result":%q}`, c.ID, text))
		}
	}))
	t.Cleanup(browser.Close)
	conn, err := dial(ctx, browser.URL, testLimit, handle)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return ctx, conn
}

func wideAwake() chan struct{} {
	awake := make(chan struct{})
	close(awake)
	return awake
}

func wantAnswer(ctx context.Context, t *testing.T, conn *Conn) {
	t.Helper()
	var result string
	if err := conn.Call(ctx, "", "small", Params{"size": 3}, &result); err != nil || result != "xxx" {
		t.Fatalf("got %q, %v", result, err)
	}
}

func TestAnOversizedMessageFailsOnlyItsCall(t *testing.T) {
	var heard []string
	ctx, conn := connect(t, wideAwake(), func(e Event) { heard = append(heard, e.Method) })
	if err := conn.Call(ctx, "", "large", Params{"size": 500 * testLimit}, nil); !errors.Is(err, ErrTooLarge) {
		t.Fatalf("got %v", err)
	}
	wantAnswer(ctx, t, conn)
	if fmt.Sprint(heard) != "[small]" {
		t.Errorf("heard %q", heard)
	}
}

func TestABrowserThatDoesNotReadHoldsUpNobody(t *testing.T) {
	var heard []string
	awake := make(chan struct{})
	ctx, conn := connect(t, awake, func(e Event) { heard = append(heard, e.Method) })
	conn.Send("", "more than the socket holds", Params{"text": strings.Repeat("x", 12<<20)})
	conn.Send("", "next", nil)
	brief, cancel := context.WithTimeout(ctx, time.Millisecond)
	defer cancel()
	if err := conn.Call(brief, "", "withdrawn", nil, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	close(awake)
	wantAnswer(ctx, t, conn)
	if fmt.Sprint(heard) != "[more than the socket holds next small]" {
		t.Errorf("the browser got %q", heard)
	}
}

func TestAPanicOverAnEventLeavesTheConnection(t *testing.T) {
	ctx, conn := connect(t, wideAwake(), func(Event) { panic("bug") })
	wantAnswer(ctx, t, conn)
}

func TestCallsFailWhenTheBrowserGoes(t *testing.T) {
	ctx, conn := connect(t, wideAwake(), func(Event) {})
	for _, method := range []string{"quit", "later"} {
		if err := conn.Call(ctx, "", method, nil, nil); !errors.Is(err, ErrClosed) {
			t.Errorf("%s gave %v", method, err)
		}
	}
}
