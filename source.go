// Package computermcp embeds the image's build context, so that the host binary can build the image
// wherever it is installed. It sits at the root because go:embed cannot reach up.
package computermcp

import (
	"archive/tar"
	"bytes"
	"embed"
	"io/fs"
	"strings"
	"time"
)

//go:embed go.mod go.sum all:image all:cmd/computerd all:session all:heartbeat
//go:embed all:internal/api all:internal/version all:internal/guest all:internal/transfer all:internal/nearpath all:internal/wait
//go:embed all:internal/args all:internal/screentools all:internal/egress all:internal/tunnel
var source embed.FS

// BuildContext returns a tar archive of the Dockerfile and all that it copies. The same source gives the
// same bytes, whatever its tests and their fakes.
func BuildContext() ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasSuffix(entry.Name(), "test")):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		return addFile(w, path)
	})
	if err == nil {
		err = w.Close()
	}
	return archive.Bytes(), err
}

func addFile(w *tar.Writer, path string) error {
	content, err := source.ReadFile(path)
	if err != nil {
		return err
	}
	// Some tools take a time of zero for a missing file.
	header := tar.Header{Name: path, Mode: 0o644, Size: int64(len(content)), ModTime: time.Unix(1e9, 0)}
	if err := w.WriteHeader(&header); err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}
