//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/args"
	"computer-mcp/internal/guest/daemon"
	"computer-mcp/internal/screentools"
)

const computerUsage = `usage: computer [--json] TOOL [JSON | -]

Calls a screen tool in this session, and prints its reply. An error goes to stderr, with exit code 1.
TOOL is read, act, open_path, launch_app or observe. JSON is that tool's arguments without session; - reads them from stdin.
A call returns once the screen has settled. It takes no screenshot unless asked, and then saves it to a file.

--json prints one object, with nothing shortened or paged: title, address, notes, and
  for a listing, elements [{ref, role, name, value, states, x, y, type, options, address, row}], texts and leftOut;
  otherwise text.

  computer read '{"what": "text"}' | grep '^|'
  computer read '{"find": "Edit"}' --json | jq -r '.elements[] | [.ref, .row] | @tsv'
  jq -n --arg name "$name" '{actions: [{kind: "type", target: "Name", text: $name}]}' | computer act - || exit`

// maxArguments is far above what any screen tool takes.
const maxArguments = 4 << 20

// script is one run of the computer command.
type script struct {
	daemon   *api.Client
	session  string
	in       io.Reader
	out, err io.Writer
}

type screenTool interface {
	Call(ctx context.Context, daemon *api.Client, session string) (api.Reply, error)
}

var screenTools = map[string]func(json.RawMessage) (screenTool, []string, error){
	"read":       decode[screentools.Read],
	"act":        decode[screentools.Act],
	"observe":    decode[screentools.Observe],
	"open_path":  decode[screentools.OpenPath],
	"launch_app": decode[screentools.LaunchApp],
}

func decode[T screenTool](arguments json.RawMessage) (screenTool, []string, error) {
	return args.Decode[T](arguments)
}

func computer(words []string) error {
	return script{daemon: scriptClient(), session: os.Getenv(daemon.SessionVariable), in: os.Stdin, out: os.Stdout, err: os.Stderr}.run(words)
}

// scriptClient is for the commands that programs in the computer run.
func scriptClient() *api.Client {
	client := api.NewClient(dial)
	client.Script = &api.Script{}
	return client
}

func (s script) run(words []string) error {
	s.daemon.Script.Data = slices.Contains(words, "--json")
	words = slices.DeleteFunc(words, func(word string) bool { return word == "--json" })
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return word == "help" || word == "--help" || word == "-h" }):
		_, err := fmt.Fprintln(s.out, computerUsage)
		return err
	case len(words) == 0:
		return errors.New(computerUsage)
	case s.session == "":
		return fmt.Errorf("%s is not set, so the session is not known; run computer from a session's shell or terminal, and without sudo", daemon.SessionVariable)
	}
	tool, err := s.prepare(words[0], words[1:])
	if err != nil {
		return err
	}
	reply, err := s.call(tool)
	if err != nil {
		return err
	}
	return s.print(reply)
}

func (s script) prepare(name string, rest []string) (screenTool, error) {
	decode := screenTools[strings.TrimPrefix(name, "computer_")]
	if decode == nil {
		return nil, fmt.Errorf("no screen tool is named %.40q; use read, act, open_path, launch_app or observe", name)
	}
	arguments, err := s.arguments(rest)
	if err != nil {
		return nil, err
	}
	tool, ignored, err := decode(arguments)
	if len(ignored) > 0 {
		_, _ = fmt.Fprintln(s.err, args.IgnoredNote(ignored))
	}
	// A script's files are in its own folder, which need not be the session's.
	if opening, ok := tool.(screentools.OpenPath); ok {
		if _, missing := os.Stat(opening.Path); missing == nil {
			opening.Path, _ = filepath.Abs(opening.Path)
			tool = opening
		}
	}
	return tool, err
}

// arguments reads stdin only when told to, since in a loop that holds the loop's own lines.
func (s script) arguments(words []string) ([]byte, error) {
	if len(words) > 1 {
		return nil, errors.New("the arguments must be one JSON object, in single quotes; `computer help` has examples")
	}
	if len(words) == 0 {
		return nil, nil
	}
	text := []byte(words[0])
	if words[0] == "-" {
		var err error
		if text, err = io.ReadAll(io.LimitReader(s.in, maxArguments+1)); err != nil {
			return nil, fmt.Errorf("cannot read the arguments: %w", err)
		}
	}
	if len(text) > maxArguments {
		return nil, fmt.Errorf("the arguments are over the limit of %d MB; send less at a time", maxArguments>>20)
	}
	var checked json.RawMessage
	if err := json.Unmarshal(text, &checked); err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON (%w); build them with jq -n --arg or a JSON library", err)
	}
	return checked, nil
}

func (s script) call(tool screenTool) (api.Reply, error) {
	limit := api.CallLimit
	if long, ok := tool.(interface{ Limit() time.Duration }); ok {
		limit = long.Limit()
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	reply, err := tool.Call(ctx, s.daemon, s.session)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("the computer did not answer within %.0f s, so the call was cancelled; part of it may have run", limit.Seconds())
	}
	return reply, err
}

func (s script) print(reply api.Reply) error {
	text := strings.Join(reply.Text, "\n")
	if len(reply.Image) > 0 {
		path, err := saveImage(reply.Image, reply.ImageType)
		if err != nil {
			return err
		}
		if text, err = s.withImage(text, path); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(s.out, text)
	return err
}

func (s script) withImage(text, path string) (string, error) {
	if !s.daemon.Script.Data {
		return text + "\n" + savedNote(path), nil
	}
	var object map[string]any
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		return "", err
	}
	object["image"] = path
	joined, err := json.Marshal(object)
	return string(joined), err
}
