package backup

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/klauspost/compress/zstd"

	"computer-mcp/internal/api"
)

const format = 1

// Manifest is an archive's first entry.
type Manifest struct {
	Version  int       `json:"version"`
	Computer string    `json:"computer"`
	Created  time.Time `json:"created"`
	Release  string    `json:"release"` // of the program that asked for it
}

var (
	errForeign = errors.New("is no backup of a computer; give a file that `computer-mcp backup` wrote")
	errCut     = errors.New("is cut short; copy it again, or use another backup")
)

// inspect reads an archive's manifest and, with whole, the rest against its checksum. Its errors go on from the file's name.
func inspect(archive io.Reader, whole bool) (m Manifest, err error) {
	plain, err := zstd.NewReader(archive, zstd.WithDecoderMaxWindow(api.BackupWindow))
	if err != nil {
		return m, err
	}
	defer plain.Close()
	entries := tar.NewReader(plain)
	header, err := entries.Next()
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, zstd.ErrMagicMismatch), errors.Is(err, tar.ErrHeader), err == nil && header.Name != api.BackupManifest:
		return m, errForeign
	case err != nil:
		return m, damage(err)
	case json.NewDecoder(io.LimitReader(entries, 1<<20)).Decode(&m) != nil || m.Version < 1:
		return m, errForeign
	case m.Version > format:
		return m, fmt.Errorf("is in format %d, of release %.20s; upgrade computer-mcp to restore it", m.Version, m.Release)
	case !whole:
		return m, nil
	}
	var end ending
	if _, err := plain.WriteTo(&end); err != nil {
		return m, damage(err)
	}
	if end.zeros < endOfTar {
		return m, errCut
	}
	return m, nil
}

func damage(cause error) error {
	if _, unread := errors.AsType[*fs.PathError](cause); unread {
		return fmt.Errorf("cannot be read: %w", cause)
	}
	if errors.Is(cause, io.ErrUnexpectedEOF) {
		return errCut
	}
	return fmt.Errorf("is damaged (%w); copy it again, or use another backup", cause)
}

// endOfTar is how many zeros end a tar archive. Tar itself does not miss them.
const endOfTar = 1024

// ending counts the zeros at the end of what it is given, as far as that matters.
type ending struct{ zeros int }

func (e *ending) Write(p []byte) (int, error) {
	last := p[max(0, len(p)-endOfTar):]
	rest := len(bytes.TrimRight(last, "\x00"))
	if rest > 0 {
		e.zeros = 0
	}
	e.zeros = min(e.zeros+len(last)-rest, endOfTar)
	return len(p), nil
}
