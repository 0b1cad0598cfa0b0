//go:build linux

package tty

import (
	"image"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// showing returns a terminal to which a program has written the text.
func showing(t *testing.T, text string) *Terminal {
	t.Helper()
	terminal, err := Open(func([]byte) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(terminal.Close)
	terminal.print(t, text)
	return terminal
}

func (t *Terminal) print(test *testing.T, text string) {
	if _, err := t.slave.WriteString(text); err != nil {
		test.Fatal(err)
	}
	t.CatchUp()
}

func TestTheScreenIsWhatAPersonSees(t *testing.T) {
	for text, want := range map[string]Screen{
		"":                                    {Lines: []string{}},
		"a  \n\n  語b? ":                       {Lines: []string{"a", "", "  語b?"}},
		"abc\rX":                              {Lines: []string{"Xbc"}, Cursor: image.Pt(2, 1)},
		"\x1b[?25l one\n\x1b[7m two \x1b[m\r": {Lines: []string{" one", " two"}, Highlighted: []string{"two"}},
		"A: \x1b[swaiting\x1b[u\x1b[Kfailed":  {Lines: []string{"A: failed"}},
		"\x1b]0;Über ✳\aok":                   {Lines: []string{"ok"}},
		"\x1b[44m\x1b[2Jno \x1b[41myes\x1b[m": {Lines: []string{"no yes"}, Highlighted: []string{"yes"}},
		"lost\n\x1b[H\x1b[2J\x1b[3Jdone":      {Lines: []string{"done"}, Scrolled: true},
		"a\x1b[8msecret\x1b[mb":               {Lines: []string{"a      b"}},
		"kept\x1b[?1049hgone\x1b[?1049l":      {Lines: []string{"kept"}},
		"\x1b(0lqk\x1b(B-\x1b[3b":             {Lines: []string{"┌─┐----"}},
		strings.Repeat("x", Columns+1):        {Lines: []string{strings.Repeat("x", Columns), "x"}},
		"a\x1b[2000000000b\x1b[2000000000Ib":  {Lines: []string{"ab"}},
	} {
		if got := showing(t, text).Look(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q shows as %+v, want %+v", text, got, want)
		}
	}
}

func TestOnlyLinesThatWereNeverShownCountAsScrolledOff(t *testing.T) {
	terminal := showing(t, "")
	for _, c := range []struct {
		lines    int
		scrolled bool
	}{{Rows - 1, false}, {Rows - 1, false}, {Rows, true}, {0, false}, {10 * Rows, true}} {
		terminal.print(t, strings.Repeat("line\n", c.lines))
		if got := terminal.Look().Scrolled; got != c.scrolled {
			t.Errorf("after %d lines Scrolled is %v", c.lines, got)
		}
	}
}

func TestKeysAreSentAsTheProgramExpects(t *testing.T) {
	terminal := showing(t, "")
	codes := func() (all []string) {
		for _, stroke := range Strokes("é b\r\n\n\x1b[A\x1bOB\x1b[5~\x1b:\x03") {
			all = append(all, terminal.Code(stroke))
		}
		return all
	}
	if got := codes(); !slices.Equal(got, []string{"é b", "\r", "\r", "\x1b[A", "\x1b[B", "\x1b[5~", "\x1b", ":", "\x03"}) {
		t.Errorf("got %q", got)
	}
	terminal.print(t, "\x1b[?1h")
	if got := codes()[3:5]; !slices.Equal(got, []string{"\x1bOA", "\x1bOB"}) {
		t.Errorf("in application mode, got %q", got)
	}
}

func TestAProgramsQuestionIsAnswered(t *testing.T) {
	// The emulator takes the second question only once the first answer has been passed on.
	terminal := showing(t, "ab\x1b[6n\x1b[5n")
	_, _ = terminal.Keyboard.WriteString("\r")
	answer := make([]byte, len("\x1b[1;3R"))
	if _, err := io.ReadFull(terminal.slave, answer); err != nil || string(answer) != "\x1b[1;3R" {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestNoOutputBreaksTheTerminal(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	parts := strings.Split("\x1b[ \x1b[ \x1b[? \x1b \x1b] ; 0 1 6 69 1049 99999999 @ A B C D H J K L M P S T X Z b c h l n r s \n \t \b 語 \u0301 \xff", " ")
	var junk strings.Builder
	for range 15_000 {
		junk.WriteString(parts[dice.IntN(len(parts))])
	}
	terminal := showing(t, "")
	emulator := terminal.emulator
	terminal.mu.Lock()
	_, _ = emulator.WriteString(junk.String()) // directly, so that a panic fails the test
	_, _ = emulator.WriteString("\x18\x1bcwell")
	screen := terminal.screen()
	terminal.mu.Unlock()
	if !slices.Equal(screen.Lines, []string{"well"}) {
		t.Errorf("after a reset it shows %q", screen.Lines)
	}
}
