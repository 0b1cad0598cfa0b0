package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
)

// ErrBlocked means that the page cannot answer now: it shows a dialog, has crashed or has closed.
var ErrBlocked = errors.New("the page is not running")

// call sends a command to a page or frame, and gives up when the tab's page is blocked.
func (t *Tab) call(ctx context.Context, to *target, method string, params cdp.Params, result any) error {
	b := t.browser
	b.mu.Lock()
	interrupt, blocked := t.page.interrupt, t.page.dialog != nil || t.page.crashed || b.targets[to.session] == nil
	b.mu.Unlock()
	if blocked {
		return ErrBlocked
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-interrupt:
			cancel(ErrBlocked)
		case <-ctx.Done():
		}
	}()
	return b.conn.Call(ctx, to.session, method, params, result)
}

type scriptReply struct {
	Result           struct{ Value json.RawMessage }
	ExceptionDetails *struct {
		Exception struct{ Description string }
	}
}

func (r *scriptReply) into(result any) error {
	if r.ExceptionDetails != nil {
		return errors.New(r.ExceptionDetails.Exception.Description)
	}
	if result == nil || r.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(r.Result.Value, result)
}

// State is how much is going on in a page.
type State int

// The states, calmest first.
const (
	Resting  State = iota
	Spinning       // an endless animation has begun
	Changing       // a transition is under way, or the page is between documents
)

// afterFrame waits for the next frame, before which the page handles pending input. It then gives the State
// from the animations in view that began within the last age ms. The timer is for a page that draws no
// frames, such as one still blocked on its style sheets.
const afterFrame = `(age => new Promise(done => { requestAnimationFrame(done); setTimeout(done, 250) }).then(() =>
  Math.max(0, ...document.getAnimations().slice(0, 200).map(a => {
    const box = a.effect?.target?.getBoundingClientRect();
    if (a.playState !== 'running' || a.timeline !== document.timeline || a.currentTime > age) return 0;
    if (!(box?.bottom >= 0 && box.top <= innerHeight)) return 0;
    return a.effect.getComputedTiming().endTime - a.currentTime < 2500 ? 2 : 1;
  }))))(%d)`

// AwaitFrame waits until the page has handled its pending input and begun a frame, and returns its state,
// ignoring animations older than age. A blocked page is resting.
func (t *Tab) AwaitFrame(ctx context.Context, age time.Duration) (state State) {
	top, err := t.Frames()
	if err == nil {
		err = top.Evaluate(ctx, fmt.Sprintf(afterFrame, age.Milliseconds()), &state)
	}
	if err != nil && !errors.Is(err, ErrBlocked) && !errors.Is(err, cdp.ErrClosed) {
		return Changing
	}
	return state
}
