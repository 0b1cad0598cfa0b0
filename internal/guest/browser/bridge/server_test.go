package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

// answering is the input of a server that writes the same line for each request.
type answering struct {
	server *server
	line   []byte
}

func (a *answering) Write(p []byte) (int, error) {
	_, err := a.server.Write(a.line)
	return len(p), err
}

func (*answering) Close() error { return nil }

func TestAReplyThatIsTooLongFailsItsCallAndNoLaterOne(t *testing.T) {
	in := &answering{line: append(bytes.Repeat([]byte("x"), maxLine), '\n')}
	in.server = newServer(in)
	if _, err := in.server.request(t.Context(), "tools/call", nil); err == nil || !strings.Contains(err.Error(), "24 MB") {
		t.Errorf("got %v", err)
	}
	in.line = []byte(`{"id":2,"result":7}` + "\n")
	if result, err := in.server.request(t.Context(), "tools/call", nil); err != nil || string(result) != "7" {
		t.Errorf("the next call gave %s, %v", result, err)
	}
}

func TestABridgeThatCannotReachTheBrowserHasNotStarted(t *testing.T) {
	for result, want := range map[string]error{
		`{"content":[{"text":"1: about:blank"}]}`:                              nil,
		`{"isError":true,"content":[{"text":"The page has been closed."}]}`:    nil,
		`{"isError":true,"content":[{"text":"Could not connect to Chrome."}]}`: errUnattached,
	} {
		if err := attached(json.RawMessage(result)); !errors.Is(err, want) {
			t.Errorf("%s gave %v", result, err)
		}
	}
}
