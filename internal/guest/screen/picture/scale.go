package picture

import (
	"encoding/binary"
	"image"
	"image/draw"

	xdraw "golang.org/x/image/draw"
)

// Shrink returns the frame at a size no larger than its own; at its own size, it returns the frame itself.
func (f *Frame) Shrink(size image.Point) *Frame {
	if size == f.Size {
		return f
	}
	out, count := NewFrame(size), workers()
	sideBySide(count, func(i int) { out.shrinkRows(i*size.Y/count, (i+1)*size.Y/count, f.Size, f.row) })
	return out
}

// Zoom returns a part of the frame, resampled to the size.
func (f *Frame) Zoom(part image.Rectangle, size image.Point) *Frame {
	src, dst := f.rgba(part), image.NewRGBA(image.Rectangle{Max: size})
	xdraw.CatmullRom.Scale(dst, dst.Rect, src, src.Rect, xdraw.Src, nil)
	swapRedBlue(dst.Pix, dst.Pix)
	return &Frame{Size: size, Pix: dst.Pix}
}

// FromImage lays the image on white and shrinks it to the size, a row at a time.
func FromImage(img image.Image, size image.Point) *Frame {
	bounds := img.Bounds()
	line := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	out := NewFrame(size)
	out.shrinkRows(0, size.Y, bounds.Size(), func(y int) []byte {
		draw.Draw(line, line.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(line, line.Rect, img, bounds.Min.Add(image.Pt(0, y)), draw.Over)
		swapRedBlue(line.Pix, line.Pix)
		return line.Pix
	})
	return out
}

// cover is the run of source pixels under one output pixel. Its weights add up to 1 << weightBits.
type cover struct {
	first   int
	weights []uint64
}

const weightBits = 12

// covers returns those of the output pixels from first up to end.
func covers(from, to, first, end int) []cover {
	all := make([]cover, end-first)
	weights := make([]uint64, 0, len(all)*(from/to+2))
	for i := range all {
		// In units of 1/to of a source pixel, the output pixel reaches from start to start+from.
		start, given := (first+i)*from, 0
		weights = weights[len(weights):]
		for s := start / to; s*to < start+from; s++ {
			sofar := (min((s+1)*to, start+from) - start) << weightBits / from
			weights = append(weights, uint64(sofar-given))
			given = sofar
		}
		all[i] = cover{start / to, weights}
	}
	return all
}

// shrinkRows fills rows from a larger picture. It averages by area, which keeps thin strokes visible. The three channels
// of a pixel are summed at once, in 21-bit lanes of one word; x/image's scalers take ten times as long on a 4K screen.
func (f *Frame) shrinkRows(top, bottom int, from image.Point, row func(y int) []byte) {
	const (
		lanes = 1 | 1<<21 | 1<<42
		half  = lanes << (weightBits - 1)
	)
	columns := covers(from.X, f.Size.X, 0, f.Size.X)
	sums := make([]uint64, from.X)
	for y, rows := range covers(from.Y, f.Size.Y, top, bottom) {
		clear(sums)
		for i, weight := range rows.weights {
			src := row(rows.first + i)
			for x := range sums {
				p := uint64(binary.LittleEndian.Uint32(src[4*x:]))
				sums[x] += weight * (p&0xff | p&0xff00<<13 | p&0xff0000<<26)
			}
		}
		dst := f.row(top + y)
		for x, column := range columns {
			sum := uint64(half)
			for i, weight := range column.weights {
				sum += weight * ((sums[column.first+i] + half) >> weightBits & (0xff * lanes))
			}
			sum >>= weightBits
			binary.LittleEndian.PutUint32(dst[4*x:], uint32(sum&0xff|sum>>13&0xff00|sum>>26&0xff0000))
		}
	}
}
