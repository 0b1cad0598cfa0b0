package e2e

import (
	"fmt"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

func at(kind, target string, more ...any) args {
	action := args{"kind": kind, "target": target}
	for i := 0; i < len(more); i += 2 {
		action[more[i].(string)] = more[i+1]
	}
	return action
}

func (b blind) visit(page string) harness.Reply {
	b.t.Helper()
	return b.hear(b.MustCall("open_path", args{"path": harness.Page(page), "observe": false, "elements": true}))
}

func TestOneBatchGoesThroughAMenuAndADialog(t *testing.T) {
	t.Parallel()
	b := newBlind(t)
	b.visit("listing.html#menus")
	b.MustFail("computer_act", args{"elements": true, "actions": []args{at("click", "tools"), at("click", "Delete"), key("f5")}},
		"ran 1 of 3", "no element matches Delete", `button "Delete account"`, `menuitem "Rename…"`)
	opened := b.do(at("click", "Rename")).Contains(`textbox "New name"`, `+ text "Mind the rest"`, `button "Save"`, "offscreen", "(6 more are behind")
	lacks(t, opened.Text()+b.read(nil).Text(), "Delete account")
	closed := b.do(at("type", "new name", "text", "Plan"), at("select", "Kind", "text", "Folder"), at("click", "Save")).Contains(`Page "PlanFolder"`)
	lacks(t, closed.Text(), "+ e")

	b.do(at("click", "Tools"), at("click", "Rename"), at("type", `textbox "New*"`, "text", "s"), at("click", `button "Save"`)).Contains(`Page "PlansFolder"`)
	b.do(at("click", "Size")).Contains(`clickable "Size 1"`, `clickable "Size 16"`)
	b.do(at("click", "Size 12")).Contains(`Page "size 12"`)
}

func TestARowIsARowWhateverItsTags(t *testing.T) {
	t.Parallel()
	b := newBlind(t)
	listed := b.visit("listing.html#rows").Contains(`in "Bergen | north"`, `clickable "plan.ods"`, `clickable "Bo | 9"`, `button "Archive"`, `+ text "Sum: 42 things"`)
	lacks(t, listed.Text(), `clickable "Only"`, "Faded")
	b.read(args{"what": "text"}).Contains("Oslo 20 | north | [pick]")
	b.read(args{"find": "sum: 42"}).Contains(`text "Sum: 42"`)
	lacks(t, b.read(args{"find": "bergen north"}).Contains(`link "pick"`).Text(), "Oslo")

	b.MustFail("computer_act", actions(at("click", `pick in "Oslo"`)), "2 elements match", `in "Oslo 2 | north"`, `in "Oslo 20 | north"`)
	redrawn := b.do(at("click", `link "pick" in "Oslo 2"`), b.clickIn("Bergen")).Contains(`Page "Oslo 2,Bergen"`)
	lacks(t, redrawn.Text(), "+ e", "- e")
	b.do(at("click", "note.odt", "double", true)).Contains(`Page "opened note.odt"`)
	b.do(at("click", "Bo")).Contains(`Page "row Bo"`)

	listed.Contains(`text "Gas | | 70"`, `text "second line"`)
	b.do(at("click", "Inbox"), at("click", `checkbox "Mail"`)).Contains(`Page "Inbox"`)
	b.want("mail.checked", "true")
	b.do(at("select", "Sort", "text", "Oldest")).Contains(`Page "oldest"`)
	b.MustFail("computer_act", actions(at("click", `Edit in "Pear"`)), "no element matches")
}

func TestThirtyRecordsGoIntoAFormThatReloadsInSixCalls(t *testing.T) {
	slow(t)
	t.Parallel()
	b := newBlind(t)
	b.visit("listing.html").Contains(`button "Store"`)
	home := b.on("click", `link "Home"`)
	var want strings.Builder
	for call := range 4 {
		var batch []args
		for n := 8 * call; n < min(30, 8*call+8); n++ {
			town, code := fmt.Sprint("T", n), fmt.Sprint(n)
			batch = append(batch, at("type", "Town", "text", town), at("type", "Code", "text", code), at("click", "Store"))
			want.WriteString(town + "=" + code + ";")
		}
		lacks(t, b.do(batch...).Contains("2 links are as before").Text(), "Home")
	}
	b.want("sessionStorage.all", want.String())
	b.do(home).Contains("green.html")
}
