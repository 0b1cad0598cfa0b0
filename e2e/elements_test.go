package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// blind works with no images, and remembers all that it has been told.
type blind struct {
	*harness.Session
	t    *testing.T
	told *strings.Builder
}

func newBlind(t *testing.T) blind { return blind{newSession(t), t, &strings.Builder{}} }

func (b blind) hear(reply harness.Reply) harness.Reply {
	b.t.Helper()
	equal(b.t, "image bytes", len(reply.Image), 0)
	b.told.WriteString(reply.Text() + "\n")
	return reply
}

func (b blind) read(request args) harness.Reply {
	b.t.Helper()
	return b.hear(b.MustCall("computer_read", request))
}

func (b blind) do(batch ...args) harness.Reply {
	b.t.Helper()
	return b.hear(b.MustCall("computer_act", args{"actions": batch, "observe": false, "elements": true}))
}

func (b blind) open(uri string) harness.Reply {
	b.t.Helper()
	return b.do(args{"kind": "focus", "application": "browser", "uri": harness.Page(uri)})
}

// last returns the ref and place of the latest element that reads like `button "Save"`.
func (b blind) last(element string) (ref string, x, y int) {
	b.t.Helper()
	all := regexp.MustCompile(`(e\d+) `+regexp.QuoteMeta(element)+` \((-?\d+),(-?\d+)\)`).FindAllStringSubmatch(b.told.String(), -1)
	if all == nil {
		b.t.Fatalf("no %s in:\n%s", element, b.told)
	}
	match := all[len(all)-1]
	x, _ = strconv.Atoi(match[2])
	y, _ = strconv.Atoi(match[3])
	return match[1], x, y
}

