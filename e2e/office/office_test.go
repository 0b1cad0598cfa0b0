//go:build office

// Package office works LibreOffice Calc by text alone. It installs that first, so it runs only with `make office`.
package office

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

type args = harness.Args

var server *harness.Server

func TestMain(m *testing.M) {
	os.Exit(harness.Main(func(t harness.T) int {
		server = harness.Build(t).NewComputer(t).NewServer(t)
		server.NewSession(t).Shell("command -v localc || { sudo apt-get -qq update && " +
			"sudo apt-get -qq -o Acquire::Retries=5 install -y --no-install-recommends libreoffice-calc libreoffice-gtk3; }")
		return m.Run()
	}))
}

const noTips = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop></item></oor:items>`

type calc struct {
	*harness.Session
	t *testing.T
}

// openCSV starts Calc with a profile of its own on a table of 60 people, and stops at the Text Import dialog.
func openCSV(t *testing.T) calc {
	c := calc{server.NewSession(t), t}
	c.MustCall("set_cwd", args{"path": c.Shell("mktemp -d ~/test.XXXXXX")})
	table := "Name,City,Amount\n"
	for i := range 60 {
		table += fmt.Sprintf("Person %d,%s,%d\n", i, []string{"Oslo", "Bergen"}[i%2], i)
	}
	c.MustCall("write_file", args{"path": "people.csv", "content": table})
	c.MustCall("write_file", args{"path": "profile/user/registrymodifications.xcu", "content": noTips})
	c.Observe()
	c.Shell("soffice -env:UserInstallation=file://$PWD/profile --nologo --norestore people.csv >log 2>&1 &")
	c.do(waitFor("Separated by"))
	return c
}

func openSheet(t *testing.T) calc {
	c := openCSV(t)
	c.do(c.on("click", "button", "OK"), waitFor("LibreOffice Calc"), waitFor("Person 3"))
	return c
}

func waitFor(text string) args { return args{"kind": "wait_for", "text": text, "ms": 30_000} }

func key(name string) args { return args{"kind": "key", "key": name} }

func blindly(batch ...args) args { return args{"actions": batch, "observe": false, "elements": true} }

func (c calc) do(batch ...args) harness.Reply {
	c.t.Helper()
	return c.MustCall("computer_act", blindly(batch...))
}

func (c calc) read(request args) harness.Reply {
	c.t.Helper()
	return c.MustCall("computer_read", request)
}

// on finds an element, and returns an action on it.
func (c calc) on(kind, role, name string, text ...string) args {
	c.t.Helper()
	found := c.read(args{"find": name}).Text()
	match := regexp.MustCompile(`(e\d+) ` + regexp.QuoteMeta(fmt.Sprintf("%s %q", role, name))).FindStringSubmatch(found)
	if match == nil {
		c.t.Fatalf("no %s %q in:\n%s", role, name, found)
	}
	action := args{"kind": kind, "ref": match[1]}
	if len(text) > 0 {
		action["text"] = text[0]
	}
	return action
}

// matches checks a reply against patterns. One that starts with "!" must not match.
func (c calc) matches(reply harness.Reply, patterns ...string) {
	c.t.Helper()
	for _, pattern := range patterns {
		pattern, not := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(pattern).MatchString(reply.Text()) == not {
			c.t.Errorf("%s (not: %v) in:\n%s", pattern, not, reply.Text())
		}
	}
}

const noRemark = `!actions\[`

func TestCells(t *testing.T) {
	c := openSheet(t)
	c.matches(c.read(nil), `cell "A1" \S+ value="Name" focused`, `cell "C3" \S+ value="1"`, `!cell "D1"`, `!"Bold"`, `!button ""`, "more cells")
	c.read(args{"find": "Bold"}).Contains(`button "Bold"`)

	short := c.on("type", "cell", "B3", "Os") // which Calc offers to complete
	c.matches(c.do(short), `~ `+short["ref"].(string)+` cell "B3" \S+ value="Os" focused`, noRemark, `!cell "B4"`, `!button`)
	c.matches(c.do(c.on("type", "cell", "E2", "a\t1.50\t=F2*2\n2027-03-12\t50%")), `cell "G2" \S+ value="3" hint="=F2\*2"`, noRemark)
	c.matches(c.do(c.on("type", "cell", "E5", "007\t=1/0")), `"E5"\) holds "7"`, `"F5"\) holds "\(an error`)
	empty := c.on("type", "cell", "B4")
	empty["clear"] = true
	c.matches(c.do(empty, c.on("type", "cell", "D120", "far"), c.on("click", "cell", "A2")), `cell "A2" \S+ value="Person 0" focused`, noRemark)
	c.read(args{"what": "text"}).Contains("|  | A | B | C | D | E | F | G |", "| 3 | Person 1 | Os | 1 |  | 2027-03-12 | 50", "| 4 | Person 2 |  | 2 |", "| 120 |  |  |  | far |")
	c.matches(c.read(args{"find": "Person 57"}), `cell "B59" \S+ value="Bergen" offscreen`, `!"A58"`)

	c.MustFail("computer_act", blindly(args{"kind": "type", "text": "=1+"}, c.on("click", "cell", "C9")), "being edited")
	c.do(key("escape"), c.on("click", "cell", "B2"), c.on("click", "button", "Freeze Panes"))
	c.matches(c.do(c.on("click", "cell", "C58"), c.on("type", "cell", "D1", "Note")), `cell "D1" \S+ value="Note"`, noRemark)
	c.matches(c.read(nil), `cell "A1"`, `cell "A58"`, `!cell "A2"`)

	first := c.on("click", "cell", "A1")
	c.do(c.on("click", "menu", "Sheet"))
	c.do(c.on("click", "menuitem", "Insert Sheet at End..."), waitFor("Append Sheet"))
	c.do(c.on("click", "button", "OK"), waitFor("Sheet2"))
	c.matches(c.read(nil), `cell "A1" \S+ focused`, `!Person`, `!more cells`)
	c.MustFail("computer_act", blindly(first), "click its tab")
}

