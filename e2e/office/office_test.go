//go:build office

// Package office works LibreOffice Calc by text alone. It installs that first, so it runs only with `make office`.
package office

import (
	_ "embed"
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

//go:embed testdata/awkward.fods
var awkward string

// open starts Calc on a file, with a profile of its own.
func open(t *testing.T, name, content, awaited string) calc {
	c := calc{server.NewSession(t), t}
	c.MustCall("set_cwd", args{"path": c.Shell("mktemp -d ~/test.XXXXXX")})
	c.MustCall("write_file", args{"path": name, "content": content})
	c.MustCall("write_file", args{"path": "profile/user/registrymodifications.xcu", "content": noTips})
	c.Observe()
	c.Shell("soffice -env:UserInstallation=file://$PWD/profile --nologo --norestore " + name + " >log 2>&1 &")
	c.do(waitFor(awaited))
	return c
}

// openCSV stops at the Text Import dialog for a table of 60 people.
func openCSV(t *testing.T) calc {
	table := "Name,City,Amount\n"
	for i := range 60 {
		table += fmt.Sprintf("Person %d,%s,%d\n", i, []string{"Oslo", "Bergen"}[i%2], i)
	}
	return open(t, "people.csv", table, "Separated by")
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

// on returns an action on the element with a role and a name.
func on(kind, role, name string, text ...string) args {
	action := args{"kind": kind, "target": fmt.Sprintf("%s %q", role, name)}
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
	c := openCSV(t)
	c.do(on("click", "button", "OK"), waitFor("LibreOffice Calc"), waitFor("Person 3"))
	c.matches(c.read(nil), `cell "A1" \S+ value="Name" focused`, `cell "C3" \S+ value="1"`, `!cell "D1"`, `!"Bold"`, `!button ""`, "more cells")
	c.read(args{"find": "Bold"}).Contains(`button "Bold"`)

	// Calc offers to complete it.
	c.matches(c.do(on("type", "cell", "B3", "Os")), `~ e\d+ cell "B3" \S+ value="Os" focused`, noRemark, `!cell "B4"`, `!button`)
	c.matches(c.do(on("type", "cell", "E2", "a\t1.50\t=F2*2\n2027-03-12\t50%")), `cell "G2" \S+ value="3" hint="=F2\*2"`, noRemark)
	c.matches(c.do(on("type", "cell", "E5", "007\t=1/0")), `"E5"\) holds "7"`, `"F5"\) holds "\(an error`)
	empty := on("type", "cell", "B4")
	empty["clear"] = true
	c.matches(c.do(empty, on("type", "cell", "D120", "far"), on("click", "cell", "A2")), `cell "A2" \S+ value="Person 0" focused`, noRemark)
	c.read(args{"what": "text"}).Contains("|  | A | B | C | D | E | F | G |", "| 3 | Person 1 | Os | 1 |  | 2027-03-12 | 50", "| 4 | Person 2 |  | 2 |", "| 120 |  |  |  | far |")
	c.matches(c.read(args{"find": "Person 57"}), `cell "B59" \S+ value="Bergen" offscreen`, `!"A58"`)

	c.MustFail("computer_act", blindly(args{"kind": "type", "text": "=1+"}, on("click", "cell", "C9")), "being edited")
	c.do(key("escape"), on("click", "cell", "B2"), on("click", "button", "Freeze Panes"))
	c.matches(c.do(on("click", "cell", "C58"), on("type", "cell", "D1", "Note")), `cell "D1" \S+ value="Note"`, noRemark)
	c.matches(c.read(nil), `cell "A1"`, `cell "A58"`, `!cell "A2"`)

	first := args{"kind": "click", "ref": regexp.MustCompile(`(e\d+) cell "A1"`).FindStringSubmatch(c.read(nil).Text())[1]}
	c.do(on("click", "menu", "Sheet"), on("click", "menuitem", "Insert Sheet at End..."), waitFor("Append Sheet"))
	c.do(on("click", "button", "OK"), waitFor("Sheet2"))
	c.matches(c.read(nil), `cell "A1" \S+ focused`, `!Person`, `!more cells`)
	c.MustFail("computer_act", blindly(first), "click its tab")
}

func TestCellsThatResist(t *testing.T) {
	c := open(t, "awkward.fods", awkward, "merged")
	c.MustFail("computer_act", blindly(on("click", "cell", "B1")), "merged into A1")
	c.MustFail("computer_act", blindly(on("click", "cell", "A10")), "covered", "Lid")
	c.matches(c.do(on("move", "cell", "D1"), args{"kind": "wait", "ms": 1500}, on("type", "cell", "D1", "é\t語")), `value="é"`, `value="語"`, noRemark)
	c.matches(c.do(on("type", "cell", "E1", "again"), key("f2"), args{"kind": "type", "text": " and on\n"}), `value="again and on"`, noRemark)
	c.matches(c.do(on("click", "cell", "F3"), key("ctrl+shift+f5"), args{"kind": "type", "text": "G9\nby address\n"}), `"G9" \S+ value="by address"`, noRemark)
	c.MustFail("computer_act", blindly(on("type", "cell", "C1", "maybe\nnext\n")), "no more was typed")
	c.do(on("click", "button", "Cancel"))
	c.matches(c.read(args{"what": "text"}), `\| 1 \| merged \| yes \| é \|`, `!next`)
	c.MustFail("computer_act", blindly(on("click", "tab", "Shut"), on("type", "cell", "A1", "x y\n")), "protected")
}

func TestDialogsAndMenus(t *testing.T) {
	c := openCSV(t)
	c.matches(c.read(nil), `(?s)combobox "Character set".*combobox "Locale".*spinbutton "From row"`, `combobox "String delimiter" \S+ value="\\""`, `!""( |$)\(`)
	c.read(args{"what": "text"}).Contains("| 2 | Person 0 | Oslo | 0 |")
	c.matches(c.do(on("select", "combobox", "Character set", "Unicode (UTF-8)"), on("select", "combobox", "String delimiter", "'")),
		`"Character set" \S+ value="Unicode \(UTF-8\)"`, `value="'"`, noRemark)
	c.do(on("click", "button", "OK"), waitFor("LibreOffice Calc"), waitFor("Person 3"))

	c.do(on("click", "cell", "A3"), on("click", "menu", "Format")).Contains(`menu "Rows"`)
	c.do(on("click", "menu", "Rows")).Contains(`menuitem "Optimal Height..."`)
	c.matches(c.do(on("click", "menuitem", "Hide")), `!\+ e\d+ cell "A3"`)
	c.MustFail("computer_act", blindly(on("click", "cell", "B3")), "hidden")

	c.do(key("alt+F12"), waitFor("User Data")).Contains(`textbox "Organization"`, `textbox "Street"`)
	branch := on("click", "cell", "Languages and Locales")
	branch["double"] = true
	c.do(branch, key("down"), waitFor("Locale setting"))
	c.matches(c.do(on("select", "combobox", "Locale setting", "German (Germany)")),
		`"Locale setting" \S+ value="German \(Germany\)"`, `Same as locale setting \( , \)`, noRemark)
}
