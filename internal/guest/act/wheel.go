package act

import (
	"context"
	"image"

	"computer-mcp/internal/guest/screen/input"
)

// Turn makes the pointer a surface.Wheel.
func (p pointer) Turn(ctx context.Context, notches image.Point) error {
	for wheel, count := range map[input.Button]int{
		input.WheelDown: notches.Y, input.WheelUp: -notches.Y, input.WheelRight: notches.X, input.WheelLeft: -notches.X,
	} {
		if count > 0 {
			p.devices.Click(wheel, count)
		}
	}
	return p.devices.Delivered(ctx)
}