func (b blind) on(kind, element string, more ...any) args {
	b.t.Helper()
	ref, _, _ := b.last(element)
	action := args{"kind": kind, "ref": ref}
	for i := 0; i < len(more); i += 2 {
		action[more[i].(string)] = more[i+1]
	}
	return action
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestAWebFormWithNoImages(t *testing.T) {
	b := newBlind(t)
	b.open("order.html").Contains(`Page "Order" `+harness.Page("order.html"), `heading "New order"`, `value="old"`, "Austria | Belgium | Norway")
	b.MustFail("computer_act", actions(b.on("select", `combobox "Country"`, "text", "Belgium")), "no option", "Norway")
	changes := b.do(
		b.on("type", `textbox "Name"`, "text", "Zoë", "clear", true), b.on("type", `textbox "Name"`, "text", " Ray\thunter2"),
		b.on("select", `combobox "Country"`, "text", "sweden"), b.on("type", `textbox "Day"`, "text", "2027-03-12"),
		b.on("select", `listbox "Extras"`, "text", "Ribbon"), b.on("click", `checkbox "Gift wrap"`), b.on("select", `combobox "Size"`, "text", "Large"),
	).Contains(`value="Zoë Ray"`, "password filled", `value="Sweden"`, " checked")
	lacks(t, changes.Text(), "Continue", "New order")
	b.read(args{"what": "text"})
	b.do(b.on("click", `button "Continue"`)).Contains(`heading "Payment"`, "- e")
	b.do(b.on("type", `textbox "Card"`, "text", "4242"), b.on("click", `button "Use card"`))

	b.Shell("echo hi > ~/attached.txt")
	b.do(b.on("click", `button "Attach"`), waitFor("Cancel")).Contains("file chooser", `button "Cancel"`)
	// The chooser opens where it was last used, perhaps by another test.
	b.do(b.on("click", `option "Home"`), args{"kind": "wait_for", "text": "attached.txt"})
	b.read(args{"find": "attached.txt"})
	b.do(b.on("click", `cell "attached.txt"`), b.on("click", `button "Select"`), args{"kind": "wait_for", "text": "Open File", "gone": true})
	b.read(args{"find": "place"}).Contains("offscreen")
	b.do(b.on("click", `clickable "Place order"`)).Contains("Really order?")
	b.do(b.on("click", `button "OK"`), args{"kind": "wait_for", "text": "ordered:"}).
		Contains(`+ text "Ordered: Zoë Ray, secret, Sweden, 2027-03-12, Ribbon, on, Large, 4242, attached.txt, 1, true"`)

	lacks(t, b.told.String(), "hunter2")
	timeline := "~/.computer-mcp/timeline/" + b.ID
	b.Await(`grep -rqF ' Ray\\t[7 characters]' ` + timeline)
	b.Shell("! grep -rq 'hunter[2]' " + timeline)
}

func TestTheNativeEditorWithNoImages(t *testing.T) {
	b := newBlind(t)
	b.read(nil).Contains("no window is open")
	b.do(args{"kind": "focus", "application": "editor"}).Contains("Mousepad")
	b.do(b.on("type", `textbox ""`, "text", "Dear 語,\nhello"), b.on("click", `menu "File"`)).Contains(`value="Dear 語,\nhello"`)
	b.MustFail("computer_act", actions(b.on("click", `menuitem "Save As..."`), args{"kind": "wait_for", "text": "Name:"}, b.on("click", `textbox ""`)), "ran 2 of 3", "covered")
	b.read(nil)
	path := b.Shell("pwd") + "/letter.txt"
	b.do(b.on("select", `combobox "Text Files"`, "text", "All Files")).Contains(`combobox "All Files"`)
	b.do(b.on("type", `textbox "Name"`, "text", path, "clear", true), b.on("click", `button "Save"`), args{"kind": "wait_for", "text": "letter.txt - Mousepad"})
	equal(t, "saved", b.Shell("cat letter.txt"), "Dear 語,\nhello")
	b.MustFail("computer_act", actions(b.on("click", `button "Save"`)), "is gone")
	b.read(args{"what": "text"}).Contains("Dear 語,\nhello")
	b.do(key("ctrl+a"), key("ctrl+c"))
	equal(t, "clipboard", b.read(args{"what": "clipboard"}).Text(), "Dear 語,\nhello")
	b.Await("grep -rq 'Dear 語' ~/.computer-mcp/timeline/" + b.ID)

	b.do(args{"kind": "focus", "application": "terminal"}, args{"kind": "wait_for", "text": "$"}, typing("read -sp Secret: x; echo got ${#x}\n"), args{"kind": "wait_for", "text": "\nSecret:"})
	b.do(typing("swordfish\n")).Contains("got 9")
	b.do(typing("read -sp Again: x; echo ok$?\n"), args{"kind": "wait_for", "text": "Again: x; echo ok$? Again:"})
	b.do(typing("Secret\n")) // which is on the screen already
	b.Await(`grep -rqF 'type [6 characters]' ~/.computer-mcp/timeline/` + b.ID)
	b.read(args{"what": "windows"}).Contains("letter.txt - Mousepad", "active")
	b.Await("grep -rq 'got 9' ~/.computer-mcp/timeline/" + b.ID)
	b.Shell("grep -rq 'read -s[p]' ~/.computer-mcp/timeline/" + b.ID + " && ! grep -rq 'swordfis[h]' ~/.computer-mcp/timeline/" + b.ID)
}

func TestFramesShadowRootsAndZoom(t *testing.T) {
	// A private browser's zoom reaches no other test.
	b := blind{privateSession(t, computer.NewServer(t, "SCREEN_SIZE=1920x1200")), t, &strings.Builder{}}
	b.open("nested.html")
	for _, prepare := range [][]args{{key("escape")}, {key("ctrl+plus"), key("ctrl+plus"), {"kind": "scroll", "direction": "down", "amount": 1}}} {
		b.do(prepare...)
		b.read(nil)
		for element, title := range map[string]string{
			`button "Shadow open"`: "open", `button "Shadow closed"`: "closed", `button "Same site"`: "same", `button "Use card"`: "framed",
			`link "a link that wraps"`: "wrapped", `clickable "No role"`: "plain",
		} {
			_, x, y := b.last(element)
			for _, action := range []args{click(x, y), b.on("click", element)} {
				evaluate(b.Session, "document.title = 'reset'")
				b.do(action).Contains(fmt.Sprintf("Page %q", title))
			}
		}
	}
}

func TestRefsAreCheckedBeforeUse(t *testing.T) {
	b := newBlind(t)
	lacks(t, b.open("nested.html").Text(), "Deep")
	once := b.on("click", `button "Once"`)
	b.read(args{"all": true})
	equal(t, "ref after another read", b.on("click", `button "Once"`)["ref"], once["ref"])
	b.do(b.on("click", `button "Deep"`)).Contains(`Page "deep"`)
	b.do(once).Contains(fmt.Sprintf(`- %s button "Once"`, once["ref"]))
	b.MustFail("computer_act", actions(once), "is gone", "computer_read")
	b.MustFail("computer_act", actions(key("a"), args{"kind": "click", "ref": "e9999"}), "unknown ref", "No action ran")
	b.MustFail("computer_act", actions(b.on("click", `button "Never"`)), "is disabled")
	evaluate(b.Session, "slides.style.left = '500px'")
	b.do(b.on("click", `button "Slides"`)).Contains(`Page "slid"`)

	b.do(args{"kind": "click", "x": 60, "y": 110, "button": "right"}).Contains(`menuitem "Reload`)
	b.MustFail("computer_act", actions(b.on("click", `button "Shadow open"`)), "is covered")
	b.do(key("escape"), b.on("click", `button "Cover"`))
	b.MustFail("computer_act", actions(b.on("click", `button "Shadow closed"`)), "is covered by", "Cookies?")
	b.MustFail("computer_act", actions(b.on("click", `button "Use card"`)), "is covered")
	b.read(nil).Contains(`Page "slid"`, "Shadow closed")
	b.MustFail("computer_act", actions(args{"kind": "wait_for", "text": "Cookies?", "gone": true, "ms": 200}, key("f5")), "ran 0 of 2", "timed out")

	old := b.on("click", `button "Shadow open"`)
	b.open("table.html").Contains(`tab "slid"`)
	b.do(b.on("click", `tab "slid"`), key("f5")).Contains(`Page "nested"`)
	b.MustFail("computer_act", actions(old), "is gone")
}

func TestAMessyPageCostsNoExtraCalls(t *testing.T) {
	b := newBlind(t)
	b.open("messy.html").Contains(`slider "Effort"`, "range=10..100", `hint="del icon-trash" in "Milk"`)
	b.MustFail("computer_act", actions(b.on("type", `textbox "Due"`, "text", "tomorrow")), "2006-01-02T15:04", "No action ran")
	b.do(b.on("type", `slider "Effort"`, "text", "75"), b.on("type", `textbox "Due"`, "text", "2027-03-04T17:05"), b.on("type", `textbox "Month"`, "text", "2028-07")).
		Contains(`value="75"`, `value="2027-03-04T17:05"`, `value="2028-07"`)
	lacks(t, b.do(b.on("type", `textbox "Due"`, "clear", true)).Contains(`textbox "Due"`).Text(), "2027")
	lacks(t, b.read(args{"what": "text"}).Text()+b.read(nil).Text(), "9371")
	milk, _, _ := b.last(`clickable "Milk"`)
	b.do(b.on("drag", `clickable "Bike"`, "to_ref", milk)).Contains("~ new order: ")

	evaluate(b.Session, "modal.hidden = false")
	lacks(t, b.do(args{"kind": "wait_for", "text": "Sure?"}).Contains(`button "Yes"`).Text(), "covered")
	b.read(args{"find": "effort"}).Contains("covered")
	b.do(key("ctrl+f"), typing("bike")).Contains(`textbox "Find"`, "1 of 1")
	b.do(key("escape"), key("ctrl+p"))
	harness.Eventually(t, "a note on the print dialog", func() bool { return strings.Contains(b.read(nil).Text(), "print dialog") })
}

func TestTextAndSearch(t *testing.T) {
	b := newBlind(t)
	b.open("table.html")
	b.read(nil).Contains(`button "Edit"`, `in "Customer 2 | Oslo | 37.50"`, "more are out of view")
	b.read(args{"what": "text"}).Contains("# Customers\n", "See the [guide]("+harness.Page("green.html")+") first.",
		"| Name | City | Balance | Action |\n| --- | --- | --- | --- |\n| Customer 1 | Lisbon | 0.50 | Edit |\n")
	lacks(t, b.read(args{"what": "text", "find": "customer 39"}).Contains("Graz").Text(), "Customer 38")
	b.read(args{"find": "customer 39"})
	b.do(b.on("click", `button "Edit"`)).Contains(`Page "edit 39"`)
}

func TestCodeBlocksLongControlsAndLongFilesAreNotMisread(t *testing.T) {
	b := newBlind(t)
	b.open("article.html")
	b.read(args{"what": "text"}).Contains("```\ncd /tmp\n  ls\n```", "```\none\ntwo more\n```")
	b.read(args{"find": "needle"}).Contains(`text "A late needle"`)

	b.Shell("seq 50000 >long.txt")
	b.do(args{"kind": "focus", "application": "editor", "uri": "long.txt"}, waitFor("20000"))
	b.read(args{"what": "text", "find": "49999"}).Contains("No line holds", "use read_file")
}

func TestAFormsValuesAreReadExactly(t *testing.T) {
	b := newBlind(t)
	b.open("article.html").Contains("multiple")
	b.do(b.on("type", `spinbutton "Price"`, "text", "1234567.89")).Contains(`value="1234567.89"`)
	b.do(b.on("select", `listbox "Colours"`, "text", "red"), b.on("select", `listbox "Colours"`, "text", "blue", "modifiers", []string{"ctrl"}))
	b.read(args{"what": "text"}).Contains("Price 1234567.89 Pet Bee Colours red, blue Backup:")
	b.read(args{"find": "backup"}).Contains(`text "Backup:"`)
	lacks(t, b.read(args{"find": "colours"}).Contains(`listbox "Colours"`).Text(), `text "`)

	b.open("table.html")
	b.do(args{"kind": "focus", "application": "artic"}, b.on("type", `spinbutton "Price"`, "text", "19.99", "clear", true)).Contains(`Page "Article"`, `value="19.99"`)
}

func TestTextBehindADialogIsNotGone(t *testing.T) {
	b := newBlind(t)
	b.open("article.html")
	gone := args{"kind": "wait_for", "text": "Saving", "gone": true, "ms": 500}
	b.MustFail("computer_act", actions(b.on("click", `button "Go"`), waitFor("Overwrite?"), gone, key("enter")), "ran 2 of 4", "may still be there", "dialog")
	gone["ms"] = 45_000
	b.do(key("enter"), gone)
}

func TestSelectGoesByTheDropDownsPresentState(t *testing.T) {
	b := newBlind(t)
	b.open("order.html")
	b.do(b.on("click", `combobox "Size"`), b.on("select", `combobox "Size"`, "text", "Large")).Contains(`value="Large"`)
	b.do(b.on("click", `combobox "Size"`)).Contains("expanded")
	b.do(b.on("click", `combobox "Size"`), b.on("select", `combobox "Size"`, "text", "Small")).Contains(`value="Small"`)
}

func TestHugeAndHungThingsGiveBoundedReplies(t *testing.T) {
	slow(t)
	b := newBlind(t)
	b.Open("table.html?5500") // about 55,000 nodes
	b.do(waitFor("Customer 5432"))
	for _, request := range []args{{}, {"all": true}, {"what": "text"}, {"what": "text", "offset": 2000}} {
		if text := b.read(request).Contains(" more ").Text(); len(text) > 30_000 {
			t.Errorf("%v gives %d bytes", request, len(text))
		}
	}
	b.read(args{"find": "Customer 5432"})
	b.do(b.on("click", `button "Edit"`)).Contains(`Page "edit 5432"`)
	b.do(key("ctrl+w"))

	b.open("hazards.html")
	b.do(b.on("click", `button "Hang"`)).Contains("does not respond")
	b.MustFail("computer_read", nil, "does not respond", "ctrl+w")
	b.Shell(`pkill -9 -f -- "--type=rendere[r].*/screen-${DISPLAY#:} "`)

	b.do(args{"kind": "focus", "application": "editor"})
	b.Shell(`for p in $(pgrep -x mousepad); do grep -qsa "DISPLAY=$DISPLAY.X" /proc/$p/environ && kill -STOP $p; done; true`)
	b.MustFail("computer_read", nil, "does not respond")
	b.Shell("NO_AT_BRIDGE=1 lxterminal --no-remote -t Mute &")
	b.do(args{"kind": "wait_for", "text": "Mute"})
	b.read(nil).Contains("does not offer", "computer_observe")
}

func TestACardsDetailsStayOutOfTheTimeline(t *testing.T) {
	b := newBlind(t)
	b.open("checkout.html").Contains(`value="908172"`)
	b.do(b.on("type", `textbox "Card"`, "text", "4929123456789012\t7391")).Contains(`value="4929 1234 5678 9012"`, `value="7391"`)
	b.read(nil)
	b.read(args{"what": "text"}).Contains("4929 1234 5678 9012", "7391")
	b.read(args{"find": "4929 1234 5678 9012"}).Contains(`textbox "Card"`)
	b.do(b.on("click", `button "Pay"`)).Contains("Paid with 4929-1234-5678-9012")

	timeline := "~/.computer-mcp/timeline/" + b.ID
	b.Await("grep -rq 'Paid wit[h]' " + timeline)
	recorded := computer.Exec(t, "head -qn1 "+timeline+"/*.call | jq -r '.summary, .arguments, .result'")
	lacks(t, recorded, "4929", "5678", "7391", "908172")
	wantText(t, recorded, `value="teapot"`, `value="[19 characters]"`)
}

func TestNoRefOutlastsItsScreen(t *testing.T) {
	b := newBlind(t)
	editor := args{"kind": "focus", "application": "editor"}
	b.do(editor)
	old := b.on("click", `menu "File"`)
	b.Shell(`kill -9 $(pgrep -f "^Xtigervnc $DISPLAY ")`)
	b.Await(`! pgrep -f "^Xtigervnc $DISPLAY "`)
	b.do(editor).Contains("reopened")
	b.MustFail("computer_act", actions(old), "is gone")
	if again := b.on("click", `menu "File"`); again["ref"] == old["ref"] {
		t.Errorf("%s was given out again", old["ref"])
	}
}
