//go:build linux

package files

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/transform"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/clip"
	"computer-mcp/internal/guest/system/pdf"
)

// Read returns a text file's lines or a PDF's pages, then a block of notes if there are any, or else an image.
func (p Place) Read(ctx context.Context, request api.ReadFile) (api.Reply, error) {
	if request.Offset < 0 || request.Limit < 0 {
		return api.Reply{}, errors.New("offset and limit count lines from 1 and cannot be negative; for the end of a file, use shell with tail")
	}
	file, info, err := p.open(request.Path)
	if err != nil {
		return api.Reply{}, err
	}
	defer func() { _ = file.Close() }()
	// Closing ends a long read, and one that waits, as on some files under /proc.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	reply, err := p.read(ctx, file, info, request)
	if ctx.Err() != nil {
		return api.Reply{}, ctx.Err()
	}
	return reply, err
}

func (p Place) read(ctx context.Context, file *os.File, info fs.FileInfo, request api.ReadFile) (api.Reply, error) {
	path := file.Name()
	content := bufio.NewReaderSize(file, 64<<10)
	start, err := content.Peek(content.Size())
	// The encoding is judged on as much as edit_file takes, so that the two agree.
	var survey io.Reader = io.NewSectionReader(file, 0, api.MaxWriteBytes)
	if errors.Is(err, io.EOF) {
		survey = bytes.NewReader(start)
	} else if err != nil {
		return api.Reply{}, failure("read", path, err)
	}
	if format := imageFormat(start); format != nil {
		return p.readImage(ctx, file, info.Size(), format)
	}
	if pdf.Is(start) {
		return readPDF(ctx, path, request)
	}
	e, err := detect(start, survey)
	if err != nil {
		return api.Reply{}, failure("read", path, err)
	}
	if e == notText {
		return api.Reply{}, fmt.Errorf("%s is a binary file (%d bytes), not text or a PNG, JPEG, GIF or WebP image; %s", path, info.Size(), otherTools)
	}
	lines := excerpt{first: max(request.Offset, 1), limit: request.Limit}
	if err := lines.fill(transform.NewReader(content, e.decoder())); err != nil {
		return api.Reply{}, failure("read", path, err)
	}
	if lines.text.Len() == 0 {
		if lines.seen == 0 {
			return api.TextReply("[" + path + " is empty]"), nil
		}
		return api.Reply{}, fmt.Errorf("offset %d is past the end of %s, which has %d lines; use a smaller one", request.Offset, path, lines.seen)
	}
	return lines.reply(e), nil
}

// excerpt is a range of lines.
type excerpt struct {
	first, limit int

	text clip.Buffer
	seen int  // lines begun, from the start of the file
	more bool // lines follow the range
}

func (x *excerpt) fill(r io.Reader) error {
	buffer := make([]byte, 32<<10)
	midLine := false
	for {
		n, err := r.Read(buffer)
		for line := range bytes.Lines(buffer[:n]) {
			if !midLine {
				x.more = x.limit > 0 && x.seen-x.first+1 >= x.limit
				if x.more {
					return nil
				}
				x.seen++
			}
			midLine = line[len(line)-1] != '\n'
			if x.seen >= x.first {
				_, _ = x.text.Write(line)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (x *excerpt) reply(e encoding) api.Reply {
	var notes []string
	switch e {
	case utf16LE, utf16BE:
		notes = append(notes, fmt.Sprintf("[decoded from %s]", e))
	case windows1252:
		notes = append(notes, "[decoded from Windows-1252, since it is not UTF-8; if that looks wrong, use shell with iconv]")
	case damagedUTF8:
		notes = append(notes, "[some bytes of this file are not UTF-8, and are shown as U+FFFD]")
	}
	text, tail, dropped := x.text.Cut(clip.Limit)
	if dropped > 0 {
		text += x.gap(text, tail, dropped) + tail
	}
	if x.more {
		notes = append(notes, fmt.Sprintf("[lines %d to %d; more follow from offset %d]", x.first, x.seen, x.seen+1))
	}
	if len(notes) == 0 {
		return api.TextReply(text)
	}
	return api.TextReply(text, strings.Join(notes, "\n"))
}

func (x *excerpt) gap(head, tail string, dropped int64) string {
	whole := strings.Count(head, "\n")
	note := fmt.Sprintf("[... %d bytes dropped; the gap starts at offset %d, ", dropped, x.first+whole)
	if whole == 0 {
		note += "inside a long line: use shell with cut -b or head -c to read it in parts ...]\n"
	} else {
		resumes := x.seen - strings.Count(strings.TrimSuffix(tail, "\n"), "\n")
		note += fmt.Sprintf("and the text resumes in line %d: read on from that offset with a limit of about %d ...]\n", resumes, whole*3/2)
	}
	if !strings.HasSuffix(head, "\n") {
		return "\n" + note
	}
	return note
}
