package mcp

import (
	"context"
	"sync/atomic"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"computer-mcp/internal/host/stdio"
)

const progressEvery = 2 * time.Second

type statusKey struct{}

type status = atomic.Pointer[func() string]

// withProgress starts a call's progress notifications, which carry the message until setStatus is called.
func withProgress(ctx context.Context, token mcpgo.ProgressToken, message string) context.Context {
	var current status
	current.Store(new(func() string { return message }))
	go reportProgress(ctx, token, func() string { return (*current.Load())() })
	return context.WithValue(ctx, statusKey{}, &current)
}

// setStatus gives the call's progress notifications, if it has any, their message.
func setStatus(ctx context.Context, message func() string) {
	if current, ok := ctx.Value(statusKey{}).(*status); ok {
		current.Store(&message)
	}
}

// reportProgress tells the client that a call is alive, in seconds so far, until ctx ends.
func reportProgress(ctx context.Context, token mcpgo.ProgressToken, status func() string) {
	for elapsed := progressEvery; ; elapsed += progressEvery {
		select {
		case <-ctx.Done():
			return
		case <-time.After(progressEvery):
			stdio.Notify(ctx, "notifications/progress",
				mcpgo.ProgressNotificationParams{ProgressToken: token, Progress: elapsed.Seconds(), Message: status()})
		}
	}
}
