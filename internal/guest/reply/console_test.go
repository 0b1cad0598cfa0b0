package reply

import (
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

func TestAConsole(t *testing.T) {
	read := func(c surface.Console, request api.Read) string {
		return told(Read(look.Console{Console: c}, request), nil)
	}
	two := surface.Console{Problems: []surface.Problem{
		{Kind: surface.Exception, Text: "Error:\n no", Address: "http://a/b.js", Line: 3, Count: 2},
		{Kind: surface.FailedRequest, Text: "404 for GET", Address: "http://a/c", Count: 1},
	}}
	const exception, request = "\nexception (2 times): Error: no at http://a/b.js line 3", "\nrequest: 404 for GET http://a/c"
	equal(t, read(two, api.Read{}), exception+request)
	equal(t, read(two, api.Read{Offset: 2}), request)
	equal(t, read(two, api.Read{Find: "b.js"}), exception)
	equal(t, read(surface.Console{}, api.Read{}), "\nNo errors, exceptions or failed requests since the page loaded.")
	equal(t, read(surface.Console{Unread: surface.ErrCrashed}, api.Read{}), "\nNone found.\nErrors and exceptions may be missing: the tab has crashed.")
}
