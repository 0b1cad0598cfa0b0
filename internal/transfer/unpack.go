package transfer

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"computer-mcp/internal/api"
)

// Destination says where and how a copy lands. None of it comes from the stream.
type Destination struct {
	Path       string // absolute
	IsFolder   bool   // it was written with a slash at the end
	SourceName string // see SourceName
	Overwrite  bool
	Rules      Rules
	Veto       Veto
}

// ErrUnwritable marks a failure to write anything at all at the destination.
var ErrUnwritable = errors.New("cannot be written")

var errMalformed = errors.New("the sender's stream is malformed")

// unpacker trusts nothing in the stream. It writes only single names, into folders that it has itself found
// to be no links and holds open, so neither a name nor a link can lead out of the destination.
type unpacker struct {
	Destination
	archive *tar.Reader
	buffer  []byte
	open    []*folder // from the destination's parent down to the latest entry's
	skipped string    // the latest folder that was left out, with a slash at the end
	copied  api.Copied
	// newInside is whether the copy is a new folder inside the destination.
	newInside bool
}

// Unpack lands a stream. If it fails midway, the error says what had been copied.
func Unpack(r io.Reader, to Destination) (api.Copied, error) {
	u := &unpacker{Destination: to, archive: tar.NewReader(bufio.NewReaderSize(r, 64<<10)), buffer: make([]byte, bufferSize)}
	err := u.top()
	for err == nil {
		var header *tar.Header
		if header, err = u.archive.Next(); errors.Is(err, io.EOF) {
			// A failed sender says why at the very end.
			_, err = io.CopyN(io.Discard, r, bufferSize)
			if err == nil || errors.Is(err, io.EOF) {
				u.copied.Nested = u.newInside && looksRepeated(u.copied.Path)
				return u.copied, u.closeTo(0)
			}
		} else if err == nil {
			err = u.below(header)
		}
	}
	_ = u.closeTo(0)
	if u.copied.Files+u.copied.Folders+u.copied.Links > 0 {
		err = fmt.Errorf("%w. Copied to %s before that: %s", err, u.copied.Path, counts(u.copied))
	}
	if u.copied.Folders > 0 {
		err = fmt.Errorf("%w. To finish the copy, %s", err, FinishAdvice)
	}
	return u.copied, err
}

func (u *unpacker) top() error {
	header, err := u.archive.Next()
	if errors.Is(err, io.EOF) || err == nil && header.Name != topName {
		return errMalformed
	}
	if err != nil {
		return err
	}
	if u.copied.Path, err = u.final(header.Typeflag == tar.TypeDir); err != nil {
		return err
	}
	shown := u.copied.Path
	parent, name := Real(filepath.Dir(shown)), filepath.Base(shown)
	if resolved := Real(shown); shown == u.Path && u.SourceName == "" {
		parent, name = filepath.Dir(resolved), filepath.Base(resolved) // the contents go into the folder that a link names
	}
	if reason := u.objection(filepath.Join(parent, name), name, header); reason != "" {
		return fmt.Errorf("%s was not written: %s", shown, reason)
	}
	_, err = os.Lstat(shown)
	u.newInside = err != nil && header.Typeflag == tar.TypeDir && shown != u.Path
	if err == nil && !u.Overwrite {
		return fmt.Errorf("%s already exists; pass overwrite: true to replace files and merge folders, or choose another path", shown)
	}
	if err = os.MkdirAll(parent, 0o755); err == nil {
		err = u.push(openFolder(parent))
	}
	if err == nil {
		err = u.land(name, header)
	}
	if _, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		return fmt.Errorf("%s %w: %w", shown, ErrUnwritable, err)
	}
	return err
}

func (u *unpacker) below(header *tar.Header) error {
	dir, name := path.Split(header.Name)
	if u.skipped != "" && strings.HasPrefix(dir, u.skipped) {
		return nil
	}
	depth := strings.Count(dir, "/")
	if depth < 1 || depth >= len(u.open) || depth > maxDepth || u.open[depth].entry+"/" != dir || name == "" || name == "." || name == ".." {
		return fmt.Errorf("%w at %.200q", errMalformed, header.Name)
	}
	if err := u.closeTo(depth + 1); err != nil {
		return err
	}
	in := u.open[depth]
	reason := u.objection(filepath.Join(in.path, name), name, header)
	if reason == "" {
		reason = in.collision(name, u.Rules)
	}
	if reason == "" {
		return u.land(name, header)
	}
	u.skipped = header.Name + "/"
	addSkip(&u.copied, strings.TrimPrefix(header.Name, topName+"/"), reason)
	return nil
}

// objection returns why an entry is left out, or "".
func (u *unpacker) objection(path, name string, header *tar.Header) string {
	isLink := header.Typeflag == tar.TypeSymlink
	switch {
	case header.PAXRecords[skippedRecord] != "":
		return header.PAXRecords[skippedRecord]
	case header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeDir && !isLink:
		return "it is no file, folder or symbolic link"
	case u.Rules.refuses(name) != "":
		return u.Rules.refuses(name)
	case isLink && u.Rules.Windows:
		return "symbolic links are not made on Windows"
	}
	return u.Veto.reason(path, isLink)
}

// land writes an entry into the innermost open folder.
func (u *unpacker) land(name string, header *tar.Header) error {
	in := u.open[len(u.open)-1]
	full, isFolder := filepath.Join(in.path, name), header.Typeflag == tar.TypeDir
	var old fs.FileInfo
	var err error
	if !in.isNew {
		old, err = in.root.Lstat(name)
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist): // something may be there, which must not be replaced unseen
	case old != nil && old.IsDir() && !isFolder:
		return fmt.Errorf("%s is a folder, but in the source it is a file or link; remove or rename one of them", full)
	case old != nil && !old.IsDir() && isFolder:
		return fmt.Errorf("%s is a file or link, but in the source it is a folder; remove or rename one of them", full)
	case isFolder:
		if err = u.push(in.enter(name, header, old)); err == nil {
			u.copied.Folders++
		}
	case header.Typeflag == tar.TypeSymlink:
		if err = in.link(name, header, old != nil); err == nil {
			u.copied.Links++
		}
	default:
		if err = in.write(name, old != nil, func(file *os.File) error { return u.fill(file, header) }, header.ModTime); err == nil {
			u.copied.Files++
			u.copied.Bytes += header.Size
		}
	}
	if err != nil {
		return fmt.Errorf("copying %s failed: %w", full, err)
	}
	return nil
}

func (u *unpacker) fill(file *os.File, header *tar.Header) error {
	// The wrapper hides ReadFrom, which would use a small buffer of its own.
	if _, err := io.CopyBuffer(struct{ io.Writer }{file}, u.archive, u.buffer); err != nil {
		return err
	}
	_ = file.Chmod(fs.FileMode(header.Mode).Perm()) // some file systems have no modes
	return nil
}

func (u *unpacker) push(f *folder, err error) error {
	if err == nil {
		u.open = append(u.open, f)
	}
	return err
}

func (u *unpacker) closeTo(depth int) (err error) {
	for ; len(u.open) > depth; u.open = u.open[:len(u.open)-1] {
		err = errors.Join(err, u.open[len(u.open)-1].close())
	}
	return err
}
