package rfb

import "slices"

// maxHeld bounds the keys that are remembered; a hand holds far fewer.
const maxHeld = 256

// Held follows the keys and buttons that a client has down. The zero value has none.
type Held struct {
	keys    [][4]byte
	pointer []byte // the last pointer event, if it had a button down
}

// Note takes a message that was passed on to the server.
func (h *Held) Note(m Message) {
	switch {
	case m.Kind == Key:
		keysym := [4]byte(m.Bytes[4:])
		h.keys = slices.DeleteFunc(h.keys, func(held [4]byte) bool { return held == keysym })
		if m.Bytes[1] != 0 && len(h.keys) < maxHeld {
			h.keys = append(h.keys, keysym)
		}
	case m.Kind == Pointer && m.Bytes[1] != 0:
		h.pointer = m.Bytes
	case m.Kind == Pointer:
		h.pointer = nil
	}
}

// Release returns the messages that let go of everything.
func (h *Held) Release() (messages []byte) {
	for _, keysym := range slices.Backward(h.keys) {
		messages = append(append(messages, keyEvent, 0, 0, 0), keysym[:]...)
	}
	if h.pointer != nil {
		messages = append(append(messages, pointerEvent, 0), h.pointer[2:]...)
	}
	*h = Held{}
	return messages
}
