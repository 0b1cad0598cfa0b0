package timeline

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var validID = regexp.MustCompile(`^[0-9a-f]{32}$`)

// Session returns a recorded session, if there is one in a format that this program knows.
func (r *Recorder) Session(id string) (session Session, ok bool) {
	if !validID.MatchString(id) {
		return session, false
	}
	text, _ := os.ReadFile(filepath.Join(r.dir, id, sessionFile))
	return session, json.Unmarshal(text, &session) == nil && session.Version == formatVersion && session.ID == id
}

// Sessions returns the recorded sessions, newest first.
func (r *Recorder) Sessions() (sessions []Session) {
	entries, _ := os.ReadDir(r.dir)
	for _, entry := range entries {
		if session, ok := r.Session(entry.Name()); ok {
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return b.Started.Compare(a.Started) })
	return sessions
}

func (r *Recorder) numbers(id string) (numbers []int) {
	entries, _ := os.ReadDir(filepath.Join(r.dir, id))
	for _, entry := range entries {
		if number, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".call")); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Calls returns, in order, up to limit of a session's calls whose numbers are above after.
func (r *Recorder) Calls(session Session, after, limit int) (calls []Call) {
	for _, number := range r.numbers(session.ID) {
		if number <= after || len(calls) == limit {
			continue
		}
		if call, _, ok := r.read(session, number, false); ok {
			calls = append(calls, call)
		}
	}
	return calls
}

// Image returns a call's image and its type, or nil.
func (r *Recorder) Image(session Session, number int) ([]byte, string) {
	call, image, _ := r.read(session, number, true)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, call.ImageType) {
		return nil, ""
	}
	return image, call.ImageType
}

func (r *Recorder) read(session Session, number int, withImage bool) (call Call, image []byte, ok bool) {
	file, err := os.Open(r.callPath(session.ID, number))
	if err != nil {
		return call, nil, false
	}
	defer func() { _ = file.Close() }()
	in := bufio.NewReader(io.LimitReader(file, 8<<20))
	line, _ := in.ReadBytes('\n')
	if withImage {
		image, _ = io.ReadAll(in)
	}
	return call, image, json.Unmarshal(line, &call) == nil
}
