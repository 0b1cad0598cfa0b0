//go:build linux

package files

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"io"

	"computer-mcp/internal/guest/screen/picture"
)

// orientation is EXIF's number, 1 to 8, for how a camera was held. Any other means upright.
type orientation uint16

func exifOrientation(jpeg *bufio.Reader) orientation {
	const app1, startOfScan = 0xe1, 0xda
	_, _ = jpeg.Discard(2)
	for {
		var segment struct {
			Lead, Marker byte
			Length       uint16
		}
		if binary.Read(jpeg, binary.BigEndian, &segment) != nil || segment.Lead != 0xff || segment.Marker == startOfScan || segment.Length < 2 {
			return 0
		}
		body := make([]byte, segment.Length-2)
		if _, err := io.ReadFull(jpeg, body); err != nil {
			return 0
		}
		if tiff, ok := bytes.CutPrefix(body, []byte("Exif\x00\x00")); ok && segment.Marker == app1 {
			return tiffOrientation(tiff)
		}
	}
}

func tiffOrientation(tiff []byte) orientation {
	const orientationTag, entrySize = 0x0112, 12
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(order.Uint32(tiff[4:]), uint32(len(tiff))):]
	if len(directory) < 2 {
		return 0
	}
	entries := directory[2:]
	for n := order.Uint16(directory); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if order.Uint16(entries) == orientationTag {
			return orientation(order.Uint16(entries[8:]))
		}
	}
	return 0
}

func (o orientation) size(stored image.Point) image.Point {
	if o >= 5 && o <= 8 {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// apply turns a frame upright.
func (o orientation) apply(stored *picture.Frame) *picture.Frame {
	if o < 2 || o > 8 {
		return stored
	}
	upright := picture.NewFrame(o.size(stored.Size))
	for y := range stored.Size.Y {
		for x := range stored.Size.X {
			toX, toY := x, y
			if o == 2 || o == 3 || o == 7 || o == 8 {
				toX = stored.Size.X - 1 - x
			}
			if o == 3 || o == 4 || o == 6 || o == 7 {
				toY = stored.Size.Y - 1 - y
			}
			if o >= 5 {
				toX, toY = toY, toX
			}
			copy(upright.Span(toY, toX, toX+1), stored.Span(y, x, x+1))
		}
	}
	return upright
}
