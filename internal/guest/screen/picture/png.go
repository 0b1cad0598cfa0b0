package picture

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
)

// encodePNG writes unfiltered RGB rows, which suits text and flat colour, in stripes compressed side by
// side. Each stripe ends on a byte boundary, so together they are one deflate stream. It gives up as soon
// as the output passes the limit.
func encodePNG(f *Frame, limit int) ([]byte, bool) {
	stripes := make([]*stripe, min(stripeCount(), f.Size.Y))
	var budget atomic.Int64
	budget.Store(int64(limit - pngOverhead))
	for i := range stripes {
		stripes[i] = stripePool.Get().(*stripe)
		defer stripePool.Put(stripes[i])
	}
	sideBySide(len(stripes), func(i int) {
		stripes[i].compress(f, i*f.Size.Y/len(stripes), (i+1)*f.Size.Y/len(stripes), &budget)
	})
	if budget.Load() < 0 {
		return nil, false
	}

	out := append(make([]byte, 0, limit-int(budget.Load())), "\x89PNG\r\n\x1a\n"...)
	header := binary.BigEndian.AppendUint32(nil, uint32(f.Size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(f.Size.Y))
	out = appendChunk(out, "IHDR", append(header, 8, 2, 0, 0, 0))
	parts, sum := [][]byte{{0x78, 0x01}}, uint32(1)
	for _, s := range stripes {
		parts, sum = append(parts, s.out.Bytes()), joinAdler(sum, s.sum, s.length)
	}
	out = appendChunk(out, "IDAT", append(parts, binary.BigEndian.AppendUint32(nil, sum))...)
	return appendChunk(out, "IEND"), true
}

// pngOverhead is the signature, three chunk frames, the header, and zlib's start and end.
const pngOverhead = 8 + 3*12 + 13 + 2 + 4

type stripe struct {
	deflate *flate.Writer
	out     bytes.Buffer
	sum     uint32
	length  int
}

var stripePool = sync.Pool{New: func() any {
	deflate, _ := flate.NewWriter(nil, 1) // fails only for a level out of range
	return &stripe{deflate: deflate}
}}

func (s *stripe) compress(f *Frame, top, bottom int, budget *atomic.Int64) {
	s.out.Reset()
	s.deflate.Reset(&s.out)
	sum, spent := adler32.New(), 0
	spend := func() bool {
		grown := s.out.Len() - spent
		spent += grown
		return budget.Add(int64(-grown)) >= 0
	}
	width := 1 + 3*f.Size.X
	line := make([]byte, width+2)
	for y := top; y < bottom && spend(); y++ {
		packRGB(line[1:], f.row(y))
		_, _ = sum.Write(line[:width])
		_, _ = s.deflate.Write(line[:width])
	}
	if bottom == f.Size.Y {
		_ = s.deflate.Close()
	} else {
		_ = s.deflate.Flush()
	}
	spend()
	s.sum, s.length = sum.Sum32(), width*(bottom-top)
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
