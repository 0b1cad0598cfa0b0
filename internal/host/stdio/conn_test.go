package stdio

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// peer is the client's end of a connection to a server with one tool. Its tests run under synctest.
type peer struct {
	t     *testing.T
	conn  *Conn
	in    *io.PipeWriter
	lines chan string
}

func connect(t *testing.T, tool func(context.Context)) *peer {
	s := server.NewMCPServer("test", "1")
	s.AddTool(mcp.NewTool("t"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		tool(ctx)
		return mcp.NewToolResultText("done"), nil
	})
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	p := &peer{t: t, conn: Start(inR, outW, s.HandleMessage), in: inW, lines: make(chan string, 1000)}
	go func() {
		for lines := bufio.NewScanner(outR); lines.Scan(); {
			p.lines <- lines.Text()
		}
	}()
	t.Cleanup(func() {
		p.conn.Close(0)
		_, _ = inW.Close(), outW.Close()
	})
	return p
}

func (p *peer) send(lines ...string) {
	for _, line := range lines {
		if _, err := io.WriteString(p.in, line+"\n"); err != nil {
			p.t.Fatal(err)
		}
	}
}

// expect checks that exactly these lines have come, each given by a part of it.
func (p *peer) expect(parts ...string) {
	p.t.Helper()
	synctest.Wait()
	if len(p.lines) != len(parts) {
		p.t.Fatalf("got %d lines, want %q", len(p.lines), parts)
	}
	for _, part := range parts {
		if line := <-p.lines; !strings.Contains(line, part) {
			p.t.Errorf("got %s, want %s", line, part)
		}
	}
}

func call(id any, arguments string) string {
	return fmt.Sprintf(`{"method":"tools/call","params":{"name":"t","arguments":%s},"jsonrpc":"2.0","id":%v}`, arguments, id)
}

func cancel(id any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%v}}`, id)
}

const ping, pong = `{"jsonrpc":"2.0","id":"p","method":"ping"}`, `"id":"p","result"`

func TestLongCallsBlockNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := make(chan struct{}, 200)
		p := connect(t, func(ctx context.Context) { started <- struct{}{}; <-ctx.Done() })
		for id := range cap(started) {
			p.send(call(id, "{}"))
		}
		p.send("", "\r", ping)
		p.expect(pong)
		if len(started) != cap(started) {
			t.Errorf("%d calls are running", len(started))
		}
		p.send(call(7, "{}"))
		p.expect("still running")
	})
}

func TestNothingIsSentForACancelledRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stopped := make(chan struct{}, 3)
		p := connect(t, func(ctx context.Context) {
			<-ctx.Done()
			Notify(context.WithoutCancel(ctx), "late", nil)
			stopped <- struct{}{}
		})
		p.send(call(1, "{}"), call(`"a"`, "{}"), call(`"1"`, "{}"), cancel(1), cancel(`"a"`), cancel(99), ping)
		p.expect(pong)
		if len(stopped) != 2 {
			t.Errorf("%d calls stopped, want 2", len(stopped))
		}
	})
}

func TestNoNotificationFollowsTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, func(ctx context.Context) {
			Notify(ctx, "early", nil)
			time.AfterFunc(time.Second, func() { Notify(context.WithoutCancel(ctx), "late", nil) })
		})
		p.send(call(1, "{}"))
		time.Sleep(time.Minute)
		p.expect("early", "done")
	})
}

func TestBadInputIsAnsweredUnderItsID(t *testing.T) {
	const refused = `"id":5,"result":{"resultType":"complete","content":[{"type":"text","text":"The request `
	for _, c := range []struct{ line, want string }{
		{call(5, `{"id":9,"a":"\"}`+strings.Repeat("x", maxLine)+`"}`), refused + "is larger"},
		{call(5, strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000)), refused + "is nested"},
		{call(5, "["+strings.Repeat("0,", maxValues)+"0]"), refused + "holds more"},
		{call(5, `{"a":oops}`), `"id":5,"error"`},
		{"hello", `"id":null,"error"`},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := connect(t, func(context.Context) { t.Error("the tool ran") })
			p.send(c.line)
			p.expect(c.want)
			p.send(ping)
			p.expect(pong)
		})
	}
}

