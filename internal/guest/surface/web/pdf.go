package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/pdf"
	"computer-mcp/internal/wait"
)

const (
	// pdfViewer is where Chromium's own viewer is served from.
	pdfViewer    = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/"
	maxPDFBytes  = 50 << 20
	maxPDFText   = 2 << 20
	pdfLoadLimit = 3 * time.Second
	pdfDataLimit = 10 * time.Second
	pdfsLimit    = 30 * time.Second
	saveAdvice   = "save it with the viewer's download button and use read_file"
)

var pdfDataScript = link("pdfData", "pdfdata.js")

// pdfStates say why the viewer has no file to give.
var pdfStates = map[string]error{
	"loading": errors.New("is still loading; read again"),
	"locked":  errors.New("is encrypted, and the viewer asks for its password"),
	"failed":  errors.New("is damaged or did not arrive, and the viewer cannot show it"),
	"large":   errors.New("is over 50 MB; " + saveAdvice),
}

func isPDFViewer(f *browser.Frame) bool { return strings.HasPrefix(f.Address, pdfViewer) }

func (d *document) pdfViewers() []*browser.Frame {
	return slices.DeleteFunc(d.page.top.WithAllBelow(), func(f *browser.Frame) bool { return !isPDFViewer(f) })
}

// dropPDFViewers takes the viewers' own toolbars and thumbnails out of a page.
func dropPDFViewers(n *node) {
	n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child.in != n.in && isPDFViewer(child.in.frame) })
	for _, child := range n.children {
		dropPDFViewers(child)
	}
}

// textWithPDFs writes a page's text, and then that of the PDFs which it is or holds. An error says why some of that is missing.
func (d *document) textWithPDFs(ctx context.Context, write func(root *node) string) (all string, gap error) {
	ctx, cancel := context.WithTimeout(ctx, pdfsLimit)
	defer cancel()
	viewers := d.pdfViewers()
	if len(viewers) > 0 {
		dropPDFViewers(d.root)
	}
	all = write(d.root)
	var isPDF bool
	if all == "" && len(viewers) == 0 && d.page.top.Evaluate(ctx, "document.contentType === 'application/pdf'", &isPDF) == nil && isPDF {
		return "", fmt.Errorf("the PDF %w", pdfStates["loading"])
	}
	for _, viewer := range viewers {
		text, err := readPDF(ctx, viewer)
		switch {
		case err != nil:
		case text.Blank():
			err = errors.New("has no text, and may be scanned; a screenshot shows it")
		case text.Cut || text.Last() < text.Total:
			err = fmt.Errorf("is too long to give past page %d; %s", text.Last(), saveAdvice)
		case text.Damaged:
			err = errors.New("has errors, so some text may be missing")
		}
		if !text.Blank() {
			all = strings.TrimSpace(all + "\n\n" + text.String())
		}
		if err != nil {
			gap = fmt.Errorf("the PDF %w", err)
		}
	}
	return all, gap
}

// findInPDFs says where a PDF holds what is searched for, since its text is in no element.
func (d *document) findInPDFs(ctx context.Context, q surface.Query) error {
	for _, viewer := range d.pdfViewers() {
		text, err := readPDF(ctx, viewer)
		if err != nil {
			return fmt.Errorf("the PDF %w", err)
		}
		if i := slices.IndexFunc(text.Pages, func(page string) bool { return q.Matches(page) }); i >= 0 {
			return fmt.Errorf(`the PDF holds it, first on page %d; what: "text" reads that`, text.First+i)
		}
	}
	return nil
}

// readPDF reads a viewer's document only once.
func readPDF(ctx context.Context, viewer *browser.Frame) (pdf.Text, error) {
	if text, ok := viewer.Memo().Load().(pdf.Text); ok {
		return text, nil
	}
	var answer struct {
		State  string
		Blocks [][]byte
	}
	asking, cancel := context.WithTimeout(ctx, pdfDataLimit)
	defer cancel()
	var err error
	wait.Until(asking, pdfLoadLimit, func() bool {
		err = viewer.EvaluateAsPage(asking, fmt.Sprintf("(%s)(%d)", pdfDataScript, maxPDFBytes), &answer)
		return err != nil || answer.State != "loading"
	})
	if err != nil {
		return pdf.Text{}, errors.New("could not be had from the viewer; " + saveAdvice)
	}
	if err := pdfStates[answer.State]; err != nil {
		return pdf.Text{}, err
	}
	text, err := pdf.Document{Data: slices.Concat(answer.Blocks...)}.Read(ctx, 1, 0, maxPDFText)
	if err == nil && ctx.Err() == nil {
		viewer.Memo().Store(text)
	}
	return text, err
}
