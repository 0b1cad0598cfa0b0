package cdp

import (
	"context"
	"time"
)

// Release lets a target run that was held back at its start, and detaches from it. It waits in between: a service
// worker that is left before it has heard stays held for good.
func (c *Conn) Release(parent, session string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_ = c.Call(ctx, session, "Runtime.runIfWaitingForDebugger", nil, nil) // it may have ended
	c.Send(parent, "Target.detachFromTarget", Params{"sessionId": session})
}
