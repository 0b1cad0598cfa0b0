package e2e

import (
	"context"
	"crypto/des"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"computer-mcp/e2e/harness"
	"computer-mcp/internal/guest/viewer/rfb"
)

func viewerHost(t *testing.T, link string) string {
	address, err := url.Parse(link)
	equal(t, "parsing the link", err, nil)
	return address.Host
}

// wireLimit is how long a test may wait on one connection.
const wireLimit = 3 * time.Minute

func limited(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), wireLimit)
	t.Cleanup(cancel)
	return ctx
}

// wantClosed reads until the other side ends the connection.
func wantClosed(t *testing.T, conn net.Conn) (rest []byte) {
	t.Helper()
	succeed(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	rest, err := io.ReadAll(conn)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) || os.IsTimeout(err) {
		t.Fatalf("the connection stayed open: %v", err)
	}
	return rest
}

func dialViewer(t *testing.T, link, path, protocol string) *websocket.Conn {
	t.Helper()
	socket, _, err := websocket.Dial(limited(t), "ws://"+viewerHost(t, link)+path, //nolint:bodyclose // the library does
		&websocket.DialOptions{Subprotocols: []string{protocol, "key." + viewerKey(link)}})
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	return socket
}

// wirePage speaks to the viewer as its page does.
type wirePage struct {
	t        *testing.T
	link, id string
	live     *websocket.Conn
}

type shownSession struct {
	ID, Control     string
	Screen, Viewers int
}

func newWirePage(t *testing.T, link string) wirePage {
	p := wirePage{t: t, link: link, live: dialViewer(t, link, "/api/live", "live")}
	var first struct{ Hello struct{ Page string } }
	equal(t, "hello", wsjson.Read(limited(t), p.live, &first), nil)
	p.id = first.Hello.Page
	return p
}

func (p wirePage) send(command args) {
	equal(p.t, "sending", wsjson.Write(limited(p.t), p.live, command), nil)
}

// await reads updates until a session matches, and returns it.
func (p wirePage) await(match func(shownSession) bool) shownSession {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	defer cancel()
	for {
		var update struct{ Sessions []shownSession }
		if err := wsjson.Read(ctx, p.live, &update); err != nil {
			p.t.Fatalf("waiting for the viewer's state: %v", err)
		}
		for _, s := range update.Sessions {
			if match(s) {
				return s
			}
		}
	}
}

func (p wirePage) openScreen(number int) (net.Conn, image.Point) {
	conn := websocket.NetConn(limited(p.t), dialViewer(p.t, p.link, fmt.Sprintf("/vnc/%d?page=%s", number, p.id), "rfb"), websocket.MessageBinary)
	equal(p.t, "handshake", rfb.Join(conn), nil)
	return conn, serverInit(p.t, conn)
}

// watch follows a viewer link, and watches the first screen until leave is called.
func watch(t *testing.T, link string) (leave func()) {
	t.Helper()
	p := newWirePage(t, link)
	number := p.await(func(s shownSession) bool { return s.Screen > 0 }).Screen
	p.openScreen(number)
	p.send(args{"type": "watch", "screen": number})
	p.await(func(s shownSession) bool { return s.Viewers > 0 })
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = p.live.Read(t.Context())
		}
	}()
	return func() { _ = p.live.CloseNow() }
}

func read(t *testing.T, conn net.Conn, n int) []byte {
	t.Helper()
	data := make([]byte, n)
	if _, err := io.ReadFull(conn, data); err != nil {
		t.Fatalf("reading from VNC: %v", err)
	}
	return data
}

func write(t *testing.T, conn net.Conn, data string) {
	t.Helper()
	if _, err := io.WriteString(conn, data); err != nil {
		t.Fatalf("writing to VNC: %v", err)
	}
}

func serverInit(t *testing.T, conn net.Conn) image.Point {
	head := read(t, conn, 24)
	read(t, conn, int(binary.BigEndian.Uint32(head[20:])))
	return image.Pt(int(binary.BigEndian.Uint16(head)), int(binary.BigEndian.Uint16(head[2:])))
}

