// Package widgets measures how the built binary acts by ref on other people's widget libraries.
//
// scripts/widgets.sh builds the pages. A case such as TestWidgets/select/mui-select-long is the widget
// at built/mui.html#select-long, and a page with no "#" lists its widgets.
package widgets

import (
	"os"
	"testing"

	"computer-mcp/e2e/harness"
)

// All cases take turns in one tab of one session.
var (
	server    *harness.Server
	sessionID string
)

func TestMain(m *testing.M) {
	os.Exit(harness.Main(func(t harness.T) int {
		if _, err := os.Stat("built/done"); err != nil {
			t.Fatalf("the pages are not built: run scripts/widgets.sh (%v)", err)
		}
		computer := harness.Build(t).NewComputer(t)
		server = computer.NewServer(t)
		s := server.NewSession(t)
		sessionID = s.ID
		computer.ServeFixtures(t)
		computer.ServeFolder(t, "built")
		s.Open("slow?ms=0")
		return m.Run()
	}))
}
