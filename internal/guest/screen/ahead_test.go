package screen_test

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPictureIsOfTheMomentWhateverWasEncodedAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, display := newScreen(t)
		random := rand.New(rand.NewPCG(1, 2))
		var rows [320]byte
		for step := range 60 {
			for range 1 + random.IntN(3) {
				top, grey := random.IntN(300), byte(random.IntN(256))
				display.Paint(image.Rect(0, top, 320, top+20), grey)
				copy(rows[top:], bytes.Repeat([]byte{grey}, 20))
				time.Sleep(time.Duration(random.IntN(6)) * 30 * time.Millisecond)
			}
			shot, err := s.Shoot(true)
			if err != nil {
				t.Fatal(err)
			}
			img, err := png.Decode(bytes.NewReader(shot.Image))
			if err != nil {
				t.Fatal(err)
			}
			for y, want := range rows {
				if got := img.(*image.RGBA).RGBAAt(160, y).G; got != want {
					t.Fatalf("at step %d, row %d is %d in the picture and %d on the screen", step, y, got, want)
				}
			}
		}
	})
}
