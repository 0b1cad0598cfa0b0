package web

import (
	"math"
	"strconv"
	"strings"

	"computer-mcp/internal/guest/surface"
)

const (
	transparent = "rgba(0, 0, 0, 0)"
	// leastContrast is in any one of red, green and blue, of 255.
	leastContrast = 12
)

type colour struct {
	rgb   [3]float64
	alpha float64
}

var (
	lightCanvas = colour{rgb: [3]float64{255, 255, 255}, alpha: 1}
	darkCanvas  = colour{rgb: [3]float64{18, 18, 18}, alpha: 1}
)

// parseColour knows the computed form of a colour in sRGB.
func parseColour(text string) (c colour, known bool) {
	form, list, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	if form != "rgb" && form != "rgba" {
		return c, false
	}
	numbers, i := [4]float64{3: 1}, 0
	for number := range strings.SplitSeq(list, ", ") {
		numbers[min(i, 3)], _ = strconv.ParseFloat(number, 64)
		i++
	}
	return colour{rgb: [3]float64(numbers[:3]), alpha: numbers[3]}, true
}

func (c colour) over(behind colour) colour {
	for i := range c.rgb {
		behind.rgb[i] += (c.rgb[i] - behind.rgb[i]) * c.alpha
	}
	return behind
}

func (c colour) resembles(other colour) bool {
	for i := range c.rgb {
		if math.Abs(c.rgb[i]-other.rgb[i]) >= leastContrast {
			return false
		}
	}
	return true
}

// ground is the background that a node's ancestors give it.
type ground struct {
	from   *node // the nearest that paints one
	colour colour
	known  bool
}

// under returns the ground inside an element.
func (g ground) under(n *node) ground {
	if n.tag == "html" && n.parent.parent == nil {
		// Only the colour of its text shows whether the page's canvas is the dark one.
		g = ground{colour: lightCanvas, known: true}
		if ink, _ := parseColour(n.style(fillStyle)); ink.resembles(lightCanvas) {
			g.colour = darkCanvas
		}
	}
	if n.style(imageStyle) != "none" {
		return ground{from: n}
	}
	if n.style(groundStyle) == transparent {
		return g
	}
	paint, known := parseColour(n.style(groundStyle))
	return ground{from: n, colour: paint.over(g.colour), known: known && (g.known || paint.alpha == 1)}
}

// hides reports whether a text lies on the ground and has its colour.
func (g ground) hides(text *node, fill string) bool {
	if from := g.from; from != nil {
		if from.tag != "html" && from.tag != "body" && !from.clips() && !surface.Middle(text.box).In(from.box) {
			return false
		}
		if !g.known {
			return from.style(imageStyle) == "none" && from.style(groundStyle) == fill
		}
	}
	ink, known := parseColour(fill)
	return known && g.known && ink.over(g.colour).resembles(g.colour)
}

// pictured reports whether the ground is an image that is hardly larger than a text.
func (g ground) pictured(text *node) bool {
	const lines = 4
	return g.from != nil && g.from.style(imageStyle) != "none" && g.from.box.Dy() <= lines*text.box.Dy()
}
