package shell

import (
	"sync"
	"time"

	"computer-mcp/internal/guest/system/clip"
	"computer-mcp/internal/guest/system/kept"
)

// transcript is a job's output: all of it in a file, and what no reply has given yet in fixed memory.
// It is safe for concurrent use.
type transcript struct {
	mu      sync.Mutex
	cleaner cleaner
	file    *kept.File
	length  int64 // of the finished lines
	unread  clip.Buffer
	last    time.Time // when output last came
	closed  bool
	watches map[*watch]struct{}
}

func newTranscript(file *kept.File) *transcript {
	t := &transcript{file: file, watches: map[*watch]struct{}{}}
	t.cleaner.out = t.take
	return t
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return len(p), nil
	}
	t.cleaner.write(p)
	t.last = time.Now()
	for w := range t.watches {
		w.notify()
	}
	return len(p), nil
}

func (t *transcript) take(text []byte, given int) {
	_, _ = t.file.Write(text)
	t.length += int64(len(text))
	_, _ = t.unread.Write(text[given:])
	for w := range t.watches {
		_, _ = w.Write(text[given:])
	}
}

func (t *transcript) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	t.cleaner.close()
	t.file.Close()
}

// read returns the output since the last read, with the line that is not finished yet.
func (t *transcript) read() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, _ = t.unread.Write(t.cleaner.ungiven())
	t.cleaner.give()
	text := section(&t.unread, clip.Limit, func() *kept.File { return t.file })
	t.unread = clip.Buffer{}
	return text
}

// unfinished returns the line that has no end yet, whether or not it has been read, and when output last came.
func (t *transcript) unfinished() (string, time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.cleaner.text), t.last
}

// everHeld reports whether the text is in the lines that are kept.
func (t *transcript) everHeld(text string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := watch{wanted: []byte(text)}
	return t.file.CopyFrom(0, &w) == nil && w.found
}

func (t *transcript) whereIsAll() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return whereIs("output", t.file)
}

// watch follows the output from now on, or from the last read. The caller ends that with forget.
func (t *transcript) watch(wanted string, sinceRead bool) *watch {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := &watch{wanted: []byte(wanted), wake: make(chan struct{}, 1), changed: sinceRead}
	t.watches[w] = struct{}{}
	if !sinceRead {
		return w
	}
	head, tail, dropped := t.unread.Cut(clip.Limit)
	_, _ = w.Write([]byte(head))
	if dropped > 0 && (wanted == "" || t.file.CopyFrom(t.length-t.unread.Len()+int64(len(head)), w) != nil) {
		_, _ = w.Write([]byte("\n" + tail))
	}
	return w
}

func (t *transcript) forget(w *watch) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.watches, w)
}

// adjust changes a watch between two pieces of output.
func (t *transcript) adjust(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

// progress says how far the output has come for a watch.
func (t *transcript) progress(w *watch) progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := w.progress(t.cleaner.ungiven())
	p.last = t.last
	return p
}