const (
	rfbCtrlDown = "\x04\x01\x00\x00\x00\x00\xff\xe3"
	rfbTypeX    = "\x04\x01\x00\x00\x00\x00\x00x\x04\x00\x00\x00\x00\x00\x00x"
	// The encodings with ExtendedDesktopSize, then a request for 640x480.
	rfbResize = "\x02\x00\x00\x01\xff\xff\xfe\xcc" + "\xfb\x00\x02\x80\x01\xe0\x01\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00\x02\x80\x01\xe0\x00\x00\x00\x00"
)

func slot(s *harness.Session) int {
	number, _ := strconv.Atoi(screenNumber(s))
	return number
}

func TestViewerRulesAreEnforcedByTheServer(t *testing.T) {
	agent := newSession(t)
	agent.Open("typing.html")
	p, number := newWirePage(t, agent.Viewer), slot(agent)
	var conn net.Conn
	for range 20 {
		var size image.Point
		conn, size = p.openScreen(number)
		equal(t, "size", size, image.Pt(1280, 800))
		write(t, conn, rfbResize)
	}
	// The update that answers this request shows that the keys before it have been dealt with.
	const askForAPixel = "\x03\x00\x00\x00\x00\x00\x00\x01\x00\x01"
	write(t, conn, rfbTypeX+askForAPixel)
	read(t, conn, 20)

	p.send(args{"type": "take", "screen": number})
	p.await(func(s shownSession) bool { return s.Control == "you" })
	write(t, conn, rfbResize)
	p.send(args{"type": "paste", "text": "日本語"})
	agent.Await(`[ "$(xclip -o -selection clipboard)" = 日本語 ]`)
	write(t, conn, rfbCtrlDown+strings.ReplaceAll(rfbTypeX, "x", "v"))
	harness.Eventually(t, "the paste", func() bool { return evaluate(agent, "document.activeElement.value") == "日本語" })
	_ = p.live.CloseNow() // with Ctrl still down
	awaitResumed(t, agent)
	equal(t, "width", agent.Act(typing("abc")).Observation().Width, 1280)
	wantTyped(t, agent, "日本語abc")
}

func TestBadMessagesCloseOnlyTheirConnection(t *testing.T) {
	agent := newSession(t)
	agent.Observe()
	bystander, number := newWirePage(t, agent.Viewer), slot(agent)
	for _, message := range []string{"{", `{"type":"watch","screen":99}`, `"` + strings.Repeat("x", 3<<20) + `"`} {
		p := newWirePage(t, agent.Viewer)
		_ = p.live.Write(limited(t), websocket.MessageText, []byte(message))
		wantClosed(t, websocket.NetConn(t.Context(), p.live, websocket.MessageText))
	}
	for _, message := range []string{"\x99", "\x06\x00\x00\x00\x7f\xff\xff\xff"} {
		conn, _ := bystander.openScreen(number)
		write(t, conn, message)
		wantClosed(t, conn)
	}
	bystander.send(args{"type": "watch", "screen": number})
	bystander.await(func(s shownSession) bool { return s.ID == agent.ID && s.Viewers == 1 })
}

func TestViewerRoutesNeedTheKey(t *testing.T) {
	agent := newSession(t)
	status := func(method, path string, headers ...string) int {
		request, _ := http.NewRequestWithContext(limited(t), method, "http://"+viewerHost(t, agent.Viewer)+path, nil)
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode == http.StatusOK && !strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s has no content security policy", path)
		}
		return response.StatusCode
	}
	bearer, timeline := "Bearer "+viewerKey(agent.Viewer), "GET /api/timelines/"+agent.ID
	last := 0
	for _, route := range []string{
		"GET /api/live", "GET /vnc/1", "GET /api/screens/1/thumbnail", "POST /api/sessions/" + agent.ID + "/end", "POST /api/questions/x",
		"POST /api/downloads?name=x", timeline, timeline + "/export", timeline + "/images/1",
	} {
		method, path, _ := strings.Cut(route, " ")
		last = status(method, path, "Authorization", bearer[:len(bearer)-1])
		if last != 401 && last != 429 {
			t.Errorf("%s with a wrong key: %d", route, last)
		}
	}
	equal(t, "after many wrong keys", last, 429)
	equal(t, "the right key", status("GET", "/api/timelines", "Authorization", bearer), 200)
	equal(t, "the page", status("GET", "/"), 200)
	equal(t, "another host", status("GET", "/api/timelines", "Authorization", bearer, "Host", "example.com"), 403)
	equal(t, "another origin", status("GET", "/api/timelines", "Authorization", bearer, "Origin", "http://127.0.0.1:1"), 403)
	equal(t, "a name with a path", status("POST", "/api/downloads?name=../x", "Authorization", bearer), 400)
	if strings.Contains(harness.Docker(t, "logs", computer.Name), viewerKey(agent.Viewer)) {
		t.Error("the key is in the log")
	}
}

