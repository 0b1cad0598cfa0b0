package clients

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

const byteOrderMark = "\uFEFF"

// file is a configuration as it was read. One that is missing is empty.
type file struct {
	path   string
	target string // with links followed
	exists bool
	mode   fs.FileMode
	mark   string
	text   string // after the mark
}

func readFile(path string) (file, error) {
	f := file{path: path, target: path, mode: 0o600}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	var info fs.FileInfo
	var content []byte
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		info, err = os.Stat(target)
	}
	if err == nil {
		content, err = os.ReadFile(target)
	}
	if err != nil {
		return f, fmt.Errorf("%s cannot be read (%w); mend that, and run this again", path, err)
	}
	f.target, f.exists, f.mode, f.text = target, true, info.Mode().Perm(), string(content)
	if strings.Contains(f.text, "\x00") {
		return f, fmt.Errorf("%s is not in UTF-8, and may be in UTF-16; save it as UTF-8, and run this again", path)
	}
	if text, marked := strings.CutPrefix(f.text, byteOrderMark); marked {
		f.mark, f.text = byteOrderMark, text
	}
	return f, nil
}

// checkWritable respects a file's mode, which a replacement by renaming would get around.
func (f file) checkWritable() error {
	if f.mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only; make it writable, or add by hand what `computer-mcp setup` prints", f.path)
	}
	return nil
}

// write replaces the text in one step.
func (f file) write(text string) error {
	if err := f.checkWritable(); err != nil {
		return err
	}
	err := os.MkdirAll(filepath.Dir(f.target), 0o700)
	if err == nil {
		err = atomicwriter.WriteFile(f.target, []byte(f.mark+text), f.mode)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written (%w); mend that, or add by hand what `computer-mcp setup` prints", f.path, err)
	}
	return nil
}
