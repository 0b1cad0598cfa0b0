package timeline

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"iter"
	"sync"
)

//go:embed export.html
var exportSource string

var exportPage = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(exportSource)) })

type step struct {
	Call
	Image          template.URL
	Previous, Next int // zero at either end
}

// Export writes a session as one HTML page that needs no other file and runs no script. It holds one
// call in memory at a time.
func (r *Recorder) Export(w io.Writer, session Session) error {
	numbers, err := r.numbers(session.ID)
	if err != nil {
		return err
	}
	var steps iter.Seq[step] = func(yield func(step) bool) {
		around := append(append([]int{0}, numbers...), 0)
		for i, number := range numbers {
			call, ok := r.call(session, number)
			s := step{Call: call, Previous: around[i], Next: around[i+2]}
			if image, kind := r.Image(session, number); image != nil {
				s.Image = template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(image))
			}
			if ok && !yield(s) {
				return
			}
		}
	}
	return exportPage().Execute(w, map[string]any{"Session": session, "Count": len(numbers), "Steps": steps})
}
