// Package rfb is as much of the VNC protocol as it takes to stand between a client and a screen: the
// handshakes, and the boundaries and meaning of the client's messages.
package rfb

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// Kind is what a client's message does to the screen.
type Kind int

// The kinds of message.
const (
	Viewing   Kind = iota // changes only what this client is sent
	Key                   // presses or releases a key
	Pointer               // moves the pointer or changes its buttons
	Clipboard             // sets the clipboard
	Resize                // asks for another screen size
)

// Message is one whole message from a client.
type Message struct {
	Kind  Kind
	Bytes []byte
}

// Key returns what a key event is about.
func (m Message) Key() (keysym uint32, down bool) {
	return binary.BigEndian.Uint32(m.Bytes[4:]), m.Presses()
}

// Presses reports whether the message has a key or a button down.
func (m Message) Presses() bool { return (m.Kind == Key || m.Kind == Pointer) && m.Bytes[1] != 0 }

// Offers reports whether the message makes the client's clipboard the screen's: it is in the plain form, or is the
// extended form's notice.
func (m Message) Offers() bool {
	const notify = 8
	return m.CarriesText() || m.Kind == Clipboard && len(m.Bytes) > 8 && m.Bytes[8] == notify
}

// CarriesText reports whether it is a clipboard message in the plain form.
func (m Message) CarriesText() bool { return m.Kind == Clipboard && m.Bytes[4] < 0x80 }

const (
	setPixelFormat    = 0
	setEncodings      = 2
	updateRequest     = 3
	keyEvent          = 4
	pointerEvent      = 5
	cutText           = 6
	continuousUpdates = 150
	fence             = 248
	setDesktopSize    = 251

	maxCutText = 1 << 20
)

type format struct {
	kind  Kind
	fixed int                   // bytes, with the type
	rest  func(head []byte) int // bytes after those
}

var formats = map[byte]format{
	setPixelFormat:    {Viewing, 20, nil},
	setEncodings:      {Viewing, 4, func(head []byte) int { return 4 * int(binary.BigEndian.Uint16(head[2:])) }},
	updateRequest:     {Viewing, 10, nil},
	keyEvent:          {Key, 8, nil},
	pointerEvent:      {Pointer, 6, nil},
	continuousUpdates: {Viewing, 10, nil},
	fence:             {Viewing, 9, func(head []byte) int { return int(head[8]) }},
	setDesktopSize:    {Resize, 8, func(head []byte) int { return 16 * int(head[6]) }},
	cutText: {Clipboard, 8, func(head []byte) int {
		// A negative length marks the extended, Unicode form.
		length := int64(int32(binary.BigEndian.Uint32(head[4:])))
		return int(min(max(length, -length), maxCutText+1))
	}},
}

// hiddenEncodings are extensions that the server never hears of: raw key codes, more pointer buttons and
// power control, which would bring messages of other shapes, and resizing.
var hiddenEncodings = []int32{-258, -316, -309, -308}

// ReadMessage reads a client's next message. After an error the stream cannot be read further.
func ReadMessage(r io.Reader) (Message, error) {
	data, err := readMore(r, nil, 1)
	if err != nil {
		return Message{}, err
	}
	f, ok := formats[data[0]]
	if !ok {
		return Message{}, fmt.Errorf("unknown RFB message type %d", data[0])
	}
	if data, err = readMore(r, data, f.fixed-1); err == nil && f.rest != nil {
		data, err = readMore(r, data, f.rest(data))
	}
	if err != nil {
		return Message{}, err
	}
	if data[0] == setEncodings {
		data = withoutHidden(data)
	}
	if data[0] == cutText && onlyAsks(data) {
		f.kind = Viewing
	}
	return Message{Kind: f.kind, Bytes: data}, nil
}

// onlyAsks reports whether a clipboard message is in the extended form and offers nothing: it states the
// client's capabilities, or asks about the screen's clipboard.
func onlyAsks(message []byte) bool {
	const caps, request, peek = 1, 2, 4
	if len(message) < 12 || message[4] < 0x80 {
		return false
	}
	action := message[8]
	return action&caps != 0 || action == request || action == peek
}

func readMore(r io.Reader, data []byte, n int) ([]byte, error) {
	if n > maxCutText {
		return nil, fmt.Errorf("an RFB message is longer than %d bytes", maxCutText)
	}
	data = slices.Grow(data, n)[:len(data)+n]
	_, err := io.ReadFull(r, data[len(data)-n:])
	return data, err
}

func withoutHidden(message []byte) []byte {
	kept := slices.Clone(message[:4])
	for encoding := range slices.Chunk(message[4:], 4) {
		if !slices.Contains(hiddenEncodings, int32(binary.BigEndian.Uint32(encoding))) {
			kept = append(kept, encoding...)
		}
	}
	binary.BigEndian.PutUint16(kept[2:], uint16(len(kept)/4-1))
	return kept
}
