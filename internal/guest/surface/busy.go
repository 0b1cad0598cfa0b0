package surface

import (
	"context"
	"time"

	"computer-mcp/internal/guest/screen"
)

// Busy is the surface of a window whose program did not say in time what the window shows.
type Busy struct{ Window screen.Window }

// About knows only the window.
func (b Busy) About() About { return About{Window: b.Window, Title: b.Window.Title} }

// List fails.
func (Busy) List(context.Context, Query) (Listing, error) { return Listing{}, ErrBusy }

// Text fails.
func (Busy) Text(context.Context) (Text, error) { return Text{}, ErrBusy }

// PlainText fails.
func (Busy) PlainText(context.Context) (string, error) { return "", ErrBusy }

// Focus fails.
func (Busy) Focus(context.Context) (Field, error) { return Field{}, ErrBusy }

// CatchUp has not.
func (Busy) CatchUp(context.Context, time.Time) Activity { return Shifting }