func TestWhatIsNoRequestGetsTheCodeThatJSONRPCFixes(t *testing.T) {
	const unparsed, invalid = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700`, `{"jsonrpc":"2.0","id":null,"error":{"code":-32600`
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for _, c := range [][2]string{
		{`[{"a"`, unparsed},
		{`42`, invalid},
		{`[]`, invalid},
		{"[" + strings.Repeat(ping+",", maxBatch) + ping + "]", invalid},
		{`[1]`, "[" + invalid},
		{"[[" + ping + "]]", "[" + invalid},
		{`{"jsonrpc":"2.0","method":1}`, invalid},
		{call("null", "{}"), invalid},
		{`{"jsonrpc":"2.0","id":null,"method":"notifications/cancelled"}`, invalid},
		{`{"jsonrpc":"2.0","id":9}`, `"id":9,"error":{"code":-32600`},
		{`{"jsonrpc":"2.0","id":9,"method":"unheard"}`, `"id":9,"error":{"code":-32601`},
		{`{"jsonrpc":"2.0","id":9,"method":"subscriptions/listen","params":{` + modern + `}}`, `"id":9,"error":{"code":-32601`},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := connect(t, func(context.Context) { t.Error("the tool ran") })
			p.send(c[0])
			p.expect(c[1])
		})
	}
}

func TestABatchIsAnsweredByOneArray(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, func(ctx context.Context) {
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		})
		p.send("["+notification+"]", " ["+strings.Join([]string{call(1, "{}"), notification, "7", call(2, "{}"), call(3, "{}")}, ", ")+"]", cancel(2), ping)
		p.expect(pong)
		time.Sleep(time.Second)
		synctest.Wait()
		var responses []struct{ ID int }
		if len(p.lines) != 1 || json.Unmarshal([]byte(<-p.lines), &responses) != nil {
			t.Fatal("want one array")
		}
		var ids []int
		for _, response := range responses {
			ids = append(ids, response.ID)
		}
		if slices.Sort(ids); !slices.Equal(ids, []int{0, 1, 3}) {
			t.Errorf("got the ids %v, want none, 1 and 3", ids)
		}
	})
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, func(context.Context) { panic("on purpose") })
		p.send(call(1, "{}"))
		p.expect(`"isError":true`)
	})
}

func TestCloseAnswersQuickCallsAndLeavesStuckOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		p := connect(t, func(context.Context) { <-release })
		p.send(call(1, "{}"))
		_, _ = io.WriteString(p.in, ping)
		_ = p.in.Close()
		if err := <-p.conn.Ended(); err != nil {
			t.Error(err)
		}
		p.conn.Close(time.Second)
		close(release)
		p.expect(pong)
	})
}

func TestABrokenOutputEndsTheConnection(t *testing.T) {
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	_ = outR.Close()
	conn := Start(inR, outW, server.NewMCPServer("test", "1").HandleMessage)
	defer conn.Close(0)
	defer func() { _ = inW.Close() }()
	_, _ = io.WriteString(inW, ping+"\n")
	if err := <-conn.Ended(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestPlainEncodesAsTheLibraryDoes(t *testing.T) {
	result := mcp.NewToolResultImage("a <b>", "AAAA", "image/png")
	result.ResultType, result.Meta = mcp.ResultTypeComplete, mcp.NewMetaFromMap(map[string]any{"k": "v"})
	response := mcp.NewJSONRPCResultResponse(mcp.NewRequestId(3), result)
	var decoded [2]any
	for i, message := range []any{plain(response), response} {
		text, err := json.Marshal(message)
		if err := errors.Join(err, json.Unmarshal(text, &decoded[i])); err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(decoded[0], decoded[1]) {
		t.Errorf("got %v, want %v", decoded[0], decoded[1])
	}
}

func BenchmarkEncodeScreenshot(b *testing.B) {
	response := mcp.NewJSONRPCResultResponse(mcp.NewRequestId(3), mcp.NewToolResultImage("", strings.Repeat("A", 320_000), "image/png"))
	for name, message := range map[string]any{"plain": plain(response), "library": response} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := json.NewEncoder(io.Discard).Encode(message); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzOutline(f *testing.F) {
	f.Add(call(1, `{"id":2,"a":"\\\"},"}`), 7)
	f.Add(` { "id" : "a,b" , "method" : "ping" } `, 3)
	f.Fuzz(func(t *testing.T, line string, cut int) {
		cut = min(max(cut, 0), len(line))
		var whole, parts outline
		whole.scan([]byte(line))
		parts.scan([]byte(line[:cut]))
		parts.scan([]byte(line[cut:]))
		if !reflect.DeepEqual(whole, parts) {
			t.Fatalf("got %+v in parts and %+v whole", parts, whole)
		}
		var members map[string]json.RawMessage
		if len(line) > maxMember || strings.Contains(line, `\u`) || json.Unmarshal([]byte(line), &members) != nil {
			return
		}
		if want := string(members["id"]); want != "" && !strings.ContainsAny(want[:1], "[{") && string(whole.id) != want {
			t.Fatalf("got id %s, want %s", whole.id, want)
		}
	})
}
