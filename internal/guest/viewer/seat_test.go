package viewer

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/guest/viewer/rfb"
)

func taps(keysyms ...uint32) (messages string) {
	for _, keysym := range keysyms {
		messages += string(rfb.Tap(keysym))
	}
	return messages
}

func (r *room) wantTyped(words string) {
	r.Helper()
	if got := r.display.Input(); got != words {
		r.Errorf("typed %q, want %q", got, words)
	}
}

func (r *room) wantClipboard(when, text string) {
	r.Helper()
	synctest.Wait()
	if got, _ := r.display.Clipboard(r.Context()); got != text {
		r.Errorf("%s the clipboard holds %q, want %q", when, got, text)
	}
}

func TestCharactersThatTheLayoutLacksAreBoundBeforeTheyAreTyped(t *testing.T) {
	inRoom(t, func(r *room) {
		p := r.openPage()
		p.send(taps('ö'))
		r.want("watching", "", false)
		r.wantTyped("")

		p.command("take", 1)
		backspaceDown, backspaceUp := taps(0xff08)[:8], taps(0xff08)[8:]
		p.send(taps('g') + backspaceDown + taps(keyLevel3Shift, keyCapsLock, 'ö', 0x01000000+'語', 0xff0d))
		r.want("in control", taps('g')+backspaceDown+backspaceUp+taps(0xff0d), true)
		r.wantTyped("ö 語")
	})
}

func TestARussianShortcutIsTheLatinOne(t *testing.T) {
	const em, capitalEm, ya = 0x6cd, 0x6ed, 0x6d1
	inRoom(t, func(r *room) {
		r.connectNative().send(ctrlDown + taps(em, capitalEm, ya) + ctrlUp)
		r.want("with Ctrl", ctrlDown+taps('v', 'V', 'z')+ctrlUp, true)
		r.wantTyped("")
	})
}

func TestKeysThatAHandBackOvertakesStillArrive(t *testing.T) {
	inRoom(t, func(r *room) {
		p := r.openPage()
		p.command("take", 1)
		go func() {
			for range 10 {
				time.Sleep(inputGap / 2)
				p.send(taps('x'))
			}
		}()
		p.command("release", 0)
		r.want("handed back", strings.Repeat(taps('x'), 10), false)
	})
}

func TestAHandBackClearsOnlyWhatThePersonPutOnTheClipboard(t *testing.T) {
	inRoom(t, func(r *room) {
		p := r.openPage()
		paste := func() { r.check(r.viewer.obey(p.page, command{Type: "paste", Text: "hunter2"})) }
		r.display.Copy("the agent's")
		paste()
		p.command("take", 1)
		p.command("release", 0)
		r.wantClipboard("untouched,", "the agent's")

		for how, fill := range map[string]func(){
			"pasted": func() { p.page.seat.Load().paste("hunter2") }, "copied": func() { r.display.Copy("hunter2") },
		} {
			p.command("take", 1)
			fill()
			r.wantClipboard(how, "hunter2")
			p.command("release", 0)
			r.wantClipboard(how+" and handed back,", "")
		}
	})
}

func TestANativeClientsClipboardComesBackWithItsKeys(t *testing.T) {
	const offer, move = "\x06\x00\x00\x00\xff\xff\xff\xfc\x08\x00\x00\x01", "\x05\x00\x00\x01\x00\x01"
	inRoom(t, func(r *room) {
		p := r.connectNative()
		p.send(offer)
		r.want("offered", offer, true)
		r.display.Copy("hunter2")
		time.Sleep(nativePause)
		r.wantClipboard("after the pause", "")
		p.send(move + taps('a', 'b'))
		r.want("back", move+offer+taps('a', 'b'), true)
	})
}

func TestATextThatWasOfferedBeforeACopyDoesNotComeBack(t *testing.T) {
	const offer = "\x06\x00\x00\x00\x00\x00\x00\x03old"
	inRoom(t, func(r *room) {
		p := r.connectNative()
		p.send(offer)
		r.want("offered", offer, true)
		r.display.Copy("old")
		r.display.Copy("new")
		time.Sleep(nativePause + time.Second)
		p.send(taps('a'))
		r.want("back", taps('a'), true)
	})
}

func TestADuplicateKeepsItsExtension(t *testing.T) {
	for name, want := range map[string]string{
		"a.txt": "a (2).txt", "x.tar.gz": "x (2).tar.gz", "x.tar": "x (2).tar", ".env": ".env (2)", ".eslintrc.json": ".eslintrc (2).json",
		"Makefile": "Makefile (2)", "v1.2 notes": "v1.2 notes (2)", "jquery.min.js": "jquery.min (2).js", "a\nb.c": "a\nb (2).c", "\xff": "\xff (2)",
	} {
		if got := numbered(name, 2); got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}
}
