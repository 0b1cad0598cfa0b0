package shell

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"computer-mcp/internal/guest/system/debian"
)

// lastWords is how much of the end of each stream may say why a command failed.
const lastWords = 1000

var (
	// noTerminal is how programs say that they wanted a terminal, or found no answer to their question.
	noTerminal = regexp.MustCompile(`(?i)\b(not|no|n't|requires?|needs?|without)( \w+){0,4} (tty|terminal)\b|(tty|terminal) is (required|dumb|not)|` +
		`/dev/tty|failed tty|opening terminal|inappropriate ioctl|TERM environment|raw mode is not|(^|\n)EOFError|EOF when reading|` +
		`could not read (username|password)|non-?interactive (mode|shell|session|terminal|environment)`)
	// unanswered is a question that is the last thing on a stream, or that a program gave up on in the same line.
	unanswered = regexp.MustCompile(`(?i)[\[(]y(es)?/no?\b[^\n]*\n?$|(\?|(password|passphrase)[^\n]*:) \n$`)
	// notFound is how bash, sudo, sh and env say so.
	notFound = regexp.MustCompile(`(?m)^(?:[^\n]*: )?([\w.+-]+): command not found$|: \d+: ([\w.+-]+): not found$|env: ['‘]([\w.+-]+)['’]: No such file`)
)

// terminalAdvice is for a command that had no terminal.
func terminalAdvice(failed bool, output string) string {
	stdout, stderr, _ := strings.Cut(output, stderrHeading)
	for _, text := range []string{stdout, stderr} {
		end := text[max(0, len(text)-lastWords):]
		if failed && (noTerminal.MatchString(end) || unanswered.MatchString(end)) {
			return "It seems to need a terminal or an answer: run it with terminal: true, then answer with shell_job.\n"
		}
	}
	return ""
}

// installAdvice gives the lines that install the first few commands which the output says are missing.
func installAdvice(output string) string {
	const most = 3
	var names, lines []string
	for line := range strings.Lines(output) {
		if len(names) == most {
			break
		}
		if !strings.Contains(line, "not found") && !strings.Contains(line, "env: ") {
			continue
		}
		match := notFound.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := strings.Join(match[1:], "")
		if _, err := exec.LookPath(name); err == nil || slices.Contains(names, name) { // it may have been installed since
			continue
		}
		names = append(names, name)
		// An interactive shell has said it already, and a terminal may have broken that line.
		advice := debian.Advice(name)
		if opening, _, _ := strings.Cut(advice, ":"); advice != "" && !strings.Contains(output, opening) {
			lines = append(lines, advice+"\n")
		}
	}
	return strings.Join(lines, "")
}
