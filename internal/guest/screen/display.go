package screen

import (
	"context"
	"image"

	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/picture"
)

// MaxClipboard is the most bytes of text that a clipboard takes.
const MaxClipboard = 1 << 20

// Display is the server behind a screen. It is safe for concurrent use.
type Display interface {
	input.Hardware
	Pixels
	WindowManager
	Clipboard
}

// Pixels is what a display shows.
type Pixels interface {
	Size() image.Point
	// Capture hands the pixels to use, unless nothing has been drawn since the last time. The frame is valid
	// only until use returns.
	Capture(use func(*picture.Frame)) error
	// Dirty reports whether something is known to have been drawn since the last Capture.
	Dirty() bool
	// Damaged wakes its one reader when something has been drawn.
	Damaged() <-chan struct{}
	// Gone is closed when the display has ended.
	Gone() <-chan struct{}
}

// WindowManager is a display's windows.
type WindowManager interface {
	// Active returns the window that has the keyboard.
	Active() Window
	// Windows returns the managed windows, topmost first.
	Windows() []Window
	// Raise asks for the window to be shown and focused.
	Raise(Window)
	// IsSplash reports whether a window only shows that its application is starting.
	IsSplash(Window) bool
	// PopupAt reports whether a menu or the like lies over a point.
	PopupAt(image.Point) bool
}

// Clipboard is a display's clipboard.
type Clipboard interface {
	Clipboard(context.Context) (string, error)
	SetClipboard(text string) error
	ClearClipboard()
	// ClipboardChanges counts the copies that applications have made.
	ClipboardChanges() uint64
}

// Window is a top-level window. The zero value is no window.
type Window struct {
	ID       uint32
	Title    string
	Instance string
	Class    string
	Role     string
	PID      int
	Bounds   image.Rectangle
}
