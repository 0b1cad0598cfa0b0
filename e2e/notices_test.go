package e2e

import "testing"

func TestImageHoldsTheLicencesThatItsNoticesName(t *testing.T) {
	const folder = "/usr/share/doc/computer-mcp/"
	found := computer.Exec(t, "ls -d $(grep '^  /' "+folder+"NOTICES.txt)")
	wantText(t, found, "novnc", "chrome-devtools-mcp", "lists/copyright")
	wantText(t, computer.Exec(t, "cat "+folder+"computerd.txt"), "======== Go go1", "github.com/jezek/xgb@", "Redistribution and use")
}
