package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg" // for the size of a screenshot
	_ "image/png"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	bytesPerToken  = 4
	pixelsPerToken = 750
)

type cost struct {
	calls, images                           int
	textTokens, imageTokens, argumentTokens int
}

func (c *cost) reply() int { return c.textTokens + c.imageTokens }

func (c *cost) add(more cost) {
	c.calls += more.calls
	c.images += more.images
	c.textTokens += more.textTokens
	c.imageTokens += more.imageTokens
	c.argumentTokens += more.argumentTokens
}

func tokens(amount, perToken int) int { return (amount + perToken - 1) / perToken }

// meter gives the cost of one call. The arguments count as compact JSON, however they were laid out.
func meter(arguments string, result *mcp.CallToolResult) (cost, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(arguments)); err != nil {
		return cost{}, err
	}
	spent := cost{calls: 1, argumentTokens: tokens(compact.Len(), bytesPerToken)}
	textBytes := 0
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			textBytes += len(block.Text)
		case *mcp.ImageContent:
			size, _, err := image.DecodeConfig(bytes.NewReader(block.Data))
			if err != nil {
				return cost{}, fmt.Errorf("measuring the reply's image: %w", err)
			}
			spent.images++
			spent.imageTokens += tokens(size.Width*size.Height, pixelsPerToken)
		default:
			return cost{}, fmt.Errorf("cannot measure a block of type %T", block)
		}
	}
	spent.textTokens = tokens(textBytes, bytesPerToken)
	return spent, nil
}

// table reports on the tasks that were begun. unmet has, for each task, what its check misses, or "" if nothing.
func table(tasks []*task, unmet map[string]string) string {
	var rows, notes strings.Builder
	const layout = "%-18s %8v %6v %6v %12v %12v %12v %15v\n"
	row := func(name, finished string, c cost) {
		fmt.Fprintf(&rows, layout, name, finished, c.calls, c.images, c.textTokens, c.imageTokens, c.reply(), c.argumentTokens)
	}
	fmt.Fprintf(&rows, layout, "task", "finished", "calls", "images", "text tokens", "image tokens", "reply tokens", "argument tokens")
	var total cost
	var begun, finished int
	for _, t := range tasks {
		if !t.begun {
			continue
		}
		begun++
		total.add(t.cost)
		if missing, checked := unmet[t.Name]; checked && missing == "" {
			finished++
			row(t.Name, "yes", t.cost)
		} else {
			row(t.Name, "no", t.cost)
			fmt.Fprintf(&notes, "%s: %s\n", t.Name, missing)
		}
	}
	row("total", fmt.Sprintf("%d/%d", finished, begun), total)
	if begun < len(tasks) {
		fmt.Fprintf(&notes, "not begun: %d of %d\n", len(tasks)-begun, len(tasks))
	}
	return rows.String() + "\n" + notes.String()
}
