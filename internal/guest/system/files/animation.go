//go:build linux

package files

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"io"
	"slices"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

func animatedWebP(r *bufio.Reader) bool {
	const animationFlag = 2
	header, err := r.Peek(21)
	return err == nil && string(header[12:16]) == "VP8X" && header[20]&animationFlag != 0
}

// firstWebPFrame decodes an animation's first frame on its canvas.
func firstWebPFrame(r io.Reader, canvas image.Point) (image.Image, error) {
	_, chunks, err := riff.NewReader(r)
	var id riff.FourCC
	var length uint32
	for err == nil && string(id[:]) != "ANMF" {
		id, length, r, err = chunks.Next()
	}
	// Four 24-bit numbers place the frame. After its timing come the chunks of a still image.
	var head [20]byte
	if err == nil {
		_, err = io.ReadFull(r, head[:])
	}
	if err != nil {
		return nil, err
	}
	number := func(i int) int { return int(binary.LittleEndian.Uint32(head[3*i:]) & 0xffffff) }
	area := image.Rect(0, 0, number(2)+1, number(3)+1).Add(image.Pt(2*number(0), 2*number(1)))
	out := image.NewRGBA(image.Rectangle{Max: canvas})
	if !area.In(out.Rect) {
		return nil, errors.New("its first frame is outside the picture")
	}
	// The extended header has the decoder check the frame's size before it takes memory.
	const extended = "VP8X\x0a\x00\x00\x00"
	var flags byte
	if string(head[16:]) == "ALPH" {
		flags = 0x10
	}
	start := slices.Concat([]byte("WEBP"+extended), []byte{flags, 0, 0, 0}, head[6:12], head[16:])
	riffHead := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(start)-len(head))+length)
	frame, err := webp.Decode(io.MultiReader(bytes.NewReader(riffHead), bytes.NewReader(start), r))
	if err == nil {
		draw.Draw(out, area, frame, image.Point{}, draw.Src)
	}
	return out, err
}

// singleFrame reports whether a GIF ends properly after one frame. It walks the blocks, since decoding
// every frame of a small file can take gigabytes. A failed read gives zeros, which end every loop.
func singleFrame(r *bufio.Reader) bool {
	next := func() byte {
		b, _ := r.ReadByte()
		return b
	}
	skip := func(n int) { _, _ = r.Discard(n) }
	palette := func(flags byte) int { return int(flags>>7) * 3 << (flags&7 + 1) }

	skip(10)
	skip(2 + palette(next()))
	for frames := 0; frames < 2; {
		switch next() {
		case '!': // an extension and its label
			skip(1)
		case ',': // a frame, its place, its palette and its code size
			frames++
			skip(8)
			skip(palette(next()) + 1)
		case ';':
			return frames == 1
		default:
			return false
		}
		for n := next(); n > 0; n = next() {
			skip(int(n))
		}
	}
	return false
}
