package daemon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/viewer/timeline"
)

const (
	timelineLimit = 500_000_000
	maxArguments  = 8000
	vncPassword   = 8 // characters of the key
)

// activity is what a session has been doing, for the viewer.
type activity struct {
	mu       sync.Mutex
	last     string
	running  int
	recorded int
	// sawKey is whether the viewer key has passed through the session, which may then show it on screen.
	sawKey bool
}

// record shows a call as running. The function that it returns adds it to the timeline, unless a person had
// control at any time during it. A question is meant to be answered by taking control, so only its end counts.
func (d *daemon) record(c *call, tool string, in any) func(api.Reply, error) {
	began, a := time.Now(), &c.State.activity
	heldAtStart, handoversAtStart := c.State.controlled()
	summary, _ := describe(tool, in, nil)
	a.mu.Lock()
	a.last, _ = d.scrub(summary)
	a.running++
	if act, ok := in.(api.Act); ok {
		// The key may be in text that is about to be masked.
		a.sawKey = a.sawKey || slices.ContainsFunc(act.Actions, func(action api.Action) bool { _, found := d.scrub(action.Text); return found })
	}
	a.mu.Unlock()

	return func(reply api.Reply, err error) {
		held, handovers := c.State.controlled()
		if _, asked := in.(api.Ask); !asked {
			held = held || heldAtStart || handovers > handoversAtStart
		}
		call := timeline.Call{At: began, Millis: time.Since(began).Milliseconds(), Tool: tool, Failed: err != nil}
		summary, arguments := describe(tool, in, reply.Typed)
		call.Summary, call.Arguments = summary, asJSON(arguments)
		if c.recordedText != nil {
			reply.Text = c.recordedText
		}
		if call.Result = strings.Join(reply.Text, "\n"); err != nil {
			call.Result = err.Error()
		} else if read, ok := in.(api.Read); ok && read.What == "clipboard" {
			call.Result = elements.Mask(call.Result)
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		for _, text := range []*string{&call.Summary, &call.Arguments, &call.Result} {
			var found bool
			*text, found = d.scrub(*text)
			a.sawKey = a.sawKey || found
		}
		a.last = call.Summary
		if a.running--; held || c.State.config.NoTimeline {
			return
		}
		var image []byte
		if err == nil && !a.sawKey {
			image, call.ImageType = reply.Image, reply.ImageType
		}
		a.recorded++
		call.Number, call.Arguments = a.recorded, cut(call.Arguments, maxArguments)
		d.timelines.Record(timeline.Session{ID: c.ID, Title: c.Title, Started: c.Started}, call, image)
	}
}

// scrub removes the viewer key and its beginning, which is the VNC password.
func (d *daemon) scrub(text string) (string, bool) {
	if !strings.Contains(text, d.key[:vncPassword]) {
		return text, false
	}
	return strings.NewReplacer(d.key, "[viewer key]", d.key[:vncPassword], "[viewer key]").Replace(text), true
}

func cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// describe returns a call in a few words, and its arguments with whatever may be a password masked.
func describe(tool string, in any, typed map[int]string) (summary string, arguments any) {
	switch request := in.(type) {
	case api.Act:
		request.Actions, summary = describeActions(request.Actions, typed)
		in = request
	case api.Read:
		summary = "read " + cmp.Or(request.What, "elements") + " " + request.Find
	case api.Shell:
		summary = "$ " + request.Command
	case api.Ask:
		summary, in = "ask: "+request.Message, map[string]any{"message": request.Message, "choices": request.Choices}
	case api.LaunchApp:
		summary = "launch " + request.Application + " " + request.URI
	case api.WriteFile:
		summary = "write " + request.Path
		in = map[string]string{"path": request.Path, "content": string(request.Content[:min(len(request.Content), 2*maxArguments)])}
	case api.ReadFile:
		summary = "read " + request.Path
	case api.EditFile:
		summary = "edit " + request.Path
	case api.Upload:
		summary = "copy in " + request.SourceName
	case api.Path:
		summary = map[string]string{"open_path": "open ", "set_cwd": "cd ", "list_files": "list ", "file_transfer": "copy out "}[tool] + request.Path
	default:
		summary = strings.ReplaceAll(strings.TrimPrefix(tool, "computer_"), "_", " ")
	}
	return cut(strings.Join(strings.Fields(cut(summary, 1000)), " "), 160), in
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

func describeActions(actions []api.Action, typed map[int]string) (masked []api.Action, summary string) {
	var parts []string
	for i, a := range actions {
		// A password can also be pasted, or pressed key by key.
		if a.Kind != "select" && a.Kind != "wait_for" {
			a.Text = cmp.Or(typed[i], elements.Mask(a.Text))
		}
		if utf8.RuneCountInString(strings.TrimPrefix(strings.ToLower(a.Key), "shift+")) == 1 && !hasCommandKey(a.Modifiers) {
			a.Key = elements.Mask("x")
		}
		words := append([]string{a.Kind}, a.Modifiers...)
		if words = append(words, a.Ref, a.Key, a.Text, a.Direction, a.Application); a.X != nil && a.Y != nil {
			words = append(words, fmt.Sprintf("(%d, %d)", *a.X, *a.Y))
		}
		masked, parts = append(masked, a), append(parts, strings.TrimSpace(strings.Join(words, " ")))
	}
	return masked, strings.Join(parts, ", ")
}

func hasCommandKey(modifiers []string) bool {
	return strings.ReplaceAll(strings.ToLower(strings.Join(modifiers, "")), "shift", "") != ""
}
