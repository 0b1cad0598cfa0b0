package native

import (
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"computer-mcp/internal/guest/surface"
)

// A cell's place is an image.Point of its column and row, which count from zero, and a range is an image.Rectangle.

var cellAddress = regexp.MustCompile(`^\$?([A-Z]{1,3})\$?([1-9]\d{0,7})$`)

// parseAddress reads an address such as "D17".
func parseAddress(text string) (at image.Point, ok bool) {
	parts := cellAddress.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if parts == nil {
		return at, false
	}
	for _, letter := range parts[1] {
		at.X = at.X*26 + int(letter-'A') + 1
	}
	at.Y, _ = strconv.Atoi(parts[2])
	return at.Sub(image.Pt(1, 1)), true
}

func columnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return columnName(column/26-1) + letter
}

func addressOf(at image.Point) string { return columnName(at.X) + strconv.Itoa(at.Y+1) }

func rangeName(r image.Rectangle) string {
	return addressOf(r.Min) + ":" + addressOf(r.Max.Sub(image.Pt(1, 1)))
}

func rangeOf(at image.Point) image.Rectangle { return image.Rect(at.X, at.Y, at.X+1, at.Y+1) }

func placesIn(r image.Rectangle) (places []image.Point) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			places = append(places, image.Pt(x, y))
		}
	}
	return places
}

// grid is what cells show, by their places.
type grid map[image.Point]string

// places returns them in reading order.
func (g grid) places() []image.Point {
	return slices.SortedFunc(maps.Keys(g), func(a, b image.Point) int {
		if a.Y != b.Y {
			return a.Y - b.Y
		}
		return a.X - b.X
	})
}

func (g grid) bounds() (r image.Rectangle) {
	for at := range g {
		r = r.Union(rangeOf(at))
	}
	return r
}

// rows returns the text of each row that has any.
func (g grid) rows() map[int]string {
	rows := map[int]string{}
	for _, at := range g.places() {
		rows[at.Y] = joinCells(rows[at.Y], g[at])
	}
	return rows
}

func joinCells(row, cell string) string {
	if row == "" || cell == "" {
		return row + cell
	}
	return row + surface.CellBreak + cell
}

// markdown leaves out empty rows and columns, which the numbers and letters then show.
func (g grid) markdown() (lines []string) {
	var columns []int
	for at := range g {
		columns = append(columns, at.X)
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)
	heads := []string{""}
	for _, x := range columns {
		heads = append(heads, columnName(x))
	}
	table := [][]string{heads}
	for _, y := range slices.Sorted(maps.Keys(g.rows())) {
		row := []string{strconv.Itoa(y + 1)}
		for _, x := range columns {
			row = append(row, g[image.Pt(x, y)])
		}
		table = append(table, row)
	}
	return markdownTable(table)
}

func markdownTable(rows [][]string) (lines []string) {
	for i, row := range rows {
		var line strings.Builder
		for _, cell := range row {
			fmt.Fprintf(&line, "| %s ", strings.ReplaceAll(surface.Tidy(cell), "|", `\|`))
		}
		lines = append(lines, line.String()+"|")
		if i == 0 {
			lines = append(lines, strings.Repeat("| --- ", len(row))+"|")
		}
	}
	return lines
}

const (
	// surveyed bounds the cells that one reading of a sheet asks for, since each takes two calls.
	surveyed = 6000
	// The first sampledRows show which of the first surveyedColumns are in use.
	sampledRows, surveyedColumns = 30, 60
)

// survey reads as much as it may of the range that can hold anything, from a row on, and returns the ranges that
// it did not get to. The columns that the first rows use come first. Read reports false once time is up.
func survey(used image.Rectangle, from int, read func(image.Rectangle) (grid, bool)) (found grid, unread []image.Rectangle) {
	found, left := grid{}, surveyed
	take := func(r image.Rectangle) {
		for ok := true; !r.Empty() && ok; {
			band := r
			band.Max.Y = r.Min.Y + min(r.Dy(), sampledRows, left/r.Dx())
			if band.Empty() {
				break
			}
			var cells grid
			if cells, ok = read(band); ok {
				maps.Copy(found, cells)
				left, r.Min.Y = left-band.Dx()*band.Dy(), band.Max.Y
			}
		}
		unread = append(unread, r)
	}
	right, below := min(used.Max.X, surveyedColumns), min(used.Max.Y, from+sampledRows)
	unread = append(unread, image.Rect(0, 0, right, from))
	take(image.Rect(0, from, right, below))
	busy := found.bounds().Max.X
	take(image.Rect(0, below, busy, used.Max.Y))
	take(image.Rect(busy, below, right, used.Max.Y))
	take(image.Rect(right, 0, used.Max.X, used.Max.Y))
	return found, slices.DeleteFunc(unread, image.Rectangle.Empty)
}
