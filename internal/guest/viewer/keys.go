package viewer

import (
	"unicode"

	"computer-mcp/internal/guest/viewer/rfb"
)

const (
	keyModeSwitch  = 0xff7e
	keyLevel3Shift = 0xfe03 // AltGr
	keyCapsLock    = 0xffe5
	keyCompose     = 0xff20

	firstCyrillic = 0x6c0
	// latinOfCyrillic is what a US keyboard has on the keys of the Russian letters, in their keysyms' order.
	latinOfCyrillic = `.f,wltau[bqrkvyjgzhcne;dmspi'ox]`
)

// needsBinding reports whether a keysym types something that the screen's US layout has no key for.
func needsBinding(keysym uint32) bool {
	legacy, dead := keysym >= 0xa0 && keysym < 0xfd00, keysym >= 0xfe50 && keysym <= 0xfe93
	return legacy || dead || keysym == keyCompose || keysym>>24 == 1
}

// latinKey returns the key that a Russian letter means in a shortcut.
func latinKey(keysym uint32) (uint32, bool) {
	const letters = uint32(len(latinOfCyrillic))
	if keysym < firstCyrillic || keysym >= firstCyrillic+2*letters {
		return 0, false
	}
	i := keysym - firstCyrillic
	latin := rune(latinOfCyrillic[i%letters])
	if i >= letters {
		latin = unicode.ToUpper(latin)
	}
	return uint32(latin), true
}

// sendKey passes on a key event. The VNC server would bind a missing character as its key goes down, and an
// application that reads the keymap late would lose it. So those are typed as the agent's are.
func (s *seat) sendKey(m rfb.Message) error {
	keysym, down := m.Key()
	switch {
	case keysym == keyModeSwitch || keysym == keyLevel3Shift || keysym == keyCapsLock:
		// They only choose a character, which the client has done. And a client copies the screen's Caps Lock to its
		// own keyboard, so switching it off for one character would change the person's next.
		return nil
	case !needsBinding(keysym):
		return s.send(m)
	case !down:
		return nil
	}
	if latin, ok := latinKey(keysym); ok && s.held.Shortcut() {
		return s.write(rfb.Tap(latin))
	}
	// A fast typist's last key is still down, and would repeat while this one is bound.
	if err := s.write(s.held.KeepModifiers()); err != nil {
		return err
	}
	return s.screen.TapForPerson(keysym)
}
