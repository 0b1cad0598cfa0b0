package ask

import (
	"context"
	"slices"
	"testing"
)

func TestAnAnswerToOtherChoicesIsRefused(t *testing.T) {
	var b Board
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	b.Await(expired, "Pay?", []string{"9 EUR"})
	seen := b.Open()[0].ID
	b.Await(expired, "Pay?", []string{"9 EUR"})
	if b.Open()[0].ID != seen {
		t.Fatal("the same question became another")
	}
	b.Await(expired, "Pay?", []string{"900 EUR"})
	if b.Answer(seen, Answer{}) || !b.Answer(b.Open()[0].ID, Answer{}) {
		t.Fatal("only an answer to the new choices counts")
	}
}

func TestAnswersBetweenCallsAreKept(t *testing.T) {
	var b Board
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	b.Await(expired, "abandoned", nil)
	b.Await(expired, "first", []string{"a"})
	b.Await(expired, "first", nil)
	open := b.Open()
	if len(open) != 1 || open[0].Message != "first" || open[0].Choices[0] != "a" {
		t.Fatalf("open: %v", open)
	}
	if !b.Answer(open[0].ID, Answer{Choice: "a"}) || b.Answer(open[0].ID, Answer{Choice: "b"}) {
		t.Fatal("a question takes exactly one answer")
	}
	if !b.Await(expired, "first", nil) || b.Await(expired, "second", nil) {
		t.Fatal("only the first is answered")
	}
	if got := b.Collect("second"); !slices.Equal(got, []Answered{{"first", Answer{Choice: "a"}}}) {
		t.Fatalf("collected %v", got)
	}
	if got := b.Collect("first"); got != nil || len(b.Open()) != 1 {
		t.Fatalf("collected %v again", got)
	}
}
