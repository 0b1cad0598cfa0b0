package docker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/egress"
)

const tailLines = 20

var (
	stepLine    = regexp.MustCompile(`(?i)^(?:\[\d+/\d+\] )?step (\d+)/(\d+) ?: `) // Podman numbers the stage first
	colourCode  = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]`)
	digestLine  = regexp.MustCompile(`: digest: (sha256:[0-9a-f]{64})`)
	builderLine = regexp.MustCompile(`^(--->|Removing intermediate container)`)
)

// message is one object in the stream of a build, pull or push.
type message struct {
	Stream         string
	Status         string
	ID             string
	ErrorDetail    struct{ Message string }
	Error          string // deprecated in favour of ErrorDetail
	Aux            json.RawMessage
	ProgressDetail struct{ Current int64 }
}

// follower turns the messages into progress lines: one for each step, and at most one a second between.
type follower struct {
	action     string
	progress   func(string)
	step       string
	reported   time.Time
	tail       []string
	downloaded map[string]int64 // bytes by layer
	digest     string
	trace      trace
}

func newFollower(action string, progress func(string)) *follower {
	return &follower{action: action, progress: progress, downloaded: map[string]int64{}}
}

// follow reads and closes the stream. The engine reports a failure inside it, after a successful status.
func follow(stream io.ReadCloser, action string, progress func(string)) error {
	_, err := followPush(stream, action, progress)
	return err
}

// followPush also returns the digest of what was pushed, if the engine tells it.
func followPush(stream io.ReadCloser, action string, progress func(string)) (digest string, err error) {
	f := newFollower(action, progress)
	err = f.read(stream)
	return f.digest, err
}

func (f *follower) read(stream io.ReadCloser) error {
	defer func() { _ = stream.Close() }()
	for decoder := json.NewDecoder(stream); ; {
		var m message
		switch err := decoder.Decode(&m); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case m.ErrorDetail.Message != "", m.Error != "":
			return f.failure(egress.HidePasswords(cmp.Or(m.ErrorDetail.Message, m.Error)))
		case m.ID == traceID:
			var status []byte
			_ = json.Unmarshal(m.Aux, &status) // the build does not depend on its progress
			f.traced(status)
		case m.ID == imageID:
			var result struct{ ID string }
			_ = json.Unmarshal(m.Aux, &result)
			f.trace.image = result.ID
		case m.Status != "":
			f.transfer(m)
		default:
			f.output(m.Stream)
		}
	}
}

// output takes the classic builder's.
func (f *follower) output(text string) {
	for line := range cleanLines(text) {
		switch step := stepLine.FindStringSubmatch(line); {
		case builderLine.MatchString(line):
		case step != nil:
			f.tail = nil
			f.announce(step[1], step[2], line[len(step[0]):])
		default:
			f.tail = keepLast(f.tail, line)
			f.report(line)
		}
	}
}

// cleanLines yields the lines that are not empty, without colours, passwords and runs of spaces.
func cleanLines(text string) iter.Seq[string] {
	text = egress.HidePasswords(colourCode.ReplaceAllString(text, ""))
	return func(yield func(string) bool) {
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
			if line = shorten(strings.Join(strings.Fields(line), " "), 300); line != "" && !yield(line) {
				return
			}
		}
	}
}

func keepLast(tail []string, line string) []string {
	return append(tail[max(0, len(tail)-tailLines+1):], line)
}

// announce reports a step, however soon after the last line.
func (f *follower) announce(step, steps, instruction string) {
	f.step, f.reported = fmt.Sprintf(", step %s of %s", step, steps), time.Time{}
	f.report(instruction)
}

func (f *follower) transfer(m message) {
	if pushed := digestLine.FindStringSubmatch(m.Status); pushed != nil {
		f.digest = pushed[1]
	}
	verb := map[string]string{"Downloading": "downloaded", "Pushing": "read"}[m.Status]
	if verb == "" {
		f.report(m.Status)
		return
	}
	f.downloaded[m.ID] = m.ProgressDetail.Current
	var total int64
	for _, bytes := range f.downloaded {
		total += bytes
	}
	f.report(fmt.Sprintf("%d MB %s", total/1e6, verb))
}

func (f *follower) report(detail string) {
	if time.Since(f.reported) >= time.Second {
		f.reported = time.Now()
		f.progress(f.action + f.step + ": " + shorten(detail, 100))
	}
}

func (f *follower) failure(cause string) error {
	// The cause quotes the whole command, and ends with its exit code.
	for _, joint := range []string{"' returned ", `" did not complete successfully`} {
		if start, code, found := strings.Cut(cause, joint); found {
			cause = shorten(start, 120) + joint + code
		}
	}
	tail := slices.Concat(f.tail, f.trace.lastOutput()) // each builder fills one of the two
	if len(tail) == 0 {
		return errors.New(cause)
	}
	return fmt.Errorf("%s\nThe last output was:\n  %s", cause, strings.Join(tail, "\n  "))
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-3]) + "..."
	}
	return text
}
