// Package screentest is a display with no X server, for tests.
package screentest

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/picture"
)

var namedKeys = strings.Fields("ctrl shift alt super capslock enter tab backspace escape home end up down left right f5")

// Display is a screen.Display that logs its input as words: "a", "ctrl+u", "move(3,4)", "press1" and "release1".
// Its keyboard has a key of its own for each ASCII character.
type Display struct {
	// OnInput, if set before any input, hears each word, and may use the display.
	OnInput func(word string)

	damaged, gone chan struct{}
	copies        atomic.Uint64

	mu        sync.Mutex
	frame     *picture.Frame
	dirty     bool
	keymap    [][]input.Keysym
	names     map[input.Keysym]string
	keys      []string
	buttons   []input.Button
	pointer   image.Point
	windows   []screen.Window
	clipboard string
	log       []string
}

// New returns a black display with no windows, which ends with the test.
func New(t *testing.T, size image.Point) *Display {
	d := &Display{
		damaged: make(chan struct{}, 1), gone: make(chan struct{}), frame: picture.NewFrame(size),
		keymap: make([][]input.Keysym, 256), names: map[input.Keysym]string{},
	}
	for code := range d.keymap {
		d.keymap[code] = []input.Keysym{0}
	}
	for code := ' '; code <= '~'; code++ {
		d.keymap[code] = []input.Keysym{input.Keysym(code)}
	}
	for i, name := range namedKeys {
		chord, _ := input.ParseChord(name, nil)
		d.keymap[128+i] = []input.Keysym{chord.Key}
		d.names[chord.Key] = name
	}
	t.Cleanup(func() { close(d.gone) })
	return d
}

// Input returns the words since the last call, with spaces between them.
func (d *Display) Input() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	words := strings.Join(d.log, " ")
	d.log = nil
	return words
}

// Held returns how many keys and buttons are down.
func (d *Display) Held() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.keys) + len(d.buttons)
}

// Paint fills an area with a grey.
func (d *Display) Paint(area image.Rectangle, grey byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		span := d.frame.Span(y, area.Min.X, area.Max.X)
		copy(span, slices.Repeat([]byte{grey}, len(span)))
	}
	d.dirty = true
	select {
	case d.damaged <- struct{}{}:
	default:
	}
}

// SetWindows replaces the windows. The first is active.
func (d *Display) SetWindows(windows ...screen.Window) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.windows = windows
}

// send changes the devices, and logs the word that change returns unless that is empty.
func (d *Display) send(change func() string) {
	d.mu.Lock()
	word := change()
	if word != "" {
		d.log = append(d.log, word)
	}
	d.mu.Unlock()
	if word != "" && d.OnInput != nil {
		d.OnInput(word)
	}
}

// SetKey logs a press of any key but a modifier, with those that are held.
func (d *Display) SetKey(keycode byte, down bool) {
	d.send(func() string {
		keysym := d.keymap[keycode][0]
		name, named := d.names[keysym]
		if !named {
			name = string(rune(keysym & 0xffffff))
		}
		d.keys = slices.DeleteFunc(d.keys, func(held string) bool { return held == name })
		if !down {
			return ""
		}
		d.keys = append(d.keys, name)
		if slices.Contains(namedKeys[:4], name) {
			return ""
		}
		return strings.Join(d.keys, "+")
	})
}

// SetButton logs the button, with the keys that are held.
func (d *Display) SetButton(button input.Button, down bool) {
	d.send(func() string {
		d.buttons = slices.DeleteFunc(d.buttons, func(held input.Button) bool { return held == button })
		if !down {
			return fmt.Sprint("release", button)
		}
		d.buttons = append(d.buttons, button)
		return strings.Join(append(slices.Clone(d.keys), fmt.Sprint("press", button)), "+")
	})
}

// MovePointer logs the move.
func (d *Display) MovePointer(to image.Point) {
	d.send(func() string {
		d.pointer = to
		return "move" + to.String()
	})
}

// Pointer returns where the pointer is. Caps Lock is never on.
func (d *Display) Pointer() (image.Point, bool, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.pointer, false, nil
}

// Keymap returns the keysym of each keycode.
func (d *Display) Keymap() ([][]input.Keysym, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.keymap), nil
}

// Bind changes the keymap.
func (d *Display) Bind(first byte, keysyms []input.Keysym) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, keysym := range keysyms {
		d.keymap[int(first)+i] = []input.Keysym{keysym}
	}
}

// Sync has nothing to wait for.
func (*Display) Sync() error { return nil }

// AwaitManager has nothing to wait for.
func (*Display) AwaitManager(context.Context) bool { return true }

// AwaitFocused has nothing to wait for.
func (*Display) AwaitFocused(context.Context) bool { return true }

// FocusedBusy is false.
func (*Display) FocusedBusy() bool { return false }

// Size is the one that New was given.
func (d *Display) Size() image.Point { return d.frame.Size }

// Capture hands over the pixels, if any were painted.
func (d *Display) Capture(use func(*picture.Frame)) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.dirty {
		use(d.frame)
	}
	d.dirty = false
	return nil
}

// Dirty reports whether anything was painted since the last Capture.
func (d *Display) Dirty() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.dirty
}

// Damaged wakes its reader after Paint.
func (d *Display) Damaged() <-chan struct{} { return d.damaged }

// Gone is closed when the test ends.
func (d *Display) Gone() <-chan struct{} { return d.gone }

// Active returns the first window.
func (d *Display) Active() screen.Window { return append(d.Windows(), screen.Window{})[0] }

// Windows returns the windows.
func (d *Display) Windows() []screen.Window {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.windows)
}

// Raise makes the window the first.
func (d *Display) Raise(w screen.Window) {
	others := slices.DeleteFunc(d.Windows(), func(other screen.Window) bool { return other.ID == w.ID })
	d.SetWindows(append([]screen.Window{w}, others...)...)
}

// IsSplash goes by the window's role.
func (*Display) IsSplash(w screen.Window) bool { return w.Role == "splash" }

// PopupAt is false.
func (*Display) PopupAt(image.Point) bool { return false }

// Clipboard returns what SetClipboard was last given.
func (d *Display) Clipboard(context.Context) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.clipboard, nil
}

// SetClipboard keeps the text.
func (d *Display) SetClipboard(text string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clipboard = text
	return nil
}

// ClearClipboard forgets the text.
func (d *Display) ClearClipboard() { _ = d.SetClipboard("") }

// Copy fills the clipboard as an application does.
func (d *Display) Copy(text string) {
	_ = d.SetClipboard(text)
	d.copies.Add(1)
}

// ClipboardChanges counts the calls of Copy.
func (d *Display) ClipboardChanges() uint64 { return d.copies.Load() }
