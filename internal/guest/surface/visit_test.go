package surface

import (
	"image"
	"strings"
	"testing"
)

func TestViewportSizes(t *testing.T) {
	for text, want := range map[string]image.Point{"": {}, "390x844": {390, 844}, "1920 × 1080": {1920, 1080}, "200X4000": {200, 4000}} {
		if got, err := ParseViewport(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"phone", "390", "0x0", "199x844", "390x4001", "-390x844", "390x844x2", "390.5x844", "99999999999999999999x844"} {
		if _, err := ParseViewport(text); err == nil || !strings.Contains(err.Error(), `such as "390x844"`) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