func TestDialogsAndMenus(t *testing.T) {
	c := openCSV(t)
	c.matches(c.read(nil), `(?s)combobox "Character set".*combobox "Locale".*spinbutton "From row"`, `combobox "String delimiter" \S+ value="\\""`, `!""( |$)\(`)
	c.read(args{"what": "text"}).Contains("| 2 | Person 0 | Oslo | 0 |")
	c.matches(c.do(c.on("select", "combobox", "Character set", "Unicode (UTF-8)"), c.on("select", "combobox", "String delimiter", "'")),
		`"Character set" \S+ value="Unicode \(UTF-8\)"`, `value="'"`, noRemark)
	c.do(c.on("click", "button", "OK"), waitFor("LibreOffice Calc"), waitFor("Person 3"))

	c.do(c.on("click", "cell", "A3"), c.on("click", "menu", "Format")).Contains(`menu "Rows"`)
	c.do(c.on("click", "menu", "Rows")).Contains(`menuitem "Optimal Height..."`)
	c.matches(c.do(c.on("click", "menuitem", "Hide")), `!\+ e\d+ cell "A3"`)
	c.MustFail("computer_act", blindly(c.on("click", "cell", "B3")), "hidden")

	c.do(key("alt+F12"), waitFor("User Data")).Contains(`textbox "Organization"`, `textbox "Street"`)
	open := c.on("click", "cell", "Languages and Locales")
	open["double"] = true
	c.do(open, key("down"), waitFor("Locale setting"))
	c.matches(c.do(c.on("select", "combobox", "Locale setting", "German (Germany)")),
		`"Locale setting" \S+ value="German \(Germany\)"`, `Same as locale setting \( , \)`, noRemark)
}
