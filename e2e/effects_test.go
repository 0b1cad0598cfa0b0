package e2e

import (
	"fmt"
	"image/color"
	"regexp"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// scene shows one of effects.html's in a new tab, and lists all of it.
func (b blind) scene(name string) {
	b.t.Helper()
	b.open("effects.html?" + name)
	b.read(args{"all": true})
}

// quick runs a batch that asks to see nothing.
func (b blind) quick(batch ...args) harness.Reply {
	b.t.Helper()
	return b.MustCall("computer_act", args{"actions": batch, "observe": false})
}

// plain runs a batch whose reply must say no more than that it ran.
func (b blind) plain(batch ...args) {
	b.t.Helper()
	equal(b.t, "reply", b.quick(batch...).Text(), fmt.Sprintf("Ran %d actions.", len(batch)))
}

func (b blind) want(script, value string) {
	b.t.Helper()
	equal(b.t, script, evaluate(b.Session, script), value)
}

func (b blind) clickAt(element string) args {
	b.t.Helper()
	_, x, y := b.last(element)
	return click(x, y)
}

// clickIn clicks the latest element whose row begins with the text.
func (b blind) clickIn(row string) args {
	b.t.Helper()
	all := regexp.MustCompile(`(?m)(e\d+) .* in "`+row).FindAllStringSubmatch(b.told.String(), -1)
	if all == nil {
		b.t.Fatalf("no row %s in:\n%s", row, b.told)
	}
	return args{"kind": "click", "ref": all[len(all)-1][1]}
}

func TestNoActionOvertakesTheOneBefore(t *testing.T) {
	b := newBlind(t)
	b.scene("records")
	var batch []args
	for _, record := range []string{"Ayr\t1", "Bath\t2", "Cork\t3"} {
		batch = append(batch, b.clickAt(`textbox "Town"`), typing(record), b.clickAt(`button "Store"`))
	}
	b.plain(batch...)
	b.want("document.title", "stored Ayr=1;Bath=2;Cork=3;")

	b.scene("waits")
	veil, behind := click(600, 600), b.clickAt(`button "Behind"`)
	b.plain(b.clickAt(`button "Fade"`), veil, behind, b.clickAt(`button "Script"`), veil, behind, b.clickAt(`button "Glide"`), click(600, 400))
	b.want("document.title", "behind behind last")
	b.plain(b.on("click", `button "Save"`), waitFor("Busy"), args{"kind": "wait_for", "text": "Busy", "gone": true, "ms": 0})
	b.MustFail("computer_act", actions(b.on("click", `link "Slow page"`), typing("lost")), "ran 1 of 2", "then=green.html is still loading")
}

func TestTypingIsReadBack(t *testing.T) {
	b := newBlind(t)
	b.scene("fields")
	in := func(name, text string) args { return b.on("type", `textbox "`+name+`"`, "text", text) }
	b.plain(in("Plain", " is"), in("Pin 1", "4711"), in("Box 1", "xyz"), in("Rich", " Sir"), in("Source", "f(a,\n b)\n"), in("Phone", "123 456"),
		b.on("type", `slider "Level"`, "text", "0.737"), in("Week", "2027-W09"), b.clickAt(`textbox "Day"`), typing("2027-03-12"))
	b.want(`all(".pin, .box, [value=my_name], #source, #level, #week, #day").map(field => field.value).join("|")`,
		"my_name is|4|7|1|1|x|y|z|f(a,\n b)\n|0.737|2027-W09|2027-03-12")

	reply := b.quick(in("Short", "abcdef"), in("Loud", "abc"), in("Secret", "hunter22"), in("Fickle", "abc"), in("Framed", "abc"),
		b.on("type", `slider "Coarse"`, "text", "73"), b.on("click", `button "Nothing"`), typing("abc"))
	for i, line := range map[int]string{
		0: `"Short") holds "abcd".`, 1: `holds "ABC".`, 2: "holds 5 characters, not 8.", 3: `holds "".`, 4: `holds "ab".`, 5: `holds "70".`, 7: "No field had the keyboard",
	} {
		if !regexp.MustCompile(fmt.Sprintf(`(?m)^actions\[%d\]: .*%s`, i, regexp.QuoteMeta(line))).MatchString(reply.Text()) {
			t.Errorf("no %s for action %d in:\n%s", line, i, reply.Text())
		}
	}
	lacks(t, reply.Text(), "hunte", "actions[6]")
	b.MustFail("computer_act", actions(in("Plain", "!"), in("Shy", "astray")), "did not take the keyboard")
	b.want(`all("[value=my_name]")[0].value`, "my_name is!")
}

func TestInputThatGoesAstrayIsTold(t *testing.T) {
	b := newBlind(t)
	b.scene("astray")
	in := func(name, text string) args { return b.on("type", `textbox "`+name+`"`, "text", text) }
	b.MustFail("computer_act", actions(in("Second", "astray")), "did not take the keyboard")
	b.quick(in("Wiped", "abc")).Contains(`holds "".`)
	b.plain(in("Redrawn", "abc"), b.on("click", `button "Rest"`), args{"kind": "type", "text": "new", "clear": true}, b.on("click", `button "Photo"`),
		b.on("select", `listbox "Size"`, "text", "Small"), b.on("select", `listbox "Size"`, "text", "Large"))
	b.want("[first.value, keen.firstChild.value, search.value, document.title, size.value].join()", ",abc,new,Photo,Large")

	b.scene("fields")
	b.MustFail("computer_act", actions(in("Short", "abcdef"), args{"kind": "wait_for", "text": "Saved", "ms": 0}), "did not appear", `holds "abcd".`)
}

func TestARefMeansWhatTheAgentWasTold(t *testing.T) {
	b := newBlind(t)
	b.scene("reused")
	b.plain(b.clickIn("figs"), b.clickIn("oats"))
	b.want("document.title", "limes,rice")
	b.MustFail("computer_act", actions(b.clickIn("figs")), "is gone", `in "limes Drop"`)
	play := b.on("click", `button "Play"`)
	b.plain(play, play, play)
	b.MustFail("computer_act", actions(b.on("click", `button "Swap"`), b.on("click", `button "Archive"`)), "ran 1 of 2", `button "Erase for good"`)
	b.want("document.title", "Pause")

	b.scene("turned")
	b.plain(b.on("click", `button "Turn"`))
	for _, element := range []string{`button "Delete"`, `button "Archive"`, `textbox "Email"`, `link "Order 1001"`, `link "Cat"`} {
		b.MustFail("computer_act", actions(b.on("click", element)), "is gone")
	}

	b.scene("restless")
	harness.Eventually(t, "the page to get going", func() bool { return evaluate(b.Session, "window.ticks > 12") == "true" })
	evaluate(b.Session, "window.keepOrder = true") // a row that moves in the instant of a click cannot be told from outside
	again := regexp.MustCompile(`(e\d+) button "Retry`).FindStringSubmatch(b.read(args{"find": "Retry"}).Text())
	b.plain(b.clickIn("Tin"), b.clickIn("Iron"), args{"kind": "click", "ref": again[1]}, b.clickIn("Zinc"), b.clickIn("Tin"))
	b.want("document.title", "Tin Iron again Zinc Tin")
	lead := b.clickIn("Lead")["ref"].(string)
	b.read(args{"find": "Lead"}).Contains(lead + ` link "buy"`)
}

func TestAClickLandsOnItsElementAndIsChecked(t *testing.T) {
	b := newBlind(t)
	b.scene("points")
	tray, _, _ := b.last(`button "Tray"`)
	wall, _, _ := b.last(`button "Wall"`)
	b.plain(b.on("click", `checkbox "I have read the very long rules of the house and keep to them"`), b.on("click", `button "Ring"`),
		b.on("click", `treeitem "Trunk"`), b.on("click", `button "Under"`), b.on("drag", `button "Card"`, "to_ref", tray))
	b.want("document.title + location.hash", "agreed ring Trunk under dropped")
	b.quick(b.on("click", `checkbox "☐ Stuck"`), b.on("select", `combobox "Fixed"`, "text", "Two"), b.on("drag", `button "Card"`, "to_ref", wall)).
		Contains("actions[0]: e", "and is unchecked.\nactions[1]: e", `holds "One".`+"\nactions[2]: Nothing took the drop")

	b.scene("stack")
	behind := b.on("click", `button "Row 2"`)
	b.scene("stack")
	b.plain(behind)
	b.read(args{"what": "windows"}).Contains(`tab "pressed 2" ` + harness.Page("effects.html?stack") + " active")

	b.scene("stack=phone")
	emulatePhone(b.Session, 390, 844)
	b.read(nil)
	b.do(b.clickAt(`button "Row 4"`)).Contains(`Page "pressed 4"`)
	b.do(b.on("click", `button "Row 3"`)).Contains(`Page "pressed 3"`)
}

func TestEventsAreToldOnceByTheActionThatCausedThem(t *testing.T) {
	b := newBlind(t)
	b.scene("events")
	press := func(element string) args { return b.on("click", element) }
	b.plain(press(`link "Nowhere"`), press(`button "Quiet"`))
	equal(t, "reply", b.quick(press(`button "Brief"`), press(`button "Pop"`), press(`button "Send"`), press(`button "Route"`), press(`button "Modal"`),
		key("escape"), press(`button "Ask"`), key("enter"), press(`link "Aside"`), key("ctrl+w")).Text(), `Ran 10 actions.
actions[0]: The page said "Disk is full".
actions[1]: The page said "Copied the link".
actions[2]: The field "Mail" is invalid: "Please fill out this field.".
actions[3]: The address is now `+harness.Page("effects.html?events=2")+`
actions[4]: The dialog "Rename" opened.
actions[6]: A JavaScript confirm dialog opened: "Sure?".
actions[8]: It opened a new tab or pop-up window, at `+harness.Page("green.html")+`; key ctrl+w closes it.
actions[9]: The tab "done" closed.`)
	b.quick(press(`link "Report"`), key("escape")).Contains("actions[0]: Downloaded /home/computer/Downloads/report", "(8 bytes)")
	for link, line := range map[string]string{
		"Onward": "The address is now " + harness.Page("green.html"), "Missing": "answered with HTTP error 404.", "Refused": "failed to load (net::ERR_",
	} {
		b.scene("events")
		b.quick(press(`link "`+link+`"`)).Contains("actions[0]: ", line)
	}
	b.MustCall("open_path", args{"path": "http://127.0.0.1:9/"}).Contains("failed to load (ERR_")
	lacks(t, b.Open("green.html?a b").Text(), "address")
	b.Open("missing").Contains("HTTP error 404")
	b.Open("redirect?to=green.html").Contains("The address is now " + harness.Page("green.html"))
	b.scene("events")
	reply := b.Act(press(`button "Guard"`), key("f5")).Contains("actions[1]: ", "drops that input")
	equal(t, "times told", strings.Count(reply.Text(), "beforeunload"), 1)
	b.quick(key("enter"))
}

func TestOnlyWhatAPersonCouldSeeIsRead(t *testing.T) {
	b := newBlind(t)
	lacks(t, b.open("effects.html?unseen").Contains(`button "Close ×"`).Text(), `text "unseen`)
	text := b.read(args{"what": "text"}).Contains("on black", "on a picture", "in colours", "shown above", "in a pane", "far down").Text()
	lacks(t, strings.SplitN(text, "\n", 2)[1], "unseen", "Changes kept")
	b.read(args{"find": "unseen 1"}).Contains("Nothing matches")
	kept := args{"kind": "wait_for", "text": "Changes kept", "ms": 0}
	b.MustFail("computer_act", actions(kept), "did not appear")
	b.plain(args{"kind": "wait_for", "text": "Changes kept", "gone": true, "ms": 0})
	evaluate(b.Session, "late.style.opacity = 1")
	b.plain(kept)
}

func TestThePictureWaitsForAPDFAndForTheEndOfAScroll(t *testing.T) {
	b := newBlind(t)
	const green = "0 .8 0 rg 0 0 600 600 re f"
	b.MustCall("write_file", args{"path": "green.pdf", "content": fmt.Sprintf(`%%PDF-1.1
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 600]/Contents 4 0 R>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
`, len(green), green)})
	b.scene("waits")
	b.Act(args{"kind": "scroll", "direction": "down", "amount": 20})
	at := evaluate(b.Session, "scrollY")
	b.want("new Promise(done => setTimeout(() => done(scrollY), 400))", at)
	equal(t, "the page's colour", colourAt(b.MustCall("open_path", args{"path": "green.pdf"}).Picture(), 780, 450), color.RGBA{0, 204, 0, 255})
	lacks(t, b.Act(key("shift")).Text(), "still changing")
}

func TestUnreadFramesAreNotTakenForEmptyOnes(t *testing.T) {
	b := newBlind(t)
	b.open("effects.html?frames=110")
	harness.Eventually(t, "the frames to load", func() bool { return evaluate(b.Session, "document.readyState") == "complete" })
	var first string
	harness.Eventually(t, "all but the last frames to answer", func() bool {
		first = b.Call("computer_read", args{"what": "text"}).Text()
		return strings.Contains(first, "\n10 frames could not be read")
	})
	equal(t, "a second reading", b.read(args{"what": "text"}).Text(), first)
	b.MustFail("computer_act", actions(args{"kind": "wait_for", "text": "Leaf109.", "gone": true, "ms": 0}), "may still be there", "frames")
}

func TestABrowserThatDoesNotAnswerIsNotAnEmptyOne(t *testing.T) {
	b := newBlind(t)
	b.scene("stack")
	const browser = `$(pgrep -of -- "chromium --user-data-di[r].*/screen-${DISPLAY#:} ")`
	b.Shell("kill -STOP " + browser)
	defer b.Shell("kill -CONT " + browser)
	b.MustFail("computer_read", nil, "the page is busy")
	b.MustFail("computer_act", actions(args{"kind": "wait_for", "text": "Row 1", "gone": true, "ms": 0}), "may still be there", "the page is busy")
}

func TestNativeActionsAreCheckedToo(t *testing.T) {
	b := newBlind(t)
	b.do(args{"kind": "focus", "application": "terminal"}, waitFor("$"))
	b.plain(typing("sleep 1; touch late; echo DONE\n"), waitFor("DONE"))
	b.Shell("test -e late")

	b.do(args{"kind": "focus", "application": "editor"})
	b.plain(b.on("type", `textbox ""`, "text", "one\n\ttwo"))
	b.quick(key("alt+s"), key("g"), waitFor("Line number")).Contains(`actions[1]: The window "Go To" opened.`)
	b.quick(args{"kind": "type", "text": "x2", "clear": true}, key("escape")).Contains(`actions[0]: The field holds "2".`, `actions[1]: The window "Go To" closed.`)

	b.Shell("NO_AT_BRIDGE=1 mousepad --disable-server /etc/hostname &")
	b.quick(waitFor("hostname"), typing("x")).Contains("actions[1]: Its effect was not checked")
	b.MustFail("computer_act", actions(args{"kind": "wait_for", "text": "anything", "gone": true, "ms": 0}), "may still be there", "does not offer")
}
