package look

import (
	"context"

	"computer-mcp/internal/guest/surface"
)

// Console is what has gone wrong in the browser's foremost tab.
type Console struct {
	Situation Situation
	Console   surface.Console
}

func (Console) isReading() {}

func (l *Looker) readConsole(ctx context.Context) (Reading, error) {
	console, err := l.surfaces.Console(ctx)
	if err != nil {
		return nil, err
	}
	return Console{Situation: Situation{Front: console.About, Events: l.surfaces.Events()}, Console: console}, nil
}
