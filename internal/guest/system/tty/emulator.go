//go:build linux

package tty

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

func (t *Terminal) newEmulator() *vt.Emulator {
	emulator := vt.NewEmulator(Columns, Rows)
	emulator.SetScrollbackSize(Rows + 1)
	note := func(on bool) func(ansi.Mode) {
		return func(mode ansi.Mode) {
			if mode == ansi.ModeCursorKeys {
				t.cursorKeys = on
			}
		}
	}
	emulator.SetCallbacks(vt.Callbacks{EnableMode: note(true), DisableMode: note(false)})
	// The emulator loops as often as these commands say, which a binary file can put in the billions.
	for _, command := range "bIZ" {
		emulator.RegisterCsiHandler(int(command), func(parameters ansi.Params) bool {
			count, _, _ := parameters.Param(0, 1)
			return count > Columns*Rows
		})
	}
	// What has left the screen must still count as scrolled off after `clear`, which asks to forget it.
	emulator.RegisterCsiHandler('J', func(parameters ansi.Params) bool {
		what, _, _ := parameters.Param(0, 0)
		return what == 3
	})
	return emulator
}

var windowTitle = regexp.MustCompile(`\x1b\][012];[^\a\x1b]*(\a|\x1b\\)`)

// equivalents stand in for what the emulator lacks: one of the ways to restore the cursor, and the background
// colour of a cleared screen.
var equivalents = strings.NewReplacer("\x1b[u", "\x1b8", "\x1b[2J", "\x1b[2J\x1b[1J\x1b[J")

// adapt also drops window titles, since the emulator takes a byte of some UTF-8 characters for the end of one.
func adapt(output []byte) []byte {
	if bytes.IndexByte(output, ansi.ESC) < 0 {
		return output
	}
	return windowTitle.ReplaceAll([]byte(equivalents.Replace(string(output))), nil)
}
