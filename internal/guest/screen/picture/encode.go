package picture

import (
	"runtime"

	"github.com/sourcegraph/conc"
)

const (
	// MaxBytes bounds an encoded image so that, in base64 and with its text, a result stays under 1 MB.
	MaxBytes = 680_000
	maxPNG   = 400_000
)

// Encode returns the frame as PNG, or as JPEG where PNG would pass 400 KB, with its media type.
func Encode(f *Frame) (data []byte, mime string) {
	if data, ok := encodePNG(f, maxPNG); ok {
		return data, "image/png"
	}
	for quality := 85; ; quality -= 20 {
		if data := encodeJPEG(f, quality); len(data) <= MaxBytes || quality < 20 {
			return data, "image/jpeg"
		}
	}
}

// stripeCount is how many parts of a picture are worked on at once.
func stripeCount() int { return min(runtime.GOMAXPROCS(0), 4) }

func sideBySide(count int, work func(i int)) {
	var wg conc.WaitGroup
	for i := range count {
		wg.Go(func() { work(i) })
	}
	wg.Wait()
}
