package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"computer-mcp/internal/api"
)

func TestConnectionsThatWereNotMadeFollowAReplyOrAnError(t *testing.T) {
	failed := []api.Failure{{Target: "down:80", Reason: "connection refused"}}
	for i := range 7 {
		failed = append(failed, api.Failure{Target: fmt.Sprint("a:", i), Reason: "which is not in ALLOW", Fix: fmt.Sprint("ALLOW=a:", i)})
	}
	const end = "\na:4, which is not in ALLOW (ALLOW=a:4)\n(And 2 more.)\ndown:80 could not be reached: connection refused."
	plain := Plain(api.TextReply("done"))
	if got, _ := ForAgent(plain.WithNetwork(failed), nil); len(got.Text) != 2 || !strings.HasSuffix(got.Text[1], end) {
		t.Errorf("got %q", got.Text)
	}
	if _, err := ForAgent(Reply{}.WithNetwork(failed), errors.New("no")); !strings.HasPrefix(err.Error(), "no\nThe network restriction") {
		t.Errorf("got %v", err)
	}
	if got, _ := ForAgent(plain.WithNetwork(nil), nil); !slices.Equal(got.Text, []string{"done"}) {
		t.Errorf("got %q", got.Text)
	}
}
