package picture

import (
	"image"
	"runtime"
	"sync/atomic"

	"github.com/sourcegraph/conc"
)

const (
	// MaxBytes bounds an encoded image so that, in base64 and with its text, a result stays under 1 MB.
	MaxBytes = 680_000
	maxPNG   = 400_000

	bandRows    = 4 * blockSide
	bestQuality = 85
)

// Encode returns the frame as PNG, or as JPEG where PNG would pass 400 KB, with its media type.
func Encode(f *Frame) (data []byte, mime string) { return NewEncoder(f, f.Size).Encode() }

// Encoder makes images of a frame that changes. It encodes bands of rows apart, and keeps each until its rows change.
// An image's bytes depend on the pixels alone. It is not safe for concurrent use.
type Encoder struct {
	source *Frame
	size   image.Point
	shrunk *Frame // the source itself, if that has the size
	bands  []band
}

type band struct {
	top, bottom int
	current     bool      // the shrunk frame has these rows as they are now
	png         *deflated // nil until it is needed, as is jpeg
	jpeg        []byte
}

// NewEncoder returns an encoder of images of that size, which is no larger than the source's.
func NewEncoder(source *Frame, size image.Point) *Encoder {
	e := &Encoder{source: source, size: size, shrunk: source}
	if size != source.Size {
		e.shrunk = NewFrame(size)
	}
	for top := 0; top < size.Y; top += bandRows {
		e.bands = append(e.bands, band{top: top, bottom: min(top+bandRows, size.Y)})
	}
	return e
}

// Changed says that an area of the source has changed.
func (e *Encoder) Changed(area image.Rectangle) {
	from, to := e.source.Size.Y, e.size.Y
	first, last := area.Min.Y*to/from, (area.Max.Y*to-1)/from
	for i := first / bandRows; i <= last/bandRows; i++ {
		e.bands[i] = band{top: e.bands[i].top, bottom: e.bands[i].bottom}
	}
}

// Prepare does one band's share of the next Encode. It reports false if nothing was left to do.
func (e *Encoder) Prepare() bool {
	fits := e.pngBytes() <= maxPNG
	for i := range e.bands {
		switch b := &e.bands[i]; {
		case fits && b.png == nil:
			b.png = deflate(e.rows(b))
			return true
		case !fits && b.jpeg == nil:
			b.jpeg = encodeBand(e.rows(b), bestQuality)
			return true
		}
	}
	return false
}

// Encode is as the function of that name.
func (e *Encoder) Encode() (data []byte, mime string) {
	if parts, fits := e.deflateAll(); fits {
		return joinPNG(e.size, parts), "image/png"
	}
	parts := make([][]byte, len(e.bands))
	for quality := bestQuality; ; quality -= 20 {
		sideBySide(len(parts), func(i int) {
			b := &e.bands[i]
			if b.jpeg == nil {
				b.jpeg = encodeBand(e.rows(b), bestQuality)
			}
			if parts[i] = b.jpeg; quality != bestQuality {
				parts[i] = encodeBand(e.rows(b), quality)
			}
		})
		if data := joinJPEG(e.size, parts); len(data) <= MaxBytes || quality < 20 {
			return data, "image/jpeg"
		}
	}
}

// deflateAll gives up as soon as the PNG is known to be too large.
func (e *Encoder) deflateAll() (parts []*deflated, fits bool) {
	var size atomic.Int64
	size.Store(int64(e.pngBytes()))
	parts = make([]*deflated, len(e.bands))
	sideBySide(len(parts), func(i int) {
		b := &e.bands[i]
		if b.png == nil && size.Load() <= maxPNG {
			b.png = deflate(e.rows(b))
			size.Add(int64(len(b.png.data)))
		}
		parts[i] = b.png
	})
	return parts, size.Load() <= maxPNG
}

// pngBytes counts only the bands that are ready.
func (e *Encoder) pngBytes() int {
	size := pngOverhead
	for _, b := range e.bands {
		if b.png != nil {
			size += len(b.png.data)
		}
	}
	return size
}

// rows returns a band's part of the image.
func (e *Encoder) rows(b *band) *Frame {
	if !b.current && e.shrunk != e.source {
		e.shrunk.shrinkRows(b.top, b.bottom, e.source.Size, e.source.row)
	}
	b.current = true
	stride := 4 * e.size.X
	return &Frame{Size: image.Pt(e.size.X, b.bottom-b.top), Pix: e.shrunk.Pix[b.top*stride : b.bottom*stride]}
}

// workers is how many parts of a picture are worked on at once.
func workers() int { return min(runtime.GOMAXPROCS(0), 4) }

// sideBySide runs work for each number below count.
func sideBySide(count int, work func(i int)) {
	var next atomic.Int64
	take := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others conc.WaitGroup
	defer others.Wait()
	for range workers() - 1 {
		others.Go(take)
	}
	take()
}
