package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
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

// encodeBand returns a whole JPEG file.
func encodeBand(f *Frame, quality int) []byte {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, f.rgba(f.Bounds()), &jpeg.Options{Quality: quality}) // a buffer takes every write
	return out.Bytes()
}

// joinJPEG joins bands with restart markers. A decoder starts afresh at each, as each band's encoder did,
// and the standard encoder's tables do not depend on the picture.
func joinJPEG(size image.Point, bands [][]byte) []byte {
	first, blocks := bands[0], (size.X+blockSide-1)/blockSide*bandRows/blockSide
	frame, _ := segment(first, markerFrame)
	scan, coded := segment(first, markerScan)
	interval := binary.BigEndian.AppendUint16([]byte{0xff, markerInterval, 0, 4}, uint16(blocks))
	out := slices.Concat(first[:scan], interval, first[scan:coded])
	binary.BigEndian.PutUint16(out[frame+5:], uint16(size.Y))
	for i, b := range bands {
		out = append(out, b[coded:]...)
		out[len(out)-1] = markerRestart + byte(i%8) // in place of the band's end marker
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
