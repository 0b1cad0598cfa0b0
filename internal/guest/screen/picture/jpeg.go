package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math"
	"slices"
)

const (
	blockSide = 16 // of the standard encoder's coded unit

	markerFrame    = 0xc0
	markerRestart  = 0xd0
	markerEnd      = 0xd9
	markerScan     = 0xda
	markerInterval = 0xdd
)

// encodeJPEG encodes stripes side by side and joins them with restart markers. A decoder starts afresh at
// each, as each stripe's encoder did, and the standard encoder's tables do not depend on the picture.
func encodeJPEG(f *Frame, quality int) []byte {
	across, down := (f.Size.X+blockSide-1)/blockSide, (f.Size.Y+blockSide-1)/blockSide
	tall := min((down+stripeCount()-1)/stripeCount(), math.MaxUint16/across)
	stripes := make([]bytes.Buffer, (down+tall-1)/tall)
	sideBySide(len(stripes), func(i int) {
		part := image.Rect(0, i*tall*blockSide, f.Size.X, (i+1)*tall*blockSide).Intersect(f.Bounds())
		_ = jpeg.Encode(&stripes[i], f.rgba(part), &jpeg.Options{Quality: quality}) // a buffer takes every write
	})

	first := stripes[0].Bytes()
	frame, _ := segment(first, markerFrame)
	binary.BigEndian.PutUint16(first[frame+5:], uint16(f.Size.Y))
	scan, coded := segment(first, markerScan)
	interval := binary.BigEndian.AppendUint16([]byte{0xff, markerInterval, 0, 4}, uint16(across*tall))
	out := slices.Concat(first[:scan], interval, first[scan:coded])
	for i := range stripes {
		out = append(out, stripes[i].Bytes()[coded:]...)
		out[len(out)-1] = markerRestart + byte(i%8) // in place of the stripe's end marker
	}
	out[len(out)-1] = markerEnd
	return out
}

// segment returns where a segment of the encoder's header starts and ends.
func segment(data []byte, marker byte) (start, end int) {
	for start = 2; ; start = end {
		end = start + 2 + int(binary.BigEndian.Uint16(data[start+2:]))
		if data[start+1] == marker {
			return start, end
		}
	}
}
