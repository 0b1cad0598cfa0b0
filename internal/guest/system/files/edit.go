//go:build linux

package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/wait"
)

// An edit that another program's writing overtakes is made again, after a pause.
const (
	editTries = 8
	editPause = 25 * time.Millisecond
)

// Edit replaces text in a file, and keeps every other byte.
func (p Place) Edit(ctx context.Context, request api.EditFile) (api.Reply, error) {
	if request.Path == "" {
		return api.Reply{}, errNoPath
	}
	path, _, err := p.Existing(request.Path)
	if err != nil {
		return api.Reply{}, err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return api.Reply{}, failure("edit", path, err)
	}
	defer lock(target)()
	for try := 1; ; try++ {
		reply, err := p.edit(ctx, path, target, request)
		if !overtaken(err) {
			return reply, err
		}
		if try == editTries {
			return api.Reply{}, fmt.Errorf("%s was not changed: %w; stop that program or wait for it (`fuser -v` in shell names it), and try again", path, err)
		}
		if err := wait.For(ctx, editPause); err != nil {
			return api.Reply{}, err
		}
	}
}

// edit makes one try. Target is the path with its links resolved.
func (p Place) edit(ctx context.Context, path, target string, request api.EditFile) (api.Reply, error) {
	old, err := writable(path)
	if err != nil {
		return api.Reply{}, err
	}
	before, err := p.load(path)
	if err != nil {
		return api.Reply{}, err
	}
	defer func() { _ = before.file.Close() }()
	data, where, err := edited(path, before.data, request)
	if err != nil {
		return api.Reply{}, err
	}
	err = replace(ctx, target, data, like(old), before.supersede)
	if overtaken(err) {
		return api.Reply{}, err
	}
	if err != nil {
		return api.Reply{}, failure("write", path, err)
	}
	done := fmt.Sprintf("edited %s: replaced %s", path, where)
	if before.carryOver(target) != nil {
		done += "\nAnother program opened the file at that moment, and what it writes may be missing; check with read_file."
	}
	return api.TextReply(done), nil
}

var errTooLarge = errors.New("edit_file takes files of up to 10 MB; use shell with sed or a script")

// load leaves the file open.
func (p Place) load(path string) (original, error) {
	file, _, err := p.open(path)
	if err != nil {
		return original{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, api.MaxWriteBytes+1))
	if err != nil {
		_ = file.Close()
		return original{}, failure("read", path, err)
	}
	return original{file, data}, nil
}

// edited returns a file's new content, and where the matches were.
func edited(path string, data []byte, request api.EditFile) (_ []byte, where string, err error) {
	before, e, err := editable(path, data)
	if err != nil {
		return nil, "", err
	}
	text, marked := strings.CutPrefix(before, bom)
	if marked {
		request.OldText, request.NewText = strings.TrimPrefix(request.OldText, bom), strings.TrimPrefix(request.NewText, bom)
	}
	after, where, err := substitute(text, request)
	if err != nil {
		return nil, "", fmt.Errorf("%s was not changed: %w", path, err)
	}
	if after == text {
		return nil, "", fmt.Errorf("%s was not changed: new_text is the same as what it replaces, line ends aside; check new_text", path)
	}
	if marked {
		after = bom + after
	}
	data, err = e.encode(after)
	if err != nil {
		return nil, "", fmt.Errorf("%s was not changed: its encoding %w; do without that character, or first convert the file with shell and iconv", path, err)
	}
	return data, where, nil
}

// editable decodes a file's content, if encoding it again gives the same bytes.
func editable(path string, data []byte) (string, encoding, error) {
	if len(data) > api.MaxWriteBytes {
		return "", notText, fmt.Errorf("%s is too large: %w", path, errTooLarge)
	}
	e, err := detect(data, bytes.NewReader(data))
	if err != nil || e == notText {
		return "", notText, fmt.Errorf("%s is a binary file; %s", path, otherTools)
	}
	text := e.decode(data)
	if again, err := e.encode(text); err != nil || !bytes.Equal(again, data) {
		return "", notText, fmt.Errorf("%s is not valid %s, so an edit would damage other parts of it; %s", path, e, otherTools)
	}
	return text, e, nil
}
