package mcp

import (
	"context"
	"fmt"

	"computer-mcp/internal/api"
)

type listInput struct {
	inSession
	Path string `arg:"path" help:"Default: the working folder."`
}

var listFiles = tool[listInput]{
	name:        "list_files",
	title:       "List a folder",
	description: "Lists a folder in the computer: type, size, modified time and name. Folders first; at most 1000 entries.",
	effects:     effects{readOnly: true, idempotent: true},
	run: func(ctx context.Context, s *server, in listInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpListFiles, in.Session, api.Path{Path: in.Path})
	},
}

type readInput struct {
	inSession
	Path   string `arg:"path,required"`
	Offset int    `arg:"offset" help:"First line to return, counting from 1."`
	Limit  int    `arg:"limit" help:"How many lines."`
}

var readFile = tool[readInput]{
	name:  "read_file",
	title: "Read a file",
	description: "Reads a file in the computer: text as it is, a PDF as text (offset and limit count pages), or a PNG, JPEG, GIF or WebP as an image. " +
		"Past 30,000 bytes of text the middle is dropped; read it with offset and limit.",
	effects: effects{readOnly: true, idempotent: true},
	run: func(ctx context.Context, s *server, in readInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpReadFile, in.Session, api.ReadFile{Path: in.Path, Offset: in.Offset, Limit: in.Limit})
	},
}

type writeInput struct {
	inSession
	Path    string `arg:"path,required"`
	Content string `arg:"content,required,empty" help:"The whole text, up to 10 MB."`
}

var writeFile = tool[writeInput]{
	name:        "write_file",
	title:       "Write a file",
	description: "Creates or replaces a text file in the computer, making missing folders. To change part of a file, use edit_file.",
	effects:     effects{destructive: true, idempotent: true},
	run: func(ctx context.Context, s *server, in writeInput) (api.Reply, error) {
		if len(in.Content) > api.MaxWriteBytes {
			return api.Reply{}, fmt.Errorf("content is %d bytes, over the limit of %d MB, so nothing was written: "+
				"write it as several files and join them with cat, or make or download it with shell", len(in.Content), api.MaxWriteBytes>>20)
		}
		return api.Call(ctx, s.daemon, api.OpWriteFile, in.Session, api.WriteFile{Path: in.Path, Content: []byte(in.Content)})
	},
}

type editInput struct {
	inSession
	Path       string `arg:"path,required"`
	OldText    string `arg:"old_text,required" help:"The exact text to replace, whitespace included."`
	NewText    string `arg:"new_text,required,empty" help:"What replaces it; empty deletes it."`
	ReplaceAll bool   `arg:"replace_all" help:"Replace every match. Default false."`
}

var editFile = tool[editInput]{
	name:  "edit_file",
	title: "Edit a file",
	description: "Replaces text in a file in the computer, keeping its encoding and line ends. " +
		"old_text must match exactly once, unless replace_all is set.",
	effects: effects{destructive: true},
	run: func(ctx context.Context, s *server, in editInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpEditFile, in.Session,
			api.EditFile{Path: in.Path, OldText: in.OldText, NewText: in.NewText, ReplaceAll: in.ReplaceAll})
	},
}
