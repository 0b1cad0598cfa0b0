//go:build linux

// Package backup turns the home folder into an archive, and an archive into the home folder. GNU tar does the work on
// files, as root, since home may hold root's.
package backup

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/sourcegraph/conc"
	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/proc"
)

const (
	bufferSize = 1 << 20
	// records has tar read and write 256 KB at a time.
	records    = "--blocking-factor=512"
	maxChanged = 10
)

// Home is a home folder, whose last name is api.BackupHome.
type Home struct {
	Path string
	// AsRoot is the words that run a command as root.
	AsRoot []string
}

func (h Home) command(words ...string) *exec.Cmd {
	words = slices.Concat(h.AsRoot, words)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = "/", []string{"LC_ALL=C.UTF-8", "PATH=" + os.Getenv("PATH")}
	return cmd
}

// Pack writes an archive. The held files are those in home that must all be of one moment. They have been opened at
// that moment, and are only ever replaced, never written to. The patterns match all such files, held or later.
func (h Home) Pack(ctx context.Context, w io.Writer, manifest []byte, held []*os.File, patterns []string) (api.BackedUp, error) {
	out := bufio.NewWriterSize(w, bufferSize/4)
	compressed, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return api.BackedUp{}, err
	}
	defer compressed.Reset(io.Discard) // which waits for its writes, and leaves a failed archive without its end
	if err := h.packFirst(compressed, manifest, held); err != nil {
		return api.BackedUp{}, err
	}
	result, err := h.packRest(ctx, compressed, patterns)
	if err == nil {
		err = errors.Join(compressed.Close(), out.Flush())
	}
	return result, err
}

func (h Home) entry(file string) string { return api.BackupHome + strings.TrimPrefix(file, h.Path) }

// packFirst leaves the archive open, for tar to go on with.
func (h Home) packFirst(w io.Writer, manifest []byte, held []*os.File) error {
	archive := tar.NewWriter(w)
	if err := archive.WriteHeader(&tar.Header{Name: api.BackupManifest, Mode: 0o600, Size: int64(len(manifest)), ModTime: time.Now()}); err != nil {
		return err
	}
	if _, err := archive.Write(manifest); err != nil {
		return err
	}
	for _, file := range held {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		header, err := tar.FileInfoHeader(info, "")
		if err != nil {
			return err
		}
		header.Name = h.entry(file.Name())
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := io.CopyN(archive, file, info.Size()); err != nil {
			return err
		}
	}
	return archive.Flush()
}

func (h Home) packRest(ctx context.Context, w io.Writer, patterns []string) (api.BackedUp, error) {
	words := []string{
		"tar", "--create", "--format=posix", "--pax-option=delete=atime,delete=ctime", "--sparse", "--xattrs", "--numeric-owner", records,
		"--warning=no-file-removed", "--warning=no-file-ignored", "--anchored", "--no-wildcards-match-slash",
	}
	for _, pattern := range slices.Concat(patterns, []string{h.work("")}) {
		words = append(words, "--exclude="+h.entry(pattern))
	}
	cmd := h.command(append(words, "--directory", filepath.Dir(h.Path), api.BackupHome)...)
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return api.BackedUp{}, err
	}
	defer func() { _ = output.Close() }()
	_, _ = unix.FcntlInt(output.Fd(), unix.F_SETPIPE_SZ, bufferSize)
	said, saidEnd := io.Pipe()
	cmd.Stdout, cmd.Stderr = outputEnd, saidEnd
	packer, err := proc.Start(cmd)
	_ = outputEnd.Close()
	if err != nil {
		return api.BackedUp{}, err
	}
	var listening conc.WaitGroup
	var result api.BackedUp
	var complaints proc.Tail
	listening.Go(func() { result = h.sortWarnings(said, &complaints) })
	size, err := io.Copy(w, output)
	_ = output.Close() // which ends a tar that still writes
	packer.Wait(ctx)
	_ = saidEnd.Close()
	listening.Wait()
	// Tar's 1 is for files that changed. Sudo's is for its own failure, and then there is no output.
	if code := packer.ExitCode(); err == nil && (size == 0 || code != 0 && code != 1) {
		err = fmt.Errorf("home cannot be read (exit code %d: %s); try again, and if it repeats, "+
			"`computer-mcp remove` gives a new container with the same home folder", code, complaints.String())
	}
	return result, err
}

var changedFile = regexp.MustCompile(`^tar: ` + api.BackupHome + `(.*): (?:file changed as we read it|File shrank by .*)$`)

// sortWarnings counts the user's files that changed, and passes on whatever else tar says.
func (h Home) sortWarnings(said io.Reader, complaints io.Writer) (result api.BackedUp) {
	defer func() { _, _ = io.Copy(io.Discard, said) }()
	for lines := bufio.NewScanner(said); lines.Scan(); {
		match := changedFile.FindStringSubmatch(lines.Text())
		if match == nil {
			_, _ = fmt.Fprintln(complaints, lines.Text())
			continue
		}
		if info, err := os.Lstat(h.Path + match[1]); err == nil && info.IsDir() || strings.HasPrefix(match[1], "/"+ownFolder+"/") {
			continue
		}
		if result.ChangedCount++; result.ChangedCount <= maxChanged {
			result.Changed = append(result.Changed, path.Join("~", match[1]))
		}
	}
	return result
}
