package surfacetest

import (
	"context"

	"computer-mcp/internal/guest/surface"
)

// Console is empty.
func (f *Fake) Console(context.Context) (surface.Console, error) {
	return surface.Console{About: f.now().About}, f.now().Err
}
