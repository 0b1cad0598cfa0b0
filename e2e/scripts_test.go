package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// documented returns the manual's example in that language, pointed at a fixture page.
func documented(t *testing.T, language, address, page string) string {
	t.Helper()
	manual, err := os.ReadFile("../docs/shell.md")
	succeed(t, err)
	_, rest, _ := strings.Cut(string(manual), "```"+language+"\n")
	example, _, _ := strings.Cut(rest, "```")
	wantText(t, example, address)
	return strings.Replace(example, address, harness.Page(page), 1)
}

func TestTheManualsLoopsEachTakeOneCall(t *testing.T) {
	t.Parallel()
	b := newBlind(t)
	b.MustCall("write_file", args{"path": "towns.csv", "content": "\ufefftown,code\r\nTromsø,1\r\n\"Ayr, \"\"Auld\"\"\",2\r\n$(Hull)'s,3\r\n"})
	b.Shell("python3 - <<'END'\n" + documented(t, "python", "http://localhost:3000/new", "listing.html") + "END")
	b.want("sessionStorage.all", `Tromsø=1;Ayr, "Auld"=2;$(Hull)'s=3;`)

	b.Shell(documented(t, "bash", "http://localhost:3000/orders", "paged.html"))
	var want []string
	for n := 1; n <= 200; n++ {
		want = append(want, fmt.Sprintf("| %d | Town %[1]d | %d.50 |", n, 3*n))
	}
	equal(t, "the table", b.Shell("cat orders.md"), strings.Join(want, "\n"))
}

func TestAScriptSharesTheScreenWithTheAgentAndThePerson(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	s.Shell(`computer open_path '{"path": "` + harness.Page("table.html") + `"}'`)
	equal(t, "the same reply", s.Shell(`computer read '{"find": "Customer 33"}'`), s.MustCall("computer_read", args{"find": "Customer 33"}).Text())
	equal(t, "data", s.Shell(`computer read --json '{"all": "true"}' | jq -c '[.title, (.elements | map(select(.name == "Edit")) | length, last.row[:19])]'`),
		`["Customers",40,"Customer 40 | Turku"]`)
	s.MustCall("shell", args{"command": `computer act '{"actions": {"type": "click", "target": "Count", "x": "left"}}'`}).
		Contains("exit code: 1\n", "--- stderr ---\nactions[0].x must be a number")

	s.Shell(`mkdir sub && cd sub && echo '<title>Here</title>' >a.html && computer open_path '{"path": "a.html"}' | grep Here`)
	s.MustCall("shell", args{"command": `computer open_path '{"path": "http://localhost:8998"}' >/dev/null`}).
		Contains("exit code: 1\n", "failed to load (ERR_CONNECTION_REFUSED)")
	s.Open("table.html")

	s.Observe()
	const count = `computer act '{"actions": [{"kind": "click", "target": "Count"}]}'`
	s.MustCall("read_file", args{"path": s.Shell(count + " >/dev/null && computer observe --json | jq -r .image")}).Picture()
	s.MustCall("computer_observe", nil).Picture() // the agent has not seen the script's

	p, number := newWirePage(t, s.Viewer), slot(s)
	p.openScreen(number)
	p.send(args{"type": "watch", "screen": number})
	p.send(args{"type": "take", "screen": number})
	p.await(func(shown shownSession) bool { return shown.ID == s.ID && shown.Control == "you" })
	s.MustCall("shell", args{"command": count}).Contains("exit code: 1\n", "has control")
	wantText(t, s.Shell("computer read"), "Counted 1")

	s.Await(`grep -rqF 'script: click Count' ~/.computer-mcp/timeline/*` + s.ID[:8] + "*")
}
