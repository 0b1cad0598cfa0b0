package reply

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
)

var pathVerbs = map[string]string{"set_cwd": "cd", "list_files": "list", "file_transfer": "copy out"}

// describe returns a call in a few words, and its arguments with whatever may be a password masked.
func describe(tool string, request any, effects []act.Effect) (summary string, arguments any) {
	switch r := request.(type) {
	case api.Act:
		r.Ticket = ""
		r.Actions, summary = describeActions(r.Actions, effects)
		return summary, r
	case api.Read:
		return "read " + cmp.Or(r.What, "elements") + " " + r.Find, r
	case api.Shell:
		return "$ " + r.Command, r
	case api.ShellJob:
		r.Input = mask(r.Input) // it may answer a question for a password
		return describeJob(r), r
	case api.Ask:
		return "ask: " + r.Message, map[string]any{"message": r.Message, "choices": r.Choices}
	case api.OpenPath:
		return "open " + r.Path, r
	case api.LaunchApp:
		return "launch " + r.Application + " " + r.URI, r
	case api.WriteFile:
		start := r.Content[:min(len(r.Content), 2*maxArguments)]
		return "write " + r.Path, map[string]string{"path": r.Path, "content": string(start)}
	case api.ReadFile:
		return "read " + r.Path, r
	case api.EditFile:
		return "edit " + r.Path, r
	case api.Upload:
		return "copy in " + r.SourceName, r
	case api.Path:
		return pathVerbs[tool] + " " + r.Path, r
	}
	return strings.ReplaceAll(strings.TrimPrefix(tool, "computer_"), "_", " "), request
}

func describeJob(r api.ShellJob) string {
	switch {
	case r.Job == "":
		return "list jobs"
	case r.Stop:
		return "stop job " + r.Job
	case r.Input != "":
		return "type " + r.Input + " to job " + r.Job
	}
	return "wait for job " + r.Job + " " + r.WaitFor
}

func describeActions(actions []api.Action, effects []act.Effect) (masked []api.Action, summary string) {
	var parts []string
	for i, a := range actions {
		var effect act.Effect
		if i < len(effects) {
			effect = effects[i]
		}
		a.Text = recordedText(a, effect)
		if typesCharacter(a) { // a password can also be pressed key by key
			a.Key = mask("x")
		}
		words := append([]string{a.Kind}, a.Modifiers...)
		words = append(words, cmp.Or(a.Ref, a.Target), a.Key, a.Text, a.Direction, a.Application)
		if a.Secret != "" {
			words = append(words, marker(a.Secret))
		}
		if a.X != nil && a.Y != nil {
			words = append(words, fmt.Sprintf("(%d, %d)", *a.X, *a.Y))
		}
		masked = append(masked, a)
		parts = append(parts, strings.TrimSpace(strings.Join(words, " ")))
	}
	return masked, strings.Join(parts, ", ")
}

// recordedText masks typed and pasted text, but for the parts that the screen is known to show.
func recordedText(a api.Action, effect act.Effect) string {
	if effect.Entered == nil {
		if a.Kind == "select" || a.Kind == "wait_for" {
			return a.Text
		}
		return mask(a.Text)
	}
	var text strings.Builder
	for _, entry := range effect.Entered {
		if entry.Exposure == act.Shown {
			text.WriteString(entry.Text)
			continue
		}
		words := strings.TrimRight(entry.Text, "\r\n\t")
		text.WriteString(mask(words) + entry.Text[len(words):])
	}
	return text.String()
}

func typesCharacter(a api.Action) bool {
	key := strings.TrimPrefix(strings.ToLower(a.Key), "shift+")
	commandKeys := strings.ReplaceAll(strings.ToLower(strings.Join(a.Modifiers, "")), "shift", "")
	return utf8.RuneCountInString(key) == 1 && commandKeys == ""
}
