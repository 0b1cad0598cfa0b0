package shell

import (
	"fmt"
	"strings"
	"sync"

	"computer-mcp/internal/guest/system/clip"
	"computer-mcp/internal/guest/system/kept"
)

const stderrHeading = "--- stderr ---\n"

// stream collects one of a command's outputs. It has a lock because a command that cannot be killed
// goes on writing while the reply is made.
type stream struct {
	folder *kept.Folder
	name   string

	mu      sync.Mutex
	cleaner cleaner
	text    clip.Buffer
	file    *kept.File // only once a reply cannot hold the text
	closed  bool
}

func newStream(folder *kept.Folder, name string) *stream {
	s := &stream{folder: folder, name: name}
	s.cleaner.out = s.take
	return s
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.cleaner.write(p)
	}
	return len(p), nil
}

func (s *stream) take(text []byte, _ int) {
	if s.file == nil && s.text.Len()+int64(len(text)) > clip.Limit {
		s.startFile()
	}
	if s.file != nil {
		_, _ = s.file.Write(text)
	}
	_, _ = s.text.Write(text)
}

func (s *stream) startFile() {
	s.file = s.folder.Create(s.name)
	all, _, _ := s.text.Cut(clip.Limit)
	_, _ = s.file.Write([]byte(all))
}

func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.cleaner.close()
	if s.file != nil {
		s.file.Close()
	}
}

// keep puts a closed stream in a file, if it is not in one yet.
func (s *stream) keep() *kept.File {
	if s.file == nil {
		s.startFile()
		s.file.Close()
	}
	return s.file
}

// sections closes the streams. It gives each half of the limit, and what the other does not need.
func sections(stdout, stderr *stream) string {
	stdout.close()
	stderr.close()
	share := func(other *stream) int { return clip.Limit - int(min(other.text.Len(), clip.Limit/2)) }
	return "--- stdout ---\n" + section(&stdout.text, share(stderr), stdout.keep) + stderrHeading + section(&stderr.text, share(stdout), stderr.keep)
}

// section cuts a text to the budget, and then names the file that has the rest.
func section(text *clip.Buffer, budget int, keep func() *kept.File) string {
	head, tail, dropped := text.Cut(budget)
	if dropped == 0 {
		return endLine(head)
	}
	return fmt.Sprintf("%s[... %d bytes dropped; %s ...]\n%s", endLine(head), dropped, whereIs("output", keep()), endLine(tail))
}

// keepBoth closes the streams, and says in which files they are.
func keepBoth(stdout, stderr *stream) string {
	stdout.close()
	stderr.close()
	var places []string
	if stdout.text.Len() > 0 || stderr.text.Len() == 0 {
		places = append(places, whereIs("stdout", stdout.keep()))
	}
	if stderr.text.Len() > 0 {
		places = append(places, whereIs("stderr", stderr.keep()))
	}
	return strings.Join(places, " and ")
}

func whereIs(what string, file *kept.File) string {
	if err := file.Check(); err != nil {
		return fmt.Sprintf("the %s is not kept (%v)", what, err)
	}
	if file.Whole() {
		return fmt.Sprintf("the whole %s is in %s", what, file.Path)
	}
	return fmt.Sprintf("the last %d MB of the %s are in %s", kept.Usual.File>>20, what, file.Path)
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
