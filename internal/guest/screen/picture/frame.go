// Package picture holds raw frames, and scales and encodes them for a model.
package picture

import (
	"image"
	"math"
)

// Frame is an opaque picture in the X server's layout: four bytes a pixel (blue, green, red, unused).
type Frame struct {
	Size image.Point
	Pix  []byte
}

// NewFrame returns a black frame.
func NewFrame(size image.Point) *Frame {
	return &Frame{Size: size, Pix: make([]byte, 4*size.X*size.Y)}
}

// Bounds returns the frame's rectangle.
func (f *Frame) Bounds() image.Rectangle { return image.Rectangle{Max: f.Size} }

// Span returns the pixels from x0 up to x1 in row y.
func (f *Frame) Span(y, x0, x1 int) []byte { return f.Pix[4*(y*f.Size.X+x0) : 4*(y*f.Size.X+x1)] }

func (f *Frame) row(y int) []byte { return f.Span(y, 0, f.Size.X) }

func (f *Frame) rgba(r image.Rectangle) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: r.Size()})
	for y := range r.Dy() {
		swapRedBlue(out.Pix[y*out.Stride:], f.Span(r.Min.Y+y, r.Min.X, r.Max.X))
	}
	return out
}

func swapRedBlue(dst, src []byte) {
	for i := 0; i+3 < len(src); i += 4 {
		dst[i], dst[i+1], dst[i+2], dst[i+3] = src[i+2], src[i+1], src[i], 0xff
	}
}

// Past these limits a model's API shrinks an image silently, and clicks then miss.
const (
	maxSide   = 1568
	maxPixels = 1_150_000
)

// Fit returns the largest size of the same shape, no larger than the given one, that clients pass on
// unshrunk. A maxShortSide of zero is no limit.
func Fit(size image.Point, maxShortSide int) image.Point {
	w, h := float64(size.X), float64(size.Y)
	scale := min(maxSide/max(w, h), math.Sqrt(maxPixels/(w*h)))
	if maxShortSide > 0 {
		scale = min(scale, float64(maxShortSide)/min(w, h))
	}
	if scale >= 1 {
		return size
	}
	const rounding = 1e-6 // so that 1567.9999999 is 1568
	return image.Pt(max(1, int(w*scale+rounding)), max(1, int(h*scale+rounding)))
}
