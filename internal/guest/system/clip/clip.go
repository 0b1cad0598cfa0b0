// Package clip keeps the head and the tail of a text of any length in fixed memory.
package clip

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// Limit is the most text that a reply holds, in bytes.
const Limit = 30_000

// Buffer takes valid UTF-8, in pieces that may split characters. The zero value is ready.
type Buffer struct {
	head  []byte // the first Limit bytes
	tail  []byte // the latest of the rest: all of it, or at least Limit bytes
	total int64
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.total += int64(len(p))
	n := min(len(p), Limit-len(b.head))
	b.head = append(b.head, p[:n]...)
	switch rest := p[n:]; {
	case len(rest) >= Limit:
		b.tail = append(b.tail[:0], rest[len(rest)-Limit:]...)
	case len(b.tail) > 2*Limit:
		b.tail = append(b.tail[:0], b.tail[len(b.tail)-Limit:]...)
		fallthrough
	default:
		b.tail = append(b.tail, rest...)
	}
	return len(p), nil
}

// Len is the number of bytes written.
func (b *Buffer) Len() int64 { return b.total }

// Cut returns at most budget bytes, itself at most Limit. A text that fits is all in head. Otherwise
// the cuts fall at line ends where those are near, and always between characters.
func (b *Buffer) Cut(budget int) (head, tail string, dropped int64) {
	if b.total <= int64(budget) {
		return string(b.head), "", 0
	}
	kept := slices.Concat(b.head, b.tail)
	half := budget / 2
	near := half / 8

	end := half
	if i := bytes.LastIndexByte(kept[end-near:end], '\n'); i >= 0 {
		end += i + 1 - near
	}
	for end > 0 && !utf8.RuneStart(kept[end]) {
		end--
	}
	start := len(kept) - half
	if i := bytes.IndexByte(kept[start-1:start-1+near], '\n'); i >= 0 {
		start += i
	}
	for start < len(kept) && !utf8.RuneStart(kept[start]) {
		start++
	}
	return string(kept[:end]), string(kept[start:]), b.total - int64(end+len(kept)-start)
}
