//go:build linux

package files

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
)

// Write replaces or creates a file.
func (p Place) Write(ctx context.Context, request api.WriteFile) (api.Reply, error) {
	path := p.Resolve(request.Path)
	switch {
	case ctx.Err() != nil:
		return api.Reply{}, ctx.Err()
	case request.Path == "":
		return api.Reply{}, errNoPath
	case strings.HasSuffix(request.Path, "/"):
		return api.Reply{}, fmt.Errorf("%s/ names a folder; add a file name, or make the folder with shell", strings.TrimSuffix(path, "/"))
	case len(request.Content) > api.MaxWriteBytes:
		return api.Reply{}, fmt.Errorf("content is %d bytes, over the limit of %d MB; use file_transfer, or write it in parts and join them with shell",
			len(request.Content), api.MaxWriteBytes>>20)
	}
	old, err := writable(path)
	if err != nil {
		return api.Reply{}, err
	}
	target, err := destination(path)
	if err == nil {
		defer lock(target)()
		err = replace(ctx, target, request.Content, like(old), os.Rename)
	}
	if err != nil {
		return api.Reply{}, failure("write", path, err)
	}
	return api.TextReply(fmt.Sprintf("wrote %d bytes to %s", len(request.Content), path)), nil
}

// writable returns the file that is at path, or nil. A rename would replace a read-only file without
// complaint, so that is checked here.
func writable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, failure("write", path, err)
	}
	if err := regular(path, info); err != nil {
		return nil, err
	}
	if info.Mode()&0o222 == 0 || unix.Access(path, unix.W_OK) != nil {
		return nil, fmt.Errorf("%s is read-only (%s); if it should change, use shell with chmod or sudo", path, info.Mode())
	}
	return info, nil
}

// destination follows links, dangling ones too, to the name that a write lands on, and makes its folder.
func destination(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		dir, name := filepath.Split(path)
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return "", err
		}
		dir, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return "", err
		}
		target, err := os.Readlink(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.EINVAL) { // not a link
			return filepath.Join(dir, name), nil
		}
		if err != nil {
			return "", err
		}
		// Not Join: a .. in the target must be taken after the links before it.
		path = target
		if !filepath.IsAbs(target) {
			path = dir + "/" + target
		}
	}
	return "", unix.ELOOP
}

var locks [64]sync.Mutex

// lock serialises the writes and edits of one destination.
func lock(target string) (unlock func()) {
	mu := &locks[crc32.ChecksumIEEE([]byte(target))%uint32(len(locks))]
	mu.Lock()
	return mu.Unlock
}
