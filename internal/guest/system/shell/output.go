package shell

import (
	"fmt"
	"strings"
	"sync"

	"computer-mcp/internal/guest/system/clip"
)

// stream collects one of a command's outputs. It has a lock because a command that cannot be killed
// goes on writing while the reply is made.
type stream struct {
	mu      sync.Mutex
	cleaner cleaner
	closed  bool
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.cleaner.write(p)
	}
	return len(p), nil
}

func (s *stream) close() *clip.Buffer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.cleaner.close()
	return &s.cleaner.out
}

// sections gives each stream half of the limit, and what the other does not need.
func sections(stdout, stderr *clip.Buffer) string {
	share := func(other *clip.Buffer) int { return clip.Limit - int(min(other.Len(), clip.Limit/2)) }
	return "--- stdout ---\n" + section(stdout, share(stderr)) + "--- stderr ---\n" + section(stderr, share(stdout))
}

func section(b *clip.Buffer, budget int) string {
	head, tail, dropped := b.Cut(budget)
	if dropped == 0 {
		return endLine(head)
	}
	return fmt.Sprintf("%s[... %d bytes dropped; to see them, send the output to a file and read that ...]\n%s",
		endLine(head), dropped, endLine(tail))
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
