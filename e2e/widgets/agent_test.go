package widgets

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"computer-mcp/e2e/harness"
)

type args = harness.Args

// An element is a regular expression for a line of the listing, from its role on. Of several lines, the last is
// taken: that is the innermost element, or the one in a popup.
type element string

// named is an element of any role that has this name.
func named(name string) element { return element(`\S+ "` + regexp.QuoteMeta(name) + `"`) }

// holding is an element of any role with this name, or else with more in its name, such as an icon's.
func holding(text string) element {
	return named(text).or(element(`\S+ ".*` + regexp.QuoteMeta(text) + `.*" \(`))
}

// field is a control that takes a value, with a name that holds this label.
func field(label string) element {
	return element(`(?:textbox|searchbox|combobox|spinbutton|slider) "[^"]*` + regexp.QuoteMeta(label) + `[^"]*"`)
}

// tick is a checkbox, switch or radio whose name or row holds this text.
func tick(text string) element {
	return element(`(?:checkbox|switch|radio) .*` + regexp.QuoteMeta(text))
}

// or falls back on another element when no line matches this one.
func (e element) or(other element) element { return e + "\n" + other }

func (e element) refIn(listing string) string {
	for pattern := range strings.SplitSeq(string(e), "\n") {
		if all := regexp.MustCompile(`(?m)^(e\d+) (?:`+pattern+`)`).FindAllStringSubmatch(listing, -1); all != nil {
			return all[len(all)-1][1]
		}
	}
	return ""
}

func click(e element) args       { return args{"kind": "click", "ref": e} }
func doubleClick(e element) args { return args{"kind": "click", "ref": e, "double": true} }
func drag(from, to element) args { return args{"kind": "drag", "ref": from, "to_ref": to} }
func key(name string) args       { return args{"kind": "key", "key": name} }
func typing(text string) args    { return args{"kind": "type", "text": text} }

func typeIn(e element, text string) args { return args{"kind": "type", "ref": e, "text": text} }
func choose(e element, text string) args { return args{"kind": "select", "ref": e, "text": text} }

func replace(e element, text string) args {
	return args{"kind": "type", "ref": e, "text": text, "clear": true}
}

func scrollDown(e element, amount int) args {
	return args{"kind": "scroll", "ref": e, "direction": "down", "amount": amount}
}

// list stands between two batches, where an agent must list the elements again.
var list args

func do(actions ...args) (batches [][]args) {
	var batch []args
	for _, action := range actions {
		if action == nil {
			batches, batch = append(batches, batch), nil
		} else {
			batch = append(batch, action)
		}
	}
	return append(batches, batch)
}

// reaction is how long a widget may take to open a popup or to report a value.
const reaction = 1500 * time.Millisecond

func within(limit time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(limit); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// agent acts with no images. Only the test around it looks into the page.
type agent struct {
	*harness.Session
	t *testing.T
}

func (a agent) evaluate(script string) string {
	a.t.Helper()
	return a.Shell(`curl -s --noproxy '*' --data-binary @- "` + harness.Page("eval") + `?screen=${DISPLAY#:}" <<'END'` + "\n" + script + "\nEND")
}

func (a agent) state() string {
	a.t.Helper()
	state := a.evaluate("stage.state()")
	if strings.HasPrefix(state, "error: ") {
		a.t.Fatalf("reading the state: %s", state)
	}
	return state
}

// show mounts a widget afresh, with no popup open, nothing focused and the pointer away from it.
func (a agent) show(library, name string) {
	a.t.Helper()
	// This is refused once it has changed nothing several times, and then it is not needed.
	a.Call("computer_act", args{"actions": []args{{"kind": "click", "x": 1150, "y": 700}}, "observe": false})
	script := fmt.Sprintf(`location.href.split("#")[0] === %[1]q ? window.stage?.show(%[2]q) : location.replace(%[1]q)`,
		harness.Page("copied/"+library+".html"), name)
	var answer string
	if !within(30*time.Second, func() bool { answer = a.evaluate(script); return answer == "shown" }) {
		a.t.Fatalf("showing the widget: %s", answer)
	}
}

// heard is what the product said while a case ran.
type heard struct {
	refusal string   // a tool error, or the lack of a ref
	notes   []string // the lines that start "actions[N]:"
	replies []string
}

var note = regexp.MustCompile(`(?m)^actions\[\d+\]:.*`)

// run lists the elements before each batch, and stops at a refusal.
func (a agent) run(batches [][]args) (h heard) {
	a.t.Helper()
	for _, batch := range batches {
		var actions []args
		if actions, h.refusal = a.withRefs(batch); h.refusal != "" {
			h.replies = append(h.replies, h.refusal)
			break
		}
		reply := a.Call("computer_act", args{"actions": actions, "observe": false})
		a.t.Logf("%v\n%s", actions, reply.Text())
		h.replies = append(h.replies, reply.Text())
		if reply.IsError {
			h.refusal = "error: " + reply.Text()
			break
		}
		h.notes = append(h.notes, note.FindAllString(reply.Text(), -1)...)
	}
	return h
}

// withRefs puts refs in place of a batch's elements. For one that is missing it asks again, for those out of view too.
func (a agent) withRefs(batch []args) (actions []args, refusal string) {
	a.t.Helper()
	var listing harness.Reply
	all := false
	within(reaction, func() bool {
		listing = a.Call("computer_read", args{"all": all})
		all = true
		actions, refusal = resolve(batch, listing.Text())
		return refusal == ""
	})
	a.t.Logf("%.2500s", listing.Text())
	if listing.IsError {
		return nil, "error: " + listing.Text()
	}
	return actions, refusal
}

func resolve(batch []args, listing string) (actions []args, refusal string) {
	for _, action := range batch {
		action = maps.Clone(action)
		for name, value := range action {
			if e, ok := value.(element); ok {
				if action[name] = e.refIn(listing); action[name] == "" {
					return nil, "no ref for " + strings.ReplaceAll(string(e), "\n", " or ")
				}
			}
		}
		actions = append(actions, action)
	}
	return actions, ""
}

// quotes reports whether a line has this text in quotes.
func quotes(line, text string) bool { return strings.Contains(line, strconv.Quote(text)) }
