package docker

import (
	"bytes"
	"regexp"
	"strconv"
	"time"
)

// traceID marks a message whose aux is a StatusResponse of BuildKit's control.proto. These are its fields' numbers.
const (
	traceID = "moby.buildkit.trace"

	traceVertexes, traceLogs                             = 1, 3
	vertexDigest, vertexName, vertexStarted, vertexError = 1, 3, 5, 7
	logVertex, logText                                   = 1, 4
	timeSeconds                                          = 1
)

// imageID marks the message whose aux names the result.
const imageID = "moby.image.id"

// longestLine bounds what is held back for the end of a line.
const longestLine = 64 << 10

var stepName = regexp.MustCompile(`^\[(?:\S+ )? *\d+/\d+\] `)

// trace is what BuildKit has told of a build. It runs stages side by side, so steps are counted as they start.
type trace struct {
	vertexes       map[string]*vertex // by digest
	steps, started int
	began          time.Time // by the engine's clock
	failed         *vertex
	image          string // the result's id
}

// vertex is a piece of BuildKit's work, such as an instruction.
type vertex struct {
	name    string
	started bool
	partial []byte
	tail    []string
}

// vertex makes one that is new.
func (t *trace) vertex(digest string) *vertex {
	if t.vertexes == nil {
		t.vertexes = map[string]*vertex{}
	}
	if t.vertexes[digest] == nil {
		t.vertexes[digest] = new(vertex)
	}
	return t.vertexes[digest]
}

func (f *follower) traced(status protobuf) {
	for m := range status.all(traceVertexes) { // all of them count towards the total, before any is reported
		if v := f.trace.vertex(m.text(vertexDigest)); v.name == "" {
			if v.name = m.text(vertexName); stepName.MatchString(v.name) {
				f.trace.steps++
			}
		}
	}
	for m := range status.all(traceVertexes) {
		v := f.trace.vertex(m.text(vertexDigest))
		if at := m.get(vertexStarted); at != nil && !v.started {
			f.begin(v, time.Unix(at.number(timeSeconds), 0))
		}
		// The other stage's step is cancelled, and may say so first.
		if cause := m.text(vertexError); cause != "" && f.trace.failed == nil && !mentions(cause, "context canceled") {
			f.trace.failed = v
		}
	}
	for m := range status.all(traceLogs) {
		f.logged(f.trace.vertex(m.text(logVertex)), m.get(logText))
	}
}

func (f *follower) begin(v *vertex, at time.Time) {
	t := &f.trace
	if v.started = true; t.began.IsZero() {
		t.began = at
	}
	for name := range cleanLines(stepName.ReplaceAllString(v.name, "")) {
		if stepName.MatchString(v.name) {
			t.started++
			f.announce(strconv.Itoa(t.started), strconv.Itoa(t.steps), name)
		} else if t.started > 0 { // such as the export
			f.report(name)
		}
		break
	}
}

// logged takes whole lines only, since a piece may end within a password.
func (f *follower) logged(v *vertex, piece []byte) {
	v.partial = append(v.partial, piece...)
	end := bytes.LastIndexAny(v.partial, "\r\n") + 1
	if len(v.partial)-end > longestLine {
		end = len(v.partial)
	}
	for line := range cleanLines(string(v.partial[:end])) {
		v.tail = keepLast(v.tail, line)
		f.report(line)
	}
	v.partial = v.partial[end:]
}

// lastOutput is that of the step that failed.
func (t *trace) lastOutput() []string {
	if t.failed == nil {
		return nil
	}
	tail := t.failed.tail
	for line := range cleanLines(string(t.failed.partial)) {
		tail = keepLast(tail, line)
	}
	return tail
}

// has reports whether a vertex has that name.
func (t *trace) has(name string) bool {
	for _, v := range t.vertexes {
		if v.name == name {
			return true
		}
	}
	return false
}
