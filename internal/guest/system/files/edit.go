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

	"computer-mcp/internal/api"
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
	old, err := writable(path)
	if err != nil {
		return api.Reply{}, err
	}
	before, e, err := p.load(path)
	if err != nil {
		return api.Reply{}, err
	}
	text, marked := strings.CutPrefix(before, bom)
	if marked {
		request.OldText, request.NewText = strings.TrimPrefix(request.OldText, bom), strings.TrimPrefix(request.NewText, bom)
	}
	after, where, err := substitute(text, request)
	if err != nil {
		return api.Reply{}, fmt.Errorf("%s was not changed: %w", path, err)
	}
	if after == text {
		return api.Reply{}, fmt.Errorf("%s was not changed: new_text is the same as what it replaces, line ends aside; check new_text", path)
	}
	if marked {
		after = bom + after
	}
	data, err := e.encode(after)
	if err != nil {
		return api.Reply{}, fmt.Errorf("%s was not changed: its encoding %w; do without that character, or first convert the file with shell and iconv", path, err)
	}
	if err := replace(ctx, target, data, like(old)); err != nil {
		return api.Reply{}, failure("write", path, err)
	}
	return api.TextReply(fmt.Sprintf("edited %s: replaced %s", path, where)), nil
}

var errTooLarge = errors.New("edit_file takes files of up to 10 MB; use shell with sed or a script")

func (p Place) load(path string) (string, encoding, error) {
	file, _, err := p.open(path)
	if err != nil {
		return "", notText, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, api.MaxWriteBytes+1))
	if err != nil {
		return "", notText, failure("read", path, err)
	}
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
