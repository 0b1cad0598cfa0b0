package picture

import (
	"bytes"
	"image/jpeg"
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
	img := f.rgba(f.Bounds())
	for quality := 85; ; quality -= 20 {
		var out bytes.Buffer
		_ = jpeg.Encode(&out, img, &jpeg.Options{Quality: quality}) // a buffer takes every write
		if out.Len() <= MaxBytes || quality < 20 {
			return out.Bytes(), "image/jpeg"
		}
	}
}
