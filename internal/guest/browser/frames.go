package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
)

// Frame is a tab's page, or a frame in it that runs in another process. Frames that share a process are
// reached through the nearest such Frame above them. It stands for one document, and fails after a navigation.
type Frame struct {
	ID       string
	Address  string
	Parent   *Frame
	Children []*Frame
	Tab      *Tab

	target   *target
	document int
	memo     *atomic.Value
}

// ErrNavigated means that a frame has closed or shows another document.
var ErrNavigated = errors.New("the page has changed")

// Frames returns the tab's page, with the frames below it.
func (t *Tab) Frames() (*Frame, error) {
	if t.page == nil {
		return nil, ErrNavigated
	}
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.frame(t.page, nil), nil
}

func (t *Tab) frame(of *target, parent *Frame) *Frame {
	f := &Frame{ID: of.id, Address: of.address, memo: of.memo, Parent: parent, Tab: t, target: of, document: of.documents}
	for _, child := range t.browser.targets {
		if child.parent == of && child.kind == "iframe" {
			f.Children = append(f.Children, t.frame(child, f))
		}
	}
	slices.SortFunc(f.Children, func(a, b *Frame) int { return a.target.serial - b.target.serial })
	return f
}

// WithAllBelow returns the frame and those below it, the outer ones first.
func (f *Frame) WithAllBelow() []*Frame {
	frames := []*Frame{f}
	for i := 0; i < len(frames); i++ {
		frames = append(frames, frames[i].Children...)
	}
	return frames
}

// Memo keeps one value for as long as the frame shows this document.
func (f *Frame) Memo() *atomic.Value { return f.memo }

// Key tells this document from every other. Node ids alone do not: each process counts its own.
func (f *Frame) Key() string { return fmt.Sprintf("%s.%d", f.target.session, f.document) }

// Attached reports whether the frame is still in its page, with this document or another.
func (f *Frame) Attached() bool {
	b := f.Tab.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.targets[f.target.session] != nil
}

func (f *Frame) current() bool {
	b := f.Tab.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.targets[f.target.session] != nil && f.target.documents == f.document
}

// Call sends a command to the frame.
func (f *Frame) Call(ctx context.Context, method string, params cdp.Params, result any) error {
	if !f.current() {
		return ErrNavigated
	}
	err := f.Tab.call(ctx, f.target, method, params, result)
	if !f.current() {
		return ErrNavigated
	}
	return err
}

const worldName = "computer"

// World returns our own script context in the frame of that id, which the page can neither see nor alter.
func (f *Frame) World(ctx context.Context, frameID string) (int, error) {
	var world struct{ ExecutionContextID int }
	err := f.Call(ctx, "Page.createIsolatedWorld", cdp.Params{"frameId": frameID, "worldName": worldName}, &world)
	return world.ExecutionContextID, err
}

// Evaluate runs an expression in our world, and awaits its value.
func (f *Frame) Evaluate(ctx context.Context, expression string, result any) error {
	return f.EvaluateIn(ctx, f.ID, expression, result)
}

// EvaluateIn is Evaluate for any of the frames that Inner returns.
func (f *Frame) EvaluateIn(ctx context.Context, frameID, expression string, result any) error {
	world, err := f.World(ctx, frameID)
	if err != nil {
		return err
	}
	return f.script(ctx, "Runtime.evaluate", cdp.Params{"expression": expression, "contextId": world}, result)
}

// EvaluateAsPage is Evaluate in the document's own world. It is for the browser's own documents.
func (f *Frame) EvaluateAsPage(ctx context.Context, expression string, result any) error {
	return f.script(ctx, "Runtime.evaluate", cdp.Params{"expression": expression}, result)
}

type frameTree struct {
	Frame       struct{ ID string }
	ChildFrames []frameTree
}

// Inner returns the ids of the frame and of those below it in the same process, the outer ones first.
func (f *Frame) Inner(ctx context.Context) (ids []string, err error) {
	var reply struct{ FrameTree frameTree }
	if err := f.Call(ctx, "Page.getFrameTree", nil, &reply); err != nil {
		return nil, err
	}
	for trees := []frameTree{reply.FrameTree}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
		ids = append(ids, trees[0].Frame.ID)
	}
	return ids, nil
}

// Apply calls a function with a remote object as this, and awaits its value.
func (f *Frame) Apply(ctx context.Context, objectID, function string, result any, args ...any) error {
	arguments := make([]cdp.Params, len(args))
	for i, arg := range args {
		arguments[i] = cdp.Params{"value": arg}
	}
	return f.script(ctx, "Runtime.callFunctionOn", cdp.Params{"objectId": objectID, "functionDeclaration": function, "arguments": arguments}, result)
}

func (f *Frame) script(ctx context.Context, method string, params cdp.Params, result any) error {
	var reply scriptReply
	params["awaitPromise"], params["returnByValue"] = true, true
	if err := f.Call(ctx, method, params, &reply); err != nil {
		return err
	}
	return reply.into(result)
}

// Send issues a command and does not wait for its answer.
func (f *Frame) Send(method string, params cdp.Params) {
	f.Tab.browser.conn.Send(f.target.session, method, params)
}

// Show makes the tab the one that its window shows, unless it is already.
func (t *Tab) Show(ctx context.Context) error {
	tabs, err := t.browser.tabs(ctx)
	if err != nil || slices.ContainsFunc(tabs, func(now *Tab) bool { return now.ID == t.ID && now.Active }) {
		return err
	}
	return t.activate(ctx)
}

// Report adds what a page has told of to the browser's events.
func (t *Tab) Report(event surface.Event) { t.browser.news.add(event) }
