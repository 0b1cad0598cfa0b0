package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// keycodes are those of a PC keyboard, by what a US one has on the key.
var keycodes = func() map[string]int {
	codes := map[string]int{"ctrl": 37, "shift": 50, "alt": 64, "altgr": 108, "caps": 66, "space": 65, "backspace": 22}
	for first, row := range map[int]string{10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'`", 52: "zxcvbnm,./"} {
		for i, key := range row {
			codes[string(key)] = first + i
		}
	}
	return codes
}()

// strike presses the keys at these places under a keyboard layout. A word such as ctrl+vz holds Ctrl for two keys.
func strike(s *harness.Session, layout, words string) {
	var codes []string
	for word := range strings.FieldsSeq(words) {
		parts := strings.Split(word, "+")
		held, keys := parts[:len(parts)-1], parts[len(parts)-1:]
		if keycodes[keys[0]] == 0 {
			keys = strings.Split(keys[0], "")
		}
		for i, names := range [][]string{held, keys, held} {
			for _, name := range names {
				codes = append(codes, []string{"v", "", "^"}[i]+strconv.Itoa(keycodes[name]))
			}
		}
	}
	s.Shell(fmt.Sprintf(`setxkbmap %s && sleep 0.3 && curl -sf %s -d "display=$DISPLAY&codes=%s"`, layout, harness.Page("keys"), strings.Join(codes, "+")))
}

func clipboard(text string) args { return args{"kind": "set_clipboard", "text": text} }

// typeInEveryLayout leaves the text that it returns in the agent's field. It has more letters than there are spare keys.
func typeInEveryLayout(t *testing.T, agent, typist *harness.Session) (text string) {
	t.Helper()
	for _, line := range [][3]string{
		{"de", "gr;-e/'pfel shift+' altgr+qe8 space", "größe-äpfelÄ@€[ "},
		{"ru,us", "gfhjkm shift+` qwertyuiop[]asdfghjkl;'zxcvbnm,. shift+qwerty gfhjkm", "парольЁйцукенгшщзхъфывапролджэячсмитьбюЙЦУКЕНпароль"},
		{"es", "ma;ana 'e shift+' u ' shift+a shift+[ space altgr+2 =", "mañanaéüÁ^@¡"},
		{"de", "alt+shift caps ;a;a;a;a caps ;a", "ÖAÖAÖAÖAöa"},
	} {
		strike(typist, line[0], line[1])
		text += line[2]
		awaitText(t, agent, text)
	}
	return text
}

func TestEveryCharacterArrives(t *testing.T) { everyCharacterArrives(t, chromium()) }

func everyCharacterArrives(t *testing.T, b browser) {
	agent := b.newAgent(t)
	agent.Open("typing.html")
	p := b.watch(t, agent, viewerPort)
	p.takeControl()
	text := typeInEveryLayout(t, agent, p.Session)
	// These are still being typed when the hand-back comes.
	strike(p.Session, "ru,us", "shift+asdfghjklzxcvbnm ctrl+alt+h")
	awaitResumed(t, agent)
	wantTyped(t, agent, text+"ФЫВАПРОЛДЯЧСМИТЬ")
}

func TestAKeyThatWasBoundInAnotherApplicationArrives(t *testing.T) {
	agent := newSession(t)
	agent.Open("typing.html")
	agent.Act(typing("a"))
	agent.MustCall("launch_app", args{"application": "mousepad"})
	agent.Act(typing("öä"), args{"kind": "focus", "application": "browser"})
	p := chromium().watch(t, agent, viewerPort)
	p.takeControl()
	strike(p.Session, "de", ";'")
	awaitText(t, agent, "aöä")
}

func TestKeysTypedWhileTakingControlArrive(t *testing.T) {
	agent := newSession(t)
	agent.Open("typing.html")
	p := chromium().watch(t, agent, viewerPort)
	equal(t, "the caption at the time", p.eval(`control.click(); document.execCommand('insertText', false, 'früh'); control.innerText`), "Take control")
	awaitText(t, agent, "früh")
}

func TestTheKeyboardFollowsControl(t *testing.T) {
	first, second := newSession(t), newSession(t)
	first.Open("typing.html")
	second.Open("typing.html")
	p := chromium().watch(t, first, viewerPort)
	at := p.find("control")
	p.do(args{"kind": "click", "x": at.X, "y": at.Y, "count": 2}, typing("a b"))
	awaitText(t, first, "a b")

	// A card that appears under the pointer takes neither the click nor the focus.
	p.eval(`new MutationObserver(() => (window.took ??= ` + answerBox + `.dispatchEvent(new MouseEvent('mousedown', {bubbles: true, cancelable: true}))))
		.observe(question, {childList: true})`)
	ask(second, "Log in")
	p.await("window.took === false && " + button("Done"))
	p.clickOn("document.querySelector('.question button:last-child')")
	p.do(typing("c"))
	awaitText(t, second, "c")
	awaitResumed(t, first)

	p.eval(`{ const clipboardData = new DataTransfer(); clipboardData.setData('text/plain', 'x'.repeat(250001));
		keys.dispatchEvent(new ClipboardEvent('paste', {clipboardData})); keys.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'})) }`)
	p.sees("That was not pasted")
	p.do(typing("d"))
	awaitText(t, second, "cd")
}

func composing(text string) args {
	return args{"text": text, "selectionStart": len([]rune(text)), "selectionEnd": len([]rune(text))}
}

