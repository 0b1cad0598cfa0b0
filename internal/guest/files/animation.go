//go:build linux

package files

import "bufio"

func animatedWebP(r *bufio.Reader) bool {
	const animationFlag = 2
	header, err := r.Peek(21)
	return err == nil && string(header[12:16]) == "VP8X" && header[20]&animationFlag != 0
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
