//go:build !linux

package transfer

import (
	"os"
	"time"
)

func (f *folder) write(name string, _ bool, fill func(*os.File) error, modified time.Time) error {
	return f.writeNamed(name, fill, modified)
}

// setLinkTime does nothing, since os.Root can only set the time of a link's target.
func (*folder) setLinkTime(string, time.Time) {}
