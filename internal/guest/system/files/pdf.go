//go:build linux

package files

import (
	"context"
	"fmt"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/clip"
	"computer-mcp/internal/guest/system/pdf"
)

// readPDF takes the request's offset and limit for pages.
func readPDF(ctx context.Context, path string, request api.ReadFile) (api.Reply, error) {
	const forNotes = 500
	text, err := pdf.Document{Path: path}.Read(ctx, max(request.Offset, 1), request.Limit, clip.Limit-forNotes)
	if err != nil {
		return api.Reply{}, fmt.Errorf("the PDF %s %w", path, err)
	}
	var blocks, notes []string
	if text.Blank() {
		notes = append(notes, fmt.Sprintf("[no text on pages %d to %d of %d, which may be scanned; look at them with open_path, "+
			"or make images for read_file with pdftoppm -png in shell]", text.First, text.Last(), text.Total))
	} else {
		blocks = append(blocks, text.String())
	}
	if text.Cut {
		notes = append(notes, fmt.Sprintf("[page %d is too long to give whole; use shell with pdftotext]", text.First))
	}
	if text.Damaged {
		notes = append(notes, "[the PDF has errors, so some text may be missing]")
	}
	if text.Last() < text.Total {
		notes = append(notes, fmt.Sprintf("[more pages follow from offset %d]", text.Last()+1))
	}
	if len(notes) > 0 {
		blocks = append(blocks, strings.Join(notes, "\n"))
	}
	return api.TextReply(blocks...), nil
}
