//go:build linux

package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// sniffBytes is how much of a file decides whether it is text.
	sniffBytes = 8 << 10
	bom        = "\ufeff"
)

// encoding is how a file's bytes spell its text.
type encoding string

const (
	notText     encoding = ""
	plainUTF8   encoding = "UTF-8"
	damagedUTF8 encoding = "UTF-8 with invalid bytes"
	utf16LE     encoding = "UTF-16LE"
	utf16BE     encoding = "UTF-16BE"
	windows1252 encoding = "Windows-1252"
)

// detect tells a file's encoding from its first bytes and, if those leave it open, from the content.
func detect(start []byte, content io.Reader) (encoding, error) {
	start = start[:min(len(start), sniffBytes)]
	for e, mark := range map[encoding]string{utf16LE: "\xff\xfe", utf16BE: "\xfe\xff"} {
		if bytes.HasPrefix(start, []byte(mark)) {
			if text, _, _ := transform.Bytes(e.decoder(), start); bytes.IndexByte(text, 0) >= 0 {
				return notText, nil
			}
			return e, nil
		}
	}
	if bytes.IndexByte(start, 0) >= 0 || bytes.HasPrefix(start, []byte("%PDF-")) {
		return notText, nil
	}
	valid, invalid, err := countNonASCII(content)
	switch {
	case err != nil:
		return notText, err
	case invalid == 0:
		return plainUTF8, nil
	case countControls(start) > len(start)/32:
		return notText, nil
	case valid >= invalid || bytes.HasPrefix(start, []byte(bom)):
		return damagedUTF8, nil
	}
	return windows1252, nil
}

// countNonASCII counts the UTF-8 characters of several bytes, and the bytes that are not UTF-8.
func countNonASCII(content io.Reader) (valid, invalid int, err error) {
	r := bufio.NewReaderSize(content, 32<<10)
	for {
		block, err := r.Peek(r.Size())
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return 0, 0, err
		}
		i := 0
		for i < len(block) {
			if block[i] < utf8.RuneSelf {
				i++
				continue
			}
			if !utf8.FullRune(block[i:]) && (!last || valid > 0) {
				break // the next block has the rest, or a UTF-8 text was cut short
			}
			_, size := utf8.DecodeRune(block[i:])
			i += size
			if size > 1 {
				valid++
			} else {
				invalid++
			}
		}
		if last {
			return valid, invalid, nil
		}
		_, _ = r.Discard(i) // these bytes are buffered
	}
}

func countControls(data []byte) (n int) {
	for _, b := range data {
		if b < '\a' || b > '\r' && b < ' ' && b != 0x1a && b != 0x1b {
			n++
		}
	}
	return n
}

var byteOrders = map[encoding]unicode.Endianness{utf16LE: unicode.LittleEndian, utf16BE: unicode.BigEndian}

// decoder gives valid UTF-8, with U+FFFD for what it cannot read.
func (e encoding) decoder() transform.Transformer {
	switch e {
	case utf16LE, utf16BE:
		return unicode.UTF16(byteOrders[e], unicode.UseBOM).NewDecoder()
	case windows1252:
		return charmap.Windows1252.NewDecoder()
	}
	return unicode.UTF8.NewDecoder()
}

// decode is for editing: encode gives the same bytes back, invalid ones too, unless UTF-16 is damaged.
func (e encoding) decode(data []byte) string {
	switch e {
	case utf16LE, utf16BE:
		data, _ = unicode.UTF16(byteOrders[e], unicode.IgnoreBOM).NewDecoder().Bytes(data) // it replaces and never fails
	case windows1252:
		text := make([]byte, 0, len(data))
		for _, b := range data {
			r := charmap.Windows1252.DecodeByte(b)
			if r == utf8.RuneError {
				r = rune(b) // as Windows reads the five unassigned bytes
			}
			text = utf8.AppendRune(text, r)
		}
		data = text
	}
	return string(data)
}

func (e encoding) encode(text string) ([]byte, error) {
	switch e {
	case utf16LE, utf16BE:
		return unicode.UTF16(byteOrders[e], unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
	case windows1252:
		data := make([]byte, 0, len(text))
		for _, r := range text {
			b, ok := charmap.Windows1252.EncodeRune(r)
			if !ok {
				b = byte(r)
				if r > 0xff || charmap.Windows1252.DecodeByte(b) != utf8.RuneError {
					return nil, fmt.Errorf("%s has no %q", e, r)
				}
			}
			data = append(data, b)
		}
		return data, nil
	}
	return []byte(text), nil
}
