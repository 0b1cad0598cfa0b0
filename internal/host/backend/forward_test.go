package backend

import (
	"io"
	"net"
	"strconv"
	"testing"

	"computer-mcp/internal/api"
)

func need[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestForwarderMovesItsRangeAndKeepsEachPortApart(t *testing.T) {
	taken := listenOnRange(t.Context(), 13000) // nil if they are taken already
	for i, l := range taken {
		if i == 5 {
			defer func() { _ = l.Close() }()
		} else {
			_ = l.Close()
		}
	}
	dial := func(port int) (net.Conn, error) {
		near, far := net.Pipe()
		go func() { _, _ = io.WriteString(far, strconv.Itoa(port)); _ = far.Close() }()
		return near, nil
	}
	var f forwarder
	base := need(f.listen(t.Context(), 13000, dial))(t)
	if again := need(f.listen(t.Context(), 13000, dial))(t); base == 13000 || again != base {
		t.Fatalf("got the range from %d, then from %d", base, again)
	}
	for offset := range api.MaxScreens + 1 {
		conn := need(net.Dial("tcp", LocalAddress(base+offset)))(t)
		if got := string(need(io.ReadAll(conn))(t)); got != strconv.Itoa(api.ViewerPort+offset) {
			t.Errorf("port %d leads to %s", base+offset, got)
		}
		_ = conn.Close()
	}
}