func TestInputMethodsAndAPhonesKeyboard(t *testing.T) {
	const compose, commit = "Input.imeSetComposition", "Input.insertText"
	agent := newSession(t)
	agent.Open("typing.html")
	p := chromium().watch(t, agent, viewerPort)
	p.takeControl()
	devtools(p.Session, compose, composing("n"), compose, composing("にほん"))
	p.sees("にほん")
	devtools(p.Session, commit, args{"text": "日本"}, compose, composing("하"), commit, args{"text": "한"}, compose, composing("dropped"), compose, composing(""),
		commit, args{"text": "😀"}, compose, composing("글"))
	p.clickOn("frame") // in the middle of a word
	awaitText(t, agent, "日本한😀글")

	p.press("Hand back")
	awaitResumed(t, agent)
	agent.Act(key("ctrl+a"), typing("ab"))
	emulatePhone(p.Session, 390, 640)
	p.eval(`control.click()`)
	p.await(button("Keyboard"))
	p.eval(button("Keyboard") + `.click()`)
	// Such a keyboard names no key, deletes by editing, and replaces a word that it corrects.
	unnamed := args{"type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229}
	deleting := args{"type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229, "commands": []string{"deleteBackward"}}
	devtools(p.Session, "Input.dispatchKeyEvent", deleting, "Input.dispatchKeyEvent", unnamed, commit, args{"text": " teh"})
	awaitText(t, agent, "a teh")
	p.eval(`keys.setRangeText('thé ', keys.value.length - 3, keys.value.length, 'end'); keys.dispatchEvent(new InputEvent('input'))`)
	awaitText(t, agent, "a thé ")
}

func TestTheClipboard(t *testing.T) { theClipboard(t, chromium()) }

func theClipboard(t *testing.T, b browser) {
	const holds = `[ "$(xclip -o -selection clipboard)" = "%s" ]`
	agent := b.newAgent(t)
	agent.Open("typing.html")
	agent.Act(clipboard("the agent's"))
	p := b.watch(t, agent, viewerPort)
	p.takeControl()
	p.do(clipboard("пароль"), key("ctrl+alt+h"))
	awaitResumed(t, agent)
	agent.Shell(fmt.Sprintf(holds, "the agent's"))

	p.takeControl()
	strike(p.Session, "ru,us", "ctrl+v f")
	awaitText(t, agent, "парольа")
	strike(p.Session, "ru,us", "ctrl+va") // Ctrl is still down for the A
	strike(p.Session, "us", "x")
	awaitText(t, agent, "x")
	strike(p.Session, "us", "ctrl+acvv")
	awaitText(t, agent, "xx")
	p.Await(fmt.Sprintf(holds, "x"))
	p.do(clipboard("日本\n語"), key("ctrl+v"), typing("!"))
	awaitText(t, agent, "xx日本\n語!")

	p.clickOn(`document.querySelector('#clipboard summary')`)
	p.clickOn(`document.getElementById('clipboard-text')`)
	p.do(key("ctrl+a"), typing("hunter2"))
	p.press("Paste on the screen")
	awaitText(t, agent, "xx日本\n語!hunter2")
	p.clickOn(`document.getElementById('clipboard-text')`)
	p.do(key("ctrl+alt+h"))
	awaitResumed(t, agent)
	agent.Shell(fmt.Sprintf(holds, ""))
	p.await(`[...document.querySelectorAll('textarea')].every(box => !/[a-z]/.test(box.value))`)
}

func TestAMacsCommandAndOptionKeys(t *testing.T) {
	const option, command, send = 1, 4, "Input.dispatchKeyEvent"
	agent := newSession(t)
	agent.Open("typing.html")
	p := chromium().watch(t, agent, viewerPort)
	devtools(p.Session, "Emulation.setUserAgentOverride", args{"userAgent": "Mac", "platform": "MacIntel"})
	p.Act(key("f5"))
	p.await(`navigator.platform === 'MacIntel' && !control.disabled`)
	p.takeControl()
	p.do(typing("old"), clipboard("one two"))
	// A Mac reports no release of a key under Command, and pastes by a command of its menu.
	down := func(key, code string, modifiers int, commands ...string) args {
		return args{"type": "rawKeyDown", "key": key, "code": code, "modifiers": modifiers, "commands": append([]string{}, commands...)}
	}
	up := func(key, code string) args { return args{"type": "keyUp", "key": key, "code": code} }
	devtools(p.Session, send, down("Meta", "MetaLeft", command), send, down("ф", "KeyA", command), send, down("v", "KeyV", command, "paste"),
		send, up("Meta", "MetaLeft"), send, down("Alt", "AltLeft", option), send, down("ArrowLeft", "ArrowLeft", option), send, up("ArrowLeft", "ArrowLeft"),
		send, down("@", "KeyL", option), send, up("l", "KeyL"), send, up("Alt", "AltLeft"))
	awaitText(t, agent, "one @two")
}

// aNativeClient needs TigerVNC's viewer.
func aNativeClient(t *testing.T, b browser) {
	agent, typist := b.newAgent(t), b.newAgent(t)
	agent.Open("typing.html")
	typist.Observe()
	typist.Shell(fmt.Sprintf("VNC_PASSWORD=%.8s xtigervncviewer -FullScreen 127.0.0.1::%d >log 2>&1 &", viewerKey(agent.Viewer), viewerPort+slot(agent)))
	typist.Await(`grep -q 'Using pixel format' log`)
	typist.Act(click(640, 500), clipboard("hunter2"))
	text := typeInEveryLayout(t, agent, typist)
	for range 2 {
		strike(typist, "ru,us", "ctrl+v")
		text += "hunter2"
		awaitText(t, agent, text)
		awaitResumed(t, agent)
		agent.Shell(`! xclip -o -selection clipboard`)
	}
	equal(t, "the person's own clipboard", typist.Shell(`xclip -o -selection clipboard`), "hunter2")
}
