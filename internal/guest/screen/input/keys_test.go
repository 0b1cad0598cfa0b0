package input

import (
	"reflect"
	"strings"
	"testing"
)

func TestParseChord(t *testing.T) {
	ctrl, ctrlShift := []Keysym{keyCtrl}, []Keysym{keyCtrl, keyShift}
	for key, want := range map[string]Chord{
		"enter": {nil, Enter}, "Return": {nil, Enter}, "ENTER": {nil, Enter}, "\n": {nil, Enter},
		"ArrowDown": {nil, 0xff54}, "Page_Down": {nil, 0xff56}, "page down": {nil, 0xff56}, "page-down": {nil, 0xff56},
		"f5": {nil, keyF1 + 4}, "F": {nil, 'F'}, " ": {nil, ' '}, "+": {nil, '+'}, "-": {nil, '-'}, "語": {nil, 0x01008a9e},
		"KeyA": {nil, 'a'}, "Digit1": {nil, '1'}, "shift": {nil, keyShift}, "Control_L": {nil, keyCtrl},
		"ctrl+S": {ctrl, 's'}, "Ctrl + s": {ctrl, 's'}, "ctrl-c": {ctrl, 'c'}, "ctrl++": {ctrl, '+'}, "ctrl+-": {ctrl, '-'},
		"ctrl+ ": {ctrl, ' '}, "Control+Shift+T": {ctrlShift, 't'}, "ctrl+shift": {ctrl, keyShift}, "cmd+a": {[]Keysym{keySuper}, 'a'},
	} {
		if got, err := ParseChord(key, nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %x, %v; want %x", key, got, err, want)
		}
	}
	if got, _ := ParseChord("ctrl+T", []string{"CTRL", "shift"}); !reflect.DeepEqual(got, Chord{ctrlShift, 't'}) {
		t.Errorf("with modifiers: got %x", got)
	}
	for _, key := range []string{"", "Entr", "f0", "f25", "ctrl+", "ctrl+Entr", "hyper+a", "a+b", "hello", "\x00"} {
		if _, err := ParseChord(key, nil); err == nil || !strings.Contains(err.Error(), "unknown key") {
			t.Errorf("%q: error %v", key, err)
		}
	}
}

func TestParseText(t *testing.T) {
	got, err := ParseText("a\r\n\té👍")
	if want := []Keysym{'a', Enter, keyTab, 0xe9, 0x0101f44d}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %x, %v", got, err)
	}
	if _, err := ParseText("a\x1b"); err == nil || !strings.Contains(err.Error(), "U+001B") {
		t.Errorf("error %v", err)
	}
}

func FuzzParseChord(f *testing.F) {
	for _, key := range []string{"ctrl+shift+t", "+", "ctrl++", "f12", "é", "alt- "} {
		f.Add(key, "super")
	}
	f.Fuzz(func(t *testing.T, key, modifier string) {
		if chord, err := ParseChord(key, []string{modifier}); err == nil && (chord.Key == 0 || len(chord.Modifiers) > 4) {
			t.Fatalf("%q with %q gives %x", key, modifier, chord)
		}
	})
}
