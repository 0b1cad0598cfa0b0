package surface

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"strconv"
)

// The sides of a viewport, in CSS pixels.
const (
	shortestSide = 200
	longestSide  = 4000
	touchBelow   = 600
)

// Visit is an address for a tab to show. An empty one is a blank page.
type Visit struct {
	Address string
	Device  Device
}

// Device is what a tab tells its pages that they are shown on. The zero value is the screen as it is.
type Device struct {
	Viewport image.Point // in CSS pixels
	Dark     bool
}

// Sized reports whether the device has a viewport of its own.
func (d Device) Sized() bool { return d.Viewport != image.Point{} }

// Touch reports whether it is as narrow as a phone.
func (d Device) Touch() bool { return d.Sized() && d.Viewport.X < touchBelow }

var viewportForm = regexp.MustCompile(`^\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*$`)

// ParseViewport reads a size such as 390x844. No text is no size.
func ParseViewport(text string) (size image.Point, err error) {
	if text == "" {
		return size, nil
	}
	if sides := viewportForm.FindStringSubmatch(text); sides != nil {
		size.X, _ = strconv.Atoi(sides[1])
		size.Y, _ = strconv.Atoi(sides[2])
	}
	if min(size.X, size.Y) < shortestSide || max(size.X, size.Y) > longestSide {
		return image.Point{}, fmt.Errorf(`viewport is %.40q and must be a width and a height of %d to %d, such as "390x844"`, text, shortestSide, longestSide)
	}
	return size, nil
}

// Inset is a surface whose content may fill only a part of its window.
type Inset interface {
	// Content returns where that is on the screen. It is empty if that is not known.
	Content(context.Context) image.Rectangle
}
