package proc

import (
	"strings"
	"sync"
)

const tailBytes = 2 << 10

// Tail keeps the last 2 KB written to it, for a message about a child that failed. The zero value is
// ready, and it is safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	last []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	fresh := p[max(0, len(p)-tailBytes):]
	kept := t.last[max(0, len(t.last)+len(fresh)-tailBytes):]
	t.last = append(append(t.last[:0], kept...), fresh...)
	return len(p), nil
}

// String is the text kept, as valid UTF-8 with no space around it.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.last), ""))
}
