package rfb

import (
	"bytes"
	"io"
	"testing"
)

// script is a client that says the same whatever it hears.
type script struct {
	io.Reader
	io.Writer
}

// No script can answer a random challenge, and neither handshake may read on into the client's messages.
func FuzzHandshake(f *testing.F) {
	for _, opening := range []string{"RFB 003.008\n\x01\x01", "RFB 003.008\n\x02", "RFB 003.007\n\x02", "RFB 003.003\n", "RFB 003.889\n", "GET / HTTP/1.1"} {
		f.Add(append([]byte(opening), make([]byte, 20)...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		err := Challenge(script{bytes.NewReader(data), io.Discard}, "password", func(right bool) {
			if right {
				t.Errorf("%q was judged right", data)
			}
		})
		if err == nil {
			t.Errorf("%q got in without the password", data)
		}
		rest := bytes.NewReader(data)
		err = Admit(script{rest, io.Discard})
		if read := len(data) - rest.Len(); read > len(protocolVersion)+2 || err == nil && !bytes.HasPrefix(data, []byte("RFB")) {
			t.Errorf("Admit read %d bytes of %q, and gave %v", read, data, err)
		}
	})
}
