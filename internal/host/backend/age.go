package backend

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Age is an image's place in the order of upgrades. A part that is not known is zero.
type Age struct {
	Version string
	Created time.Time
}

// After reports whether a is known to be strictly newer than b: by version, then by creation time.
func (a Age) After(b Age) bool {
	ours, theirs := numbers(a.Version), numbers(b.Version)
	if ours == nil || theirs == nil {
		return false
	}
	if order := slices.Compare(ours, theirs); order != 0 {
		return order > 0
	}
	return !b.Created.IsZero() && a.Created.After(b.Created)
}

// AtLeast reports whether a is known to have that version or a later one.
func (a Age) AtLeast(version string) bool {
	return numbers(a.Version) != nil && !Age{Version: version}.After(Age{Version: a.Version})
}

// numbers reads a version such as 1.2.0, without its trailing zeros. It returns nil for anything else.
func numbers(version string) []uint64 {
	var parts []uint64
	for part := range strings.SplitSeq(version, ".") {
		number, err := strconv.ParseUint(part, 10, 64)
		if err != nil {
			return nil
		}
		parts = append(parts, number)
	}
	for len(parts) > 1 && parts[len(parts)-1] == 0 {
		parts = parts[:len(parts)-1]
	}
	return parts
}
