//go:build linux

// Package home finds out whether the home folder is why something failed.
package home

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
)

// Locked returns an error that gives the fix if the home folder's owner or mode keeps its user out.
func Locked() error {
	err := unix.Access(api.Home, unix.R_OK|unix.W_OK|unix.X_OK)
	if !errors.Is(err, unix.EACCES) {
		return nil
	}
	// The working folder comes first, since no command starts in one that it cannot enter.
	return fmt.Errorf("the home folder %s cannot be used (%w); call set_cwd with /, "+
		"run `sudo chown %s: ~ && chmod u+rwx ~` in shell, and try again", api.Home, err, api.User)
}
