package surface

import (
	"context"
	"image"
)

// Wheel is a Pointer that can scroll what it is over.
type Wheel interface {
	// Turn turns it by so many notches to the right and down.
	Turn(ctx context.Context, notches image.Point) error
}

// Arrowed is the Node of a drop-down that a click in its middle may not open.
type Arrowed interface {
	// Arrow returns the part that does.
	Arrow() Node
}
