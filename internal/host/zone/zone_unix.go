//go:build unix

package zone

import (
	"os"
	"path/filepath"
)

func systemZones() []string {
	link, _ := os.Readlink("/etc/localtime")
	target, _ := filepath.EvalSymlinks("/etc/localtime")
	written, _ := os.ReadFile("/etc/timezone")
	return []string{link, target, string(written)}
}
