package transfer

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

type packer struct {
	archive *tar.Writer
	veto    Veto
	buffer  []byte
}

// unreadable is why one entry cannot be sent. The copy goes on without it.
type unreadable struct{ reason string }

func (u unreadable) Error() string { return u.reason }

func cannotRead(err error) unreadable {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return unreadable{"it cannot be read: " + err.Error()}
}

// Pack writes the file, link or tree at the absolute path. It follows no link.
func Pack(w io.Writer, path string, veto Veto) error {
	parent, name := filepath.Split(path)
	if name == "" {
		name = "."
	}
	root, err := os.OpenRoot(parent)
	if err != nil {
		return fmt.Errorf("%s was not copied: %w", path, cannotRead(err))
	}
	defer func() { _ = root.Close() }()
	out := bufio.NewWriterSize(w, bufferSize)
	p := packer{archive: tar.NewWriter(out), veto: veto, buffer: make([]byte, bufferSize)}
	err = p.add(root, name, path, topName)
	if _, ok := errors.AsType[unreadable](err); ok {
		return fmt.Errorf("%s was not copied: %w", path, err)
	}
	if err != nil {
		return err
	}
	if err := p.archive.Close(); err != nil {
		return err
	}
	return out.Flush()
}

// add sends the entry called name in dir. Path is its full path, and entry its name in the archive.
func (p *packer) add(dir *os.Root, name, path, entry string) error {
	info, err := dir.Lstat(name)
	if err != nil {
		return cannotRead(err)
	}
	if reason := p.veto.reason(path, false); reason != "" {
		return unreadable{reason}
	}
	header := &tar.Header{Name: entry, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime(), Format: tar.FormatPAX}
	switch {
	case info.Mode().IsRegular():
		return p.addFile(dir, name, path, header)
	case info.IsDir():
		return p.addFolder(dir, name, path, header)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := dir.Readlink(name)
		if err != nil {
			return cannotRead(err)
		}
		header.Typeflag, header.Linkname = tar.TypeSymlink, filepath.ToSlash(target)
		return p.archive.WriteHeader(header)
	}
	return special(info.Mode())
}

func special(mode fs.FileMode) unreadable {
	switch {
	case mode&fs.ModeNamedPipe != 0:
		return unreadable{"it is a pipe"}
	case mode&fs.ModeSocket != 0:
		return unreadable{"it is a socket"}
	}
	return unreadable{"it is a device or other special file"}
}

func (p *packer) addFile(dir *os.Root, name, path string, header *tar.Header) error {
	// It may have become a pipe since it was looked at, and opening one would block.
	file, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return cannotRead(err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return cannotRead(err)
	}
	if !info.Mode().IsRegular() {
		return special(info.Mode())
	}
	header.Typeflag, header.Size = tar.TypeReg, info.Size()
	if err := p.archive.WriteHeader(header); err != nil {
		return err
	}
	n, err := io.CopyBuffer(p.archive, io.LimitReader(file, header.Size), p.buffer)
	if err == nil && n < header.Size {
		return fmt.Errorf("%s shrank while it was being copied; try again when nothing is writing to it", path)
	}
	return err
}

func (p *packer) addFolder(parent *os.Root, name, path string, header *tar.Header) error {
	if strings.Count(header.Name, "/") >= maxDepth {
		return unreadable{fmt.Sprintf("it is more than %d folders deep", maxDepth)}
	}
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return cannotRead(err)
	}
	defer func() { _ = dir.Close() }()
	listing, err := dir.Open(".")
	if err != nil {
		return cannotRead(err)
	}
	defer func() { _ = listing.Close() }()
	header.Typeflag = tar.TypeDir
	for err = p.archive.WriteHeader(header); err == nil; {
		var names []string
		if names, err = listing.Readdirnames(4096); errors.Is(err, io.EOF) {
			return nil
		}
		slices.Sort(names)
		for _, child := range names {
			if err := p.addOrSkip(dir, child, filepath.Join(path, child), header.Name+"/"+child); err != nil {
				return err
			}
		}
	}
	return err
}

func (p *packer) addOrSkip(dir *os.Root, name, path, entry string) error {
	err := p.add(dir, name, path, entry)
	if skip, ok := errors.AsType[unreadable](err); ok {
		return p.archive.WriteHeader(&tar.Header{Typeflag: tar.TypeFifo, Name: entry, PAXRecords: map[string]string{skippedRecord: skip.reason}})
	}
	return err
}
