package viewerlink

import "testing"

func TestPage(t *testing.T) {
	for screen, want := range map[int]string{
		0: "http://127.0.0.1:20900/#key=abc",
		3: "http://127.0.0.1:20900/#key=abc&screen=3",
	} {
		if got := Page("127.0.0.1:20900", "abc", screen); got != want {
			t.Errorf("screen %d: got %s, want %s", screen, got, want)
		}
	}
}

func TestVNC(t *testing.T) {
	if got, err := VNC("127.0.0.1:20900", 3); err != nil || got != "vnc://127.0.0.1:20903" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, address := range []string{"127.0.0.1", "127.0.0.1:http"} {
		if got, err := VNC(address, 3); err == nil {
			t.Errorf("%s gave %s, want an error", address, got)
		}
	}
}
