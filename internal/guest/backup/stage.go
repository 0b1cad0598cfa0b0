//go:build linux

package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/proc"
)

// ownFolder has the daemon's files.
const ownFolder = ".computer-mcp"

// Stage unpacks an archive beside the files of home, and touches none of those. It needs root.
func (h Home) Stage(archive io.Reader, request api.Restore) error {
	if err := h.Clear(); err != nil {
		return err
	}
	// All that the swap needs is made now, while there is room.
	err := errors.Join(os.MkdirAll(h.work(draft), 0o755), os.Mkdir(h.work(old), 0o700), os.WriteFile(h.work(idFile), []byte(request.ID), 0o644))
	if err == nil {
		err = h.unpack(archive)
	}
	if err == nil {
		err = h.checkDraft(request.Copy)
	}
	if err == nil {
		err = h.sync()
	}
	if err != nil && (strings.Contains(err.Error(), "o space left") || strings.Contains(err.Error(), "quota exceeded") || strings.Contains(err.Error(), "Wrote only")) {
		return errors.New("the computer's disk is full: it needs room for the backup's files beside those that it has. " +
			"Free some space on the engine, and try again")
	}
	return err
}

// firstComplaint ends the input at tar's first error, since tar itself would go on to the end.
type firstComplaint struct {
	text  string
	input io.Closer
}

func (f *firstComplaint) Write(p []byte) (int, error) {
	if !strings.Contains(f.text, "\n") {
		f.text += string(p[:min(len(p), 1000)])
	}
	_ = f.input.Close()
	return len(p), nil
}

func (h Home) unpack(archive io.Reader) error {
	plain, err := zstd.NewReader(archive, zstd.WithDecoderMaxWindow(api.BackupWindow))
	if err != nil {
		return err
	}
	defer plain.Close()
	inputEnd, input, err := os.Pipe()
	if err != nil {
		return err
	}
	complaint := &firstComplaint{input: input}
	cmd := Home{}.command("tar", "--extract", "--preserve-permissions", "--xattrs", "--numeric-owner", "--ignore-zeros", "--read-full-records",
		"--warning=none", "--directory", h.work(draft))
	cmd.Stdin, cmd.Stderr = inputEnd, complaint
	unpacker, err := proc.Start(cmd)
	_ = inputEnd.Close()
	if err != nil {
		return errors.Join(err, input.Close())
	}
	_, err = plain.WriteTo(input)
	_ = input.Close()
	unpacker.Wait(context.Background())
	if said, _, _ := strings.Cut(complaint.text, "\n"); said != "" || unpacker.ExitCode() != 0 {
		err = fmt.Errorf("exit code %d, %s", unpacker.ExitCode(), said)
	}
	if err != nil {
		return fmt.Errorf("the archive cannot be unpacked (%w); use another backup", err)
	}
	return nil
}

func (h Home) checkDraft(isCopy bool) error {
	root, err := os.OpenRoot(h.work(draft))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	entries, err := os.ReadDir(h.work(draft))
	if err != nil {
		return err
	}
	if len(entries) != 2 || entries[0].Name() != api.BackupHome || !entries[0].IsDir() || entries[1].Name() != api.BackupManifest {
		return fmt.Errorf("the archive must hold %s and the folder %s, and nothing else; use a file that `computer-mcp backup` wrote",
			api.BackupManifest, api.BackupHome)
	}
	if isCopy {
		err = root.RemoveAll(filepath.Join(api.BackupHome, ownFolder, "viewer.json"))
	}
	return errors.Join(err, root.RemoveAll(filepath.Join(api.BackupHome, workFolder)))
}

func (h Home) sync() error {
	folder, err := os.Open(h.Path)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	return unix.Syncfs(int(folder.Fd()))
}

// bookkeeping is what a daemon writes by merely running.
var bookkeeping = []string{ownFolder + "/viewer.json", ownFolder + "/sessions.json", ownFolder + "/stop.json", ownFolder + "/home.json", workFolder, "lost+found"}

// FirstFile returns something in home that a new computer does not have, or "". Skeleton is the folder of what it does.
func (h Home) FirstFile(skeleton string) (found string) {
	_ = fs.WalkDir(os.DirFS(h.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case slices.Contains(bookkeeping, name) && entry.IsDir():
			return fs.SkipDir
		case err == nil && (entry.IsDir() || slices.Contains(bookkeeping, name)):
			return nil
		case err == nil && entry.Type().IsRegular() && sameFile(filepath.Join(skeleton, name), filepath.Join(h.Path, name)):
			return nil
		}
		if found == "" || strings.HasPrefix(found, "~/.") && !strings.HasPrefix(name, ".") { // the user's own say more
			found = "~/" + name
		}
		if strings.HasPrefix(name, ".") {
			return nil
		}
		return fs.SkipAll
	})
	return found
}

func sameFile(original, other string) bool {
	wanted, err := os.ReadFile(original)
	if info, statErr := os.Stat(other); err != nil || statErr != nil || info.Size() != int64(len(wanted)) {
		return false
	}
	text, err := os.ReadFile(other)
	return err == nil && bytes.Equal(text, wanted)
}
