package mcp

import (
	"context"
	"slices"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"computer-mcp/internal/api"
	"computer-mcp/internal/args"
)

// tools is every tool, in the order of the reference.
var tools = []binder{
	startComputer, endSession,
	computerObserve, computerRead, computerAct, openPath, launchApp, askUser,
	shell, shellJob, setCwd, sharePort,
	listFiles, readFile, writeFile, editFile, fileTransfer,
	startDevTools, stopDevTools,
}

const callLimit = api.CallLimit

// tool is a tool whose schema and arguments come from the struct In, as package args describes.
type tool[In any] struct {
	name, title, description string
	effects                  effects
	run                      func(context.Context, *server, In) (api.Reply, error)

	limit func(*server, In) time.Duration // optional: the deadline, in place of callLimit
}

// effects become a tool's annotations. A tool is open world if it can reach the web, or show what came from there on
// the screen.
type effects struct{ readOnly, destructive, idempotent, openWorld bool }

// inSession is embedded in the input of every tool but start_computer.
type inSession struct {
	Session string `arg:"session,required" hint:"Id from start_computer."`
}

type binder interface {
	bind(*server) mcpserver.ServerTool
}

func (t tool[In]) bind(s *server) mcpserver.ServerTool {
	return mcpserver.ServerTool{
		Tool: mcpgo.Tool{
			Name:           t.name,
			Title:          t.title,
			Description:    t.description,
			RawInputSchema: args.Schema[In](),
			Annotations: mcpgo.ToolAnnotation{
				ReadOnlyHint:    &t.effects.readOnly,
				DestructiveHint: &t.effects.destructive,
				IdempotentHint:  &t.effects.idempotent,
				OpenWorldHint:   &t.effects.openWorld,
			},
		},
		Handler: func(ctx context.Context, request mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
			in, ignored, err := args.Decode[In](request.Params.RawArguments)
			// Gemini CLI adds this one to every call.
			ignored = slices.DeleteFunc(ignored, func(name string) bool { return name == "wait_for_previous" })
			var reply api.Reply
			if err == nil {
				reply, err = t.call(ctx, s, in, request.Params.Meta)
			}
			return result(reply, err, ignored), nil
		},
	}
}

func (t tool[In]) call(ctx context.Context, s *server, in In, meta *mcpgo.Meta) (api.Reply, error) {
	if err := ctx.Err(); err != nil {
		return api.Reply{}, err
	}
	limit := callLimit
	if t.limit != nil {
		limit = t.limit(s, in)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, overdue(limit))
	defer cancel()
	if meta != nil && meta.ProgressToken != nil {
		ctx = withProgress(ctx, meta.ProgressToken, t.name+" is still running")
	}
	reply, err := t.run(ctx, s, in)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return reply, err
}
