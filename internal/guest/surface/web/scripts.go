package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/conc/pool"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
)

//go:embed *.js
var sources embed.FS

// script is a JavaScript function.
type script string

// link returns the function of that name, with the files that it needs in its scope.
func link(name string, files ...string) script {
	var text strings.Builder
	for _, file := range append([]string{"shared.js"}, files...) {
		source, err := sources.ReadFile(file)
		if err != nil {
			panic(err)
		}
		text.Write(source)
	}
	return script(fmt.Sprintf("function () {\n%s\nreturn %s.apply(this, arguments) }", &text, name))
}

var (
	aimScript     = link("aim", "aim.js")
	catchUpScript = link("catchUp", "catchup.js")
	fieldScript   = link("field", "field.js")
	pdfScript     = link("showsPDF", "pdf.js")
	secretScript  = link("secret", "field.js", "secret.js")
	stateScript   = link("state", "state.js")

	// Watcher is the script that every document must run first.
	Watcher = fmt.Sprintf("globalThis.watcher ??= (%s)()", link("watch", "motion.js", "notices.js", "watch.js"))
)

// realm is one document, as a place to run scripts.
type realm struct {
	frame *browser.Frame
	id    string
}

func realmOf(frame *browser.Frame) realm { return realm{frame: frame, id: frame.ID} }

func (r realm) run(ctx context.Context, function script, result any, args ...any) error {
	list, err := json.Marshal(append([]any{}, args...)) // none would be null
	if err != nil {
		return err
	}
	return r.frame.EvaluateIn(ctx, r.id, fmt.Sprintf("(%s)(...%s)", function, list), result)
}

// askFrames runs a script in the frames below a page, and returns the first answer that is not null. It asks them
// all at once, so that one which hangs does not hide another.
func askFrames[T any](ctx context.Context, top *browser.Frame, function script, args ...any) (*T, realm) {
	type answer struct {
		value *T
		from  realm
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var found atomic.Pointer[answer]
	frames := pool.New()
	for _, frame := range append(framesBelow(top), top) {
		frames.Go(func() {
			ids, _ := frame.Inner(ctx)
			asking := pool.New().WithMaxGoroutines(maxQuestions)
			for _, id := range ids {
				asking.Go(func() {
					a := answer{from: realm{frame: frame, id: id}}
					if id != top.ID && a.from.run(ctx, function, &a.value, args...) == nil && a.value != nil {
						found.Store(&a)
						cancel()
					}
				})
			}
			asking.Wait()
		})
	}
	frames.Wait()
	if a := found.Load(); a != nil {
		return a.value, a.from
	}
	return nil, realm{}
}

// asObstacle words the failure of a script about one element.
func asObstacle(err error) error {
	if _, refused := errors.AsType[*cdp.Error](err); refused || errors.Is(err, browser.ErrNavigated) || errors.Is(err, cdp.ErrClosed) {
		return surface.ErrGone
	}
	if errors.Is(err, browser.ErrBlocked) {
		return surface.ErrBlocked
	}
	return err
}
