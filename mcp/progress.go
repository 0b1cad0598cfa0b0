package mcp

import (
	"context"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"computer-mcp/internal/stdio"
)

const progressEvery = 2 * time.Second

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
