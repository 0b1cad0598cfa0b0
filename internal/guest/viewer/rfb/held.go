package rfb

import (
	"encoding/binary"
	"slices"
)

// maxHeld bounds the keys that are remembered; a hand holds far fewer.
const maxHeld = 256

// Held follows the keys and buttons that a client has down. The zero value has none.
type Held struct {
	keys    []uint32
	pointer []byte // the last pointer event, if it had a button down
}

// Note takes a message that was passed on to the server.
func (h *Held) Note(m Message) {
	switch {
	case m.Kind == Key:
		keysym, down := m.Key()
		h.keys = slices.DeleteFunc(h.keys, func(held uint32) bool { return held == keysym })
		if down && len(h.keys) < maxHeld {
			h.keys = append(h.keys, keysym)
		}
	case m.Kind == Pointer && m.Presses():
		h.pointer = m.Bytes
	case m.Kind == Pointer:
		h.pointer = nil
	}
}

// Shortcut reports whether Ctrl, Alt or the like is down.
func (h *Held) Shortcut() bool { return slices.ContainsFunc(h.keys, makesShortcut) }

func makesShortcut(keysym uint32) bool {
	const ctrlLeft, ctrlRight, metaLeft, hyperRight = 0xffe3, 0xffe4, 0xffe7, 0xffee
	return keysym == ctrlLeft || keysym == ctrlRight || keysym >= metaLeft && keysym <= hyperRight
}

// KeepModifiers returns the messages that let go of all other keys.
func (h *Held) KeepModifiers() (messages []byte) {
	const shiftLeft, shiftRight = 0xffe1, 0xffe2
	h.keys = slices.DeleteFunc(h.keys, func(keysym uint32) bool {
		other := keysym != shiftLeft && keysym != shiftRight && !makesShortcut(keysym)
		if other {
			messages = appendKey(messages, keysym, 0)
		}
		return other
	})
	return messages
}

// Release returns the messages that let go of everything.
func (h *Held) Release() (messages []byte) {
	for _, keysym := range slices.Backward(h.keys) {
		messages = appendKey(messages, keysym, 0)
	}
	if h.pointer != nil {
		messages = append(append(messages, pointerEvent, 0), h.pointer[2:]...)
	}
	*h = Held{}
	return messages
}

// Tap returns the messages that press and release a key.
func Tap(keysym uint32) []byte { return appendKey(appendKey(nil, keysym, 1), keysym, 0) }

func appendKey(messages []byte, keysym uint32, down byte) []byte {
	return binary.BigEndian.AppendUint32(append(messages, keyEvent, down, 0, 0), keysym)
}
