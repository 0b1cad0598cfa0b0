package rfb

import (
	"bytes"
	"strings"
	"testing"
)

var samples = []struct {
	kind     Kind
	in, want string
}{
	{Key, "\x04\x01\x00\x00\x00\x00\x00a", ""},
	{Pointer, "\x05\x01\x00\x01\x00\x02", ""},
	{Clipboard, "\x06\x00\x00\x00\xff\xff\xff\xfc\x08\x00\x00\x01", ""},
	{Viewing, "\x06\x00\x00\x00\xff\xff\xff\xfc\x02\x00\x00\x01", ""},
	{Resize, "\xfb\x00\x01\x00\x01\x00\x01\x00" + strings.Repeat("s", 16), ""},
	{Viewing, "\x02\x00\x00\x02\xff\xff\xfe\xfe\x00\x00\x00\x07", "\x02\x00\x00\x01\x00\x00\x00\x07"},
}

func TestMessagesAreSplitAndNamed(t *testing.T) {
	var stream bytes.Buffer
	for _, s := range samples {
		stream.WriteString(s.in)
	}
	for _, s := range samples {
		if s.want == "" {
			s.want = s.in
		}
		if m, err := ReadMessage(&stream); err != nil || m.Kind != s.kind || string(m.Bytes) != s.want {
			t.Fatalf("%q: got %+v, %v", s.in, m, err)
		}
	}
}

func TestBadMessagesAreErrors(t *testing.T) {
	for _, in := range []string{"\xff\x00", "\x04\x01", "\x06\x00\x00\x00\x7f\xff\xff\xff", "\x06\x00\x00\x00\x80\x00\x00\x00"} {
		if m, err := ReadMessage(strings.NewReader(in)); err == nil {
			t.Errorf("%q: got %+v", in, m)
		}
	}
}

// Whatever is passed on must read as that one message again, or input could hide inside a viewing message.
func FuzzReadMessage(f *testing.F) {
	for _, s := range samples {
		f.Add([]byte(s.in))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := ReadMessage(bytes.NewReader(data))
		if err != nil {
			return
		}
		passed := bytes.NewReader(m.Bytes)
		if again, err := ReadMessage(passed); err != nil || passed.Len() > 0 || again.Kind != m.Kind || !bytes.Equal(again.Bytes, m.Bytes) {
			t.Fatalf("%q is passed on as %q, which reads as %+v, %v", data, m.Bytes, again, err)
		}
	})
}
