package act

import (
	"encoding/json"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
)

// FutileLimit is how often in a row the same batch may change nothing.
const FutileLimit = 3

// repeats counts identical batches in a row that have changed nothing.
type repeats struct {
	signature string
	began     time.Time // of the last one
	handovers int       // to a person, by then
	count     int
}

// signature identifies a batch whose only input is blind. It is empty for one that may always be repeated.
func signature(request api.Act, steps []step) string {
	blind := false
	for _, s := range steps {
		if s.sends && !s.blind {
			return ""
		}
		blind = blind || s.blind
	}
	if !blind {
		return ""
	}
	text, _ := json.Marshal(request.Actions)
	return string(text)
}

// futile notes a batch, and reports whether it has proved futile. A batch is judged only when the next
// begins, so that a late result counts too.
func (r *repeats) futile(s *screen.Screen, signature string, began time.Time) bool {
	_, handovers := s.Controlled()
	same := signature != "" && signature == r.signature && handovers == r.handovers
	count := 0
	if same && !s.LastEffect().After(r.began) {
		count = min(r.count+1, FutileLimit)
	}
	*r = repeats{signature: signature, began: began, handovers: handovers, count: count}
	return count == FutileLimit
}
