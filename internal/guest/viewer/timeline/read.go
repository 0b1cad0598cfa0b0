package timeline

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var validID = regexp.MustCompile(`^[0-9a-f]{32}$`)

// ErrUnrecorded means that there is no such session in a format that this program knows.
var ErrUnrecorded = errors.New("nothing is recorded of that session")

// Session returns a recorded session.
func (r *Recorder) Session(id string) (session Session, err error) {
	if !validID.MatchString(id) {
		return session, ErrUnrecorded
	}
	text, err := os.ReadFile(filepath.Join(r.dir, id, sessionFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return session, err
	}
	if json.Unmarshal(text, &session) != nil || session.Version != formatVersion || session.ID != id {
		return session, ErrUnrecorded
	}
	return session, nil
}

// Sessions returns the recorded sessions whose descriptions can be read, newest first.
func (r *Recorder) Sessions() (sessions []Session, err error) {
	entries, err := list(r.dir)
	for _, entry := range entries {
		if session, err := r.Session(entry.Name()); err == nil {
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return b.Started.Compare(a.Started) })
	return sessions, err
}

// list takes a missing folder for an empty one.
func list(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

func (r *Recorder) numbers(id string) (numbers []int, err error) {
	entries, err := list(filepath.Join(r.dir, id))
	for _, entry := range entries {
		if number, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".call")); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers, err
}

// Calls returns, in order, up to limit of a session's calls whose numbers are above after.
func (r *Recorder) Calls(session Session, after, limit int) (calls []Call, err error) {
	numbers, err := r.numbers(session.ID)
	for _, number := range numbers {
		if number <= after || len(calls) == limit {
			continue
		}
		if call, ok := r.call(session, number); ok {
			calls = append(calls, call)
		}
	}
	return calls, err
}

// call returns a call, unless it has gone to make room. One that cannot be read keeps its place, and says so.
func (r *Recorder) call(session Session, number int) (Call, bool) {
	call, _, err := r.read(session, number, false)
	if err != nil {
		call = Call{Number: number, At: session.Started, Summary: "(this call's record cannot be read)", Result: err.Error()}
	}
	return call, !errors.Is(err, fs.ErrNotExist)
}

// Image returns a call's image and its type, or nil.
func (r *Recorder) Image(session Session, number int) ([]byte, string) {
	call, image, err := r.read(session, number, true)
	if err != nil || !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, call.ImageType) {
		return nil, ""
	}
	return image, call.ImageType
}

func (r *Recorder) read(session Session, number int, withImage bool) (call Call, image []byte, err error) {
	file, err := os.Open(r.callPath(session.ID, number))
	if err != nil {
		return call, nil, err
	}
	defer func() { _ = file.Close() }()
	in := bufio.NewReader(io.LimitReader(file, 8<<20))
	line, err := in.ReadBytes('\n')
	if err == nil && withImage {
		image, err = io.ReadAll(in)
	}
	if err != nil {
		return call, nil, err
	}
	err = json.Unmarshal(line, &call)
	return call, image, err
}
