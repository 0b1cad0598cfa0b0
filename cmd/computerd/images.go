//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"computer-mcp/internal/guest/daemon"
)

// maxImages keeps a loop that takes screenshots from filling the disk.
const maxImages = 500

func savedNote(path string) string { return "Saved the image as " + path + "; read_file shows it." }

// saveImage uses a folder that goes with the session, and removes the oldest images there.
func saveImage(data []byte, kind string) (string, error) {
	folder := cmp.Or(os.Getenv(daemon.OutputVariable), os.TempDir())
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	saved, _ := filepath.Glob(filepath.Join(folder, "image-*")) // in the order of their times
	for _, path := range saved[:max(0, len(saved)+1-maxImages)] {
		_ = os.Remove(path)
	}
	file, err := os.CreateTemp(folder, fmt.Sprintf("image-%d-*.%s", time.Now().UnixMilli(), strings.TrimPrefix(kind, "image/")))
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}
