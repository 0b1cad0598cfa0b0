package docker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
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
	Error          string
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
}

// follow reads and closes the stream. The engine reports a failure inside it, after a successful status.
func follow(stream io.ReadCloser, action string, progress func(string)) error {
	_, err := followPush(stream, action, progress)
	return err
}

// followPush also returns the digest of what was pushed, if the engine tells it.
func followPush(stream io.ReadCloser, action string, progress func(string)) (digest string, err error) {
	f := follower{action: action, progress: progress, downloaded: map[string]int64{}}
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
		case m.Error != "":
			return f.failure(egress.HidePasswords(m.Error))
		case m.Status != "":
			f.transfer(m)
		default:
			f.output(m.Stream)
		}
	}
}

func (f *follower) output(text string) {
	text = egress.HidePasswords(colourCode.ReplaceAllString(text, ""))
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = shorten(strings.Join(strings.Fields(line), " "), 300)
		if line == "" || builderLine.MatchString(line) {
			continue
		}
		if step := stepLine.FindStringSubmatch(line); step != nil {
			f.step = fmt.Sprintf(", step %s of %s", step[1], step[2])
			f.reported, f.tail = time.Time{}, nil
			f.report(line[len(step[0]):])
			continue
		}
		f.tail = append(f.tail[max(0, len(f.tail)-tailLines+1):], line)
		f.report(line)
	}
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
	if start, code, found := strings.Cut(cause, "' returned "); found {
		cause = shorten(start, 120) + "' returned " + code
	}
	if len(f.tail) == 0 {
		return errors.New(cause)
	}
	return fmt.Errorf("%s\nThe last output was:\n  %s", cause, strings.Join(f.tail, "\n  "))
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-3]) + "..."
	}
	return text
}