func vncPort(t *testing.T, agent *harness.Session, number int) int {
	_, port, _ := net.SplitHostPort(viewerHost(t, agent.Viewer))
	base, _ := strconv.Atoi(port)
	return base + number
}

// snapshot takes a picture with Debian's vncsnapshot.
func snapshot(t *testing.T, port int, password string) (image.Image, error) {
	dir, stored := t.TempDir(), make([]byte, 8)
	cipher, _ := des.NewCipher([]byte("\xe8\x4a\xd6\x60\xc4\x72\x1a\xe0")) // the fixed key of VNC's password files
	cipher.Encrypt(stored, []byte(password[:8]))
	equal(t, "writing the password", os.WriteFile(dir+"/password", stored, 0o600), nil)
	cmd := exec.CommandContext(limited(t), "vncsnapshot", "-passwd", dir+"/password", "-encodings", "hextile", fmt.Sprint("127.0.0.1::", port), dir+"/screen.jpg")
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	file, err := os.Open(dir + "/screen.jpg")
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return jpeg.Decode(file)
}

func TestNativeVNC(t *testing.T) {
	slow(t)
	t.Parallel()
	agent := computer.NewServer(t, "IDLE_TIMEOUT=8s").NewSession(t)
	agent.Open("green.html")
	port := vncPort(t, agent, slot(agent))
	harness.Eventually(t, "the client to see green", func() bool {
		img, err := snapshot(t, port, viewerKey(agent.Viewer))
		if err != nil {
			t.Fatalf("with the right password: %v", err)
		}
		got := colourAt(img, 300, 600)
		return got.G >= 190 && got.R <= 10
	})
	agent.Open("typing.html")
	if _, err := snapshot(t, port, "notright"); err == nil || !strings.Contains(strings.ToLower(err.Error()), "authentication failed") {
		t.Fatalf("with a wrong password: %v", err)
	}
	dial := func(port int) net.Conn {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
		succeed(t, err)
		succeed(t, conn.SetDeadline(time.Now().Add(wireLimit)))
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	greeting := wantClosed(t, dial(vncPort(t, agent, 16)))
	equal(t, "a port with no screen", string(greeting), "")

	agent.Observe()
	conn := dial(port)
	read(t, conn, 12)
	write(t, conn, "RFB 003.008\n")
	equal(t, "security types", string(read(t, conn, 2)), "\x01\x02")
	write(t, conn, "\x02")
	challenge := read(t, conn, 16)
	p, mine := newWirePage(t, agent.Viewer), func(s shownSession) bool { return s.ID == agent.ID }
	equal(t, "viewers before the password", p.await(mine).Viewers, 0)
	write(t, conn, string(rfb.Respond(challenge, viewerKey(agent.Viewer)))+"\x01")
	equal(t, "verdict", string(read(t, conn, 4)), "\x00\x00\x00\x00")
	serverInit(t, conn)
	write(t, conn, rfbResize+rfbTypeX+rfbCtrlDown)
	p.await(func(s shownSession) bool { return mine(s) && s.Viewers == 1 && s.Control == "other" })
	agent.MustFail("computer_act", actions(typing("no")), "the user has control")
	// The pause outlasts the idle timeout, so only being watched keeps the session.
	p.await(func(s shownSession) bool { return mine(s) && s.Control == "agent" })
	agent.Act(typing("abc"))
	wantTyped(t, agent, "xabc")
}

func TestTimelineCanBeOff(t *testing.T) {
	quiet, recorded := computer.NewServer(t, "TIMELINE=off").NewSession(t), newSession(t)
	quiet.Observe()
	recorded.Shell("echo marker")
	recorded.Await("grep -rq 'echo marke[r]' ~/.computer-mcp/timeline/" + recorded.ID)
	recorded.Shell("test ! -e ~/.computer-mcp/timeline/" + quiet.ID)
}
