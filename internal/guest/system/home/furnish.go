//go:build linux

package home

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/proc"
)

// furnishing goes on if the owner cannot be changed, as on a share that lets everyone write.
const furnishing = `sudo -n sh -c 'chown "$1": "$2" && chmod 700 "$2"' - "$0" "$1"; cp -R /etc/skel/. "$1" && mkdir "$1/Downloads"`

// Furnish makes an empty volume a home folder. Docker fills a new one from the image, but a cluster gives it bare, and to root.
func Furnish(ctx context.Context) error {
	entries, err := os.ReadDir(api.Home)
	if err != nil || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() != "lost+found" }) {
		return nil //nolint:nilerr // a home that cannot be read may hold files, and Locked tells of it
	}
	var output proc.Tail
	cmd := exec.Command("sh", "-c", furnishing, api.User, api.Home)
	cmd.Stderr = &output
	child, err := proc.Start(cmd)
	if err == nil && (!child.Wait(ctx) || child.ExitCode() != 0) {
		err = fmt.Errorf("the new home folder cannot be set up: %s", output.String())
	}
	return err
}
