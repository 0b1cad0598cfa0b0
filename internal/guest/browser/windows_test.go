package browser

import (
	"image"
	"testing"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

func TestWindowsThatLookAlikeAreToldApartByAge(t *testing.T) {
	full, small := image.Rect(0, 0, 1280, 800), image.Rect(9, 9, 300, 300)
	onX := []screen.Window{{ID: 52, Bounds: full, Title: "Same - Chromium"}, {ID: 51, Bounds: small}, {ID: 50, Bounds: full, Title: "Same - Chromium"}}
	for i, want := range []int{3, 2, 1} {
		windows := []window{{2, small, &Tab{}}, {3, full, &Tab{Title: "Same"}}, {1, full, &Tab{Title: "Same"}}}
		if got := nearest(windows, onX[i], append([]screen.Window{}, onX...)); got.id != want {
			t.Errorf("X window %d is taken for %d", onX[i].ID, got.id)
		}
	}
}

func TestAViewportFitsItsRoomAtAnyZoom(t *testing.T) {
	room := image.Rect(0, 100, 1200, 700)
	for _, c := range []struct {
		viewport    image.Point
		zoom, scale float64
	}{{image.Pt(400, 300), 1, 1}, {image.Pt(400, 1200), 1, .5}, {image.Pt(2400, 300), 1, .5}, {image.Pt(400, 600), 2, .5}} {
		if got := (Emulation{Device: surface.Device{Viewport: c.viewport}, Room: room, zoom: c.zoom}).Scale(); got != c.scale {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
