package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Keysym is X's number for what a key means.
type Keysym = uint32

// Enter is the key that a newline presses.
const Enter Keysym = 0xff0d

const (
	keyBackspace Keysym = 0xff08
	keyTab       Keysym = 0xff09
	keyF1        Keysym = 0xffbe
	keyShift     Keysym = 0xffe1
	keyCtrl      Keysym = 0xffe3
	keyCapsLock  Keysym = 0xffe5
	keyAlt       Keysym = 0xffe9
	keySuper     Keysym = 0xffeb
	keyDelete    Keysym = 0xffff
	unicodeBase  Keysym = 0x01000000
)

// Names are listed as fold leaves them.
var modifierNames = byName(map[Keysym]string{
	keyCtrl:  "ctrl control ctl controll controlr controlleft controlright ctrll ctrlr ctrlleft ctrlright",
	keyAlt:   "alt option opt altl altr altleft altright",
	keyShift: "shift shiftl shiftr shiftleft shiftright",
	keySuper: "super cmd command meta win windows superl superr metal metaleft metaright",
})

var keyNames = byName(map[Keysym]string{
	Enter: "enter return kpenter numpadenter", keyTab: "tab", keyBackspace: "backspace bksp",
	keyDelete: "delete del forwarddelete", keyCapsLock: "capslock", 0xff1b: "escape esc",
	0xff50: "home", 0xff51: "left arrowleft leftarrow", 0xff52: "up arrowup uparrow",
	0xff53: "right arrowright rightarrow", 0xff54: "down arrowdown downarrow",
	0xff55: "pageup pgup prior", 0xff56: "pagedown pgdn pgdown next", 0xff57: "end",
	0xff63: "insert ins", 0xff67: "menu contextmenu apps", 0xff61: "print printscreen prtsc",
	0xff13: "pause break", 0xff14: "scrolllock", 0xff7f: "numlock",
	' ': "space spacebar", '+': "plus add kpadd numpadadd", '-': "minus dash hyphen subtract kpsubtract numpadsubtract",
	'=': "equal equals", ',': "comma", '.': "period dot decimal", '/': "slash divide kpdivide", '\\': "backslash",
	';': "semicolon", ':': "colon", '\'': "apostrophe quote", '"': "quotedbl", '`': "grave backquote backtick",
	'[': "bracketleft leftbracket", ']': "bracketright rightbracket", '{': "braceleft", '}': "braceright",
	'(': "parenleft", ')': "parenright", '<': "less", '>': "greater", '?': "question", '!': "exclam", '@': "at",
	'#': "numbersign hash", '$': "dollar", '%': "percent", '^': "asciicircum caret", '&': "ampersand",
	'*': "asterisk multiply kpmultiply", '_': "underscore", '|': "bar pipe", '~': "asciitilde tilde",
})

func byName(names map[Keysym]string) map[string]Keysym {
	table := map[string]Keysym{}
	for keysym, list := range names {
		for name := range strings.FieldsSeq(list) {
			table[name] = keysym
		}
	}
	return table
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// Chord is a key and the modifiers held around it.
type Chord struct {
	Modifiers []Keysym
	Key       Keysym
}

// Edits reports whether the chord is likely to change a field's text.
func (c Chord) Edits() bool {
	if slices.Contains(c.Modifiers, keyCtrl) {
		return strings.ContainsRune("vxzy", rune(c.Key)) || c.Key == keyBackspace || c.Key == keyDelete
	}
	return c.Key <= 0xff || c.Key >= unicodeBase || c.Key == keyBackspace || c.Key == keyDelete
}

// ParseModifiers reads modifier names. One entry may hold several, joined by +.
func ParseModifiers(names []string) (modifiers []Keysym, err error) {
	for name := range strings.FieldsFuncSeq(strings.Join(names, "+"), func(r rune) bool { return r == '+' || r == ',' }) {
		keysym, ok := modifierNames[fold(name)]
		if !ok {
			return nil, fmt.Errorf("unknown key %.40q as a modifier; use ctrl, alt, shift or super", name)
		}
		if !slices.Contains(modifiers, keysym) {
			modifiers = append(modifiers, keysym)
		}
	}
	return modifiers, nil
}

// ParseChord reads a key such as "a", "Page_Down" or "ctrl+shift+t", with any further modifiers.
func ParseChord(key string, modifiers []string) (Chord, error) {
	names, rest := slices.Clone(modifiers), key
	for {
		// The search starts at 1 so that a lone + or - is the key itself.
		i := 1 + strings.IndexAny(rest[min(1, len(rest)):], "+-")
		if _, ok := modifierNames[fold(rest[:i])]; !ok || i+1 == len(rest) {
			break
		}
		names, rest = append(names, rest[:i]), rest[i+1:]
		if trimmed := strings.TrimSpace(rest); trimmed != "" {
			rest = trimmed
		}
	}
	held, err := ParseModifiers(names)
	if err != nil {
		return Chord{}, err
	}
	keysym, ok := parseKey(rest, len(held) > 0)
	if !ok {
		return Chord{}, fmt.Errorf("unknown key %.40q; use one character or a name such as enter, tab, escape, backspace, "+
			"delete, up, pagedown, home, f5 or ctrl+s, one key to an action (for text, use a type action)", key)
	}
	return Chord{Modifiers: held, Key: keysym}, nil
}

func parseKey(name string, inShortcut bool) (Keysym, bool) {
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		if inShortcut {
			r = unicode.ToLower(r)
		}
		return keysymOf(r)
	}
	name = fold(name)
	for _, table := range []map[string]Keysym{keyNames, modifierNames} {
		if keysym, ok := table[name]; ok {
			return keysym, true
		}
	}
	if digits, ok := strings.CutPrefix(name, "f"); ok {
		n, err := strconv.ParseUint(digits, 10, 8)
		return keyF1 + Keysym(n) - 1, err == nil && n >= 1 && n <= 24
	}
	for _, prefix := range []string{"key", "digit", "numpad", "kp"} {
		if last, ok := strings.CutPrefix(name, prefix); ok && len(last) == 1 {
			return keysymOf(rune(last[0]))
		}
	}
	return 0, false
}

func keysymOf(r rune) (Keysym, bool) {
	switch {
	case r == '\n' || r == '\r':
		return Enter, true
	case r == '\t':
		return keyTab, true
	case unicode.IsControl(r):
		return 0, false
	case r <= 0xff:
		return Keysym(r), true
	}
	return unicodeBase + Keysym(r), true
}

// ParseText returns the keys that type the text.
func ParseText(text string) ([]Keysym, error) {
	var keys []Keysym
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		keysym, ok := keysymOf(r)
		if !ok {
			return nil, fmt.Errorf("text holds the control character %U, which cannot be typed; use a key action for it", r)
		}
		keys = append(keys, keysym)
	}
	return keys, nil
}
