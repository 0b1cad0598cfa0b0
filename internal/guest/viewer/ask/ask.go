// Package ask keeps a session's questions to the user until the agent has collected their answers.
package ask

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
)

// Question is what the viewer shows. Its ID changes with its words, so an answer is to those that were shown.
type Question struct {
	ID      string   `json:"id"`
	Message string   `json:"message"`
	Choices []string `json:"choices"`
}

// Answer is a choice, some text, both, or with neither a plain "Done".
type Answer struct {
	Choice string `json:"choice"`
	Text   string `json:"text"`
}

// Answered is a question's message and its answer.
type Answered struct {
	Message string
	Answer
}

type entry struct {
	Question
	answer   *Answer
	answered chan struct{}
	waiting  int
}

// Board holds one session's questions. The zero value is ready for use.
type Board struct {
	mu      sync.Mutex
	entries []*entry
}

// Await shows a question, or joins the one with that message, and waits until it is answered or ctx ends.
// A new question withdraws unanswered ones that no call is waiting for. An answer stays until Collect.
func (b *Board) Await(ctx context.Context, message string, choices []string) bool {
	b.mu.Lock()
	i := slices.IndexFunc(b.entries, func(e *entry) bool { return e.Message == message })
	if i < 0 {
		b.entries = slices.DeleteFunc(b.entries, func(e *entry) bool { return e.waiting == 0 && e.answer == nil })
		i = len(b.entries)
		b.entries = append(b.entries, &entry{Question: Question{ID: rand.Text(), Message: message}, answered: make(chan struct{})})
	}
	e := b.entries[i]
	if len(choices) > 0 && !slices.Equal(choices, e.Choices) {
		e.ID, e.Choices = rand.Text(), choices
	}
	e.waiting++
	b.mu.Unlock()

	select {
	case <-e.answered:
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	e.waiting--
	return e.answer != nil
}

// Collect removes and returns the answer to that message, and any others that no call is waiting for.
func (b *Board) Collect(message string) (answers []Answered) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.entries = slices.DeleteFunc(b.entries, func(e *entry) bool {
		mine := e.answer != nil && (e.Message == message || e.waiting == 0)
		if mine {
			answers = append(answers, Answered{e.Message, *e.answer})
		}
		return mine
	})
	return answers
}

// Open returns the unanswered questions.
func (b *Board) Open() (open []Question) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.entries {
		if e.answer == nil {
			open = append(open, e.Question)
		}
	}
	return open
}

// Answer answers a question, and reports whether it was still open.
func (b *Board) Answer(id string, answer Answer) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.entries, func(e *entry) bool { return e.ID == id && e.answer == nil })
	if i >= 0 {
		b.entries[i].answer = &answer
		close(b.entries[i].answered)
	}
	return i >= 0
}
