package picture

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"sync"

	"github.com/klauspost/compress/flate"
)

// deflated is a band of unfiltered RGB rows, which suits text and flat colour. It ends on a byte boundary and refers
// to nothing before it, so bands in a row are one deflate stream.
type deflated struct {
	data   []byte
	sum    uint32 // the Adler-32 of the rows
	length int    // of the rows
}

type deflater struct {
	*flate.Writer
	out bytes.Buffer
}

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, 1) // fails only for a level out of range
	return &deflater{Writer: w}
}}

func deflate(f *Frame) *deflated {
	d := deflaters.Get().(*deflater)
	defer deflaters.Put(d)
	d.out.Reset()
	d.Reset(&d.out)
	sum, width := adler32.New(), 1+3*f.Size.X
	line := make([]byte, width+2)
	for y := range f.Size.Y {
		packRGB(line[1:], f.row(y))
		_, _ = sum.Write(line[:width])
		_, _ = d.Write(line[:width])
	}
	_ = d.Flush()
	return &deflated{bytes.Clone(d.out.Bytes()), sum.Sum32(), width * f.Size.Y}
}

// pngOverhead is the signature, three chunk frames, the header, and zlib's start, last block and end.
const pngOverhead = 8 + 3*12 + 13 + 2 + 2 + 4

func joinPNG(size image.Point, bands []*deflated) []byte {
	parts, sum, length := [][]byte{{0x78, 0x01}}, uint32(1), pngOverhead
	for _, b := range bands {
		parts, sum, length = append(parts, b.data), joinAdler(sum, b.sum, b.length), length+len(b.data)
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	out := append(make([]byte, 0, length), "\x89PNG\r\n\x1a\n"...)
	out = appendChunk(out, "IHDR", append(header, 8, 2, 0, 0, 0))
	emptyLastBlock := []byte{0x03, 0x00}
	out = appendChunk(out, "IDAT", append(parts, emptyLastBlock, binary.BigEndian.AppendUint32(nil, sum))...)
	return appendChunk(out, "IEND")
}

// packRGB writes three bytes for each pixel, and may spoil the two bytes after them.
func packRGB(dst, src []byte) {
	pair := func(dst, src []byte) {
		two := binary.LittleEndian.Uint64(src)
		binary.BigEndian.PutUint64(dst, two<<40|two>>16&0xffffff0000)
	}
	for ; len(src) >= 32 && len(dst) >= 26; src, dst = src[32:], dst[24:] {
		pair(dst, src)
		pair(dst[6:], src[8:])
		pair(dst[12:], src[16:])
		pair(dst[18:], src[24:])
	}
	for ; len(src) >= 4; src, dst = src[4:], dst[3:] {
		dst[0], dst[1], dst[2] = src[2], src[1], src[0]
	}
}

// joinAdler returns the Adler-32 of two byte strings in a row, from their sums and the second's length.
func joinAdler(first, second uint32, length int) uint32 {
	const prime = 65521
	carried := uint64(first&0xffff) + prime - 1
	a := (carried + uint64(second&0xffff)) % prime
	b := (uint64(first>>16) + uint64(second>>16) + uint64(length)*carried) % prime
	return uint32(b<<16 | a)
}

func appendChunk(out []byte, kind string, parts ...[]byte) []byte {
	start := len(out)
	out = append(append(out, 0, 0, 0, 0), kind...)
	for _, part := range parts {
		out = append(out, part...)
	}
	binary.BigEndian.PutUint32(out[start:], uint32(len(out)-start-8))
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start+4:]))
}
