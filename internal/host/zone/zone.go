// Package zone finds the time zone that a computer takes from its host.
package zone

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// Host returns the host's time zone as a value for TZ.
func Host() string {
	for _, candidate := range append([]string{os.Getenv("TZ")}, systemZones()...) {
		if name := zoneName(candidate); name != "" {
			return name
		}
	}
	_, offset := time.Now().Zone()
	return fixedZone(offset)
}

// zoneName takes a name or the path of a zone file. It returns "" for a path that gives no name.
func zoneName(text string) string {
	text = strings.TrimPrefix(strings.TrimSpace(text), ":")
	if !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, ".") {
		return text
	}
	_, rest, _ := strings.Cut(text, "/zoneinfo")
	_, name, _ := strings.Cut(rest, "/") // macOS also has zoneinfo.default
	return strings.TrimPrefix(name, "posix/")
}

// fixedZone names an offset in seconds east of UTC. Both forms count west as positive, and Chromium
// understands only the first.
func fixedZone(offset int) string {
	if offset%3600 == 0 {
		return fmt.Sprintf("Etc/GMT%+d", -offset/3600)
	}
	east, west := "+", "-"
	if offset < 0 {
		east, west, offset = west, east, -offset
	}
	hours, minutes := offset/3600, offset/60%60
	return fmt.Sprintf("<%s%02d%02d>%s%d:%02d", east, hours, minutes, west, hours, minutes)
}
