package transfer

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// FinishAdvice is for a folder's copy that stopped midway. A plain repeat would land inside it, as with cp -r.
const FinishAdvice = `repeat it with overwrite: true, "/." at the end of the source, and that folder as the destination`

// looksRepeated reports whether the folder that a copy went into may be an earlier copy of the same source: it has
// the source's name, or holds nothing that the source lacks.
func looksRepeated(copied string) bool {
	outer, name := filepath.Dir(copied), filepath.Base(copied)
	if filepath.Base(outer) == name {
		return true
	}
	listing, err := os.Open(outer)
	if err != nil {
		return false
	}
	defer func() { _ = listing.Close() }()
	for {
		names, err := listing.Readdirnames(64)
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		for _, other := range names {
			if _, err := os.Lstat(filepath.Join(copied, other)); err != nil && other != name {
				return false
			}
		}
	}
}

func repeatNote(copied string) string {
	outer := filepath.Dir(copied)
	which := "which already existed"
	if filepath.Base(outer) == filepath.Base(copied) {
		which = "an existing folder of the same name"
	}
	return "The copy went inside " + outer + ", " + which + ". If that is an unfinished copy, remove " + copied +
		", and finish the first: " + FinishAdvice + "."
}
