package screen

import (
	"errors"
	"time"

	"computer-mcp/internal/guest/screen/motion"
)

const futileLimit = 3

// repeats counts identical batches in a row that have changed nothing.
type repeats struct {
	signature string
	began     time.Time // of the last one
	futile    int
}

var errFutile = errors.New("refused: this same batch has run 3 times in a row and changed nothing on the screen. " +
	"Change approach: observe with force or a region to check the target, aim elsewhere, scroll, or use the keyboard")

// checkRepeat refuses a batch that has proved futile. An empty signature is one that may always be repeated.
// A batch is judged only when the next begins, so that a late result counts too.
func (b *batch) checkRepeat(signature string) error {
	r := &b.repeats
	var changed time.Time
	b.withTracker(func(t *motion.Tracker) { changed = t.Affected() })
	switch {
	case signature == "" || signature != r.signature || changed.After(r.began):
		r.futile = 0
	case r.futile < futileLimit:
		r.futile++
	}
	r.signature, r.began = signature, b.began
	if r.futile == futileLimit {
		return errFutile
	}
	return nil
}
