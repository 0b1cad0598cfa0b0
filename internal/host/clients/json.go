package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/host/jsonedit"
	"computer-mcp/internal/settings"
)

// jsonConfig is how a client keeps its servers in a JSON file.
type jsonConfig struct {
	files   func(home string) []string
	servers string // the member that holds them
	kind    string // an entry's type, if it has one
	oneList bool   // the command holds its arguments too
	strict  bool   // the client takes no comments or trailing commas
}

func (c jsonConfig) add(_ context.Context, command []string) (Result, error) {
	f, has, err := c.find(command)
	if err != nil {
		return Result{}, err
	}
	return c.edit(f, has, command)
}

// find returns the file with our entry, and that entry's command, or else the file to add it to.
func (c jsonConfig) find(command []string) (chosen file, has []string, err error) {
	home, err := settings.UserHome()
	if err != nil {
		return chosen, nil, err
	}
	for i, path := range c.files(home) {
		f, err := readFile(path)
		if err != nil {
			return f, nil, err
		}
		entry, err := jsonedit.Get(jsonedit.Complete(f.text), c.servers, entryName)
		if err != nil {
			return f, nil, fmt.Errorf("%s is not valid (%s); correct it, and run this again", path, strings.TrimPrefix(err.Error(), "hujson: "))
		}
		if entry != nil {
			has = c.commandOf(entry)
			return f, has, checkOurs(path, has, command)
		}
		if i == 0 || f.exists && !chosen.exists {
			chosen = f
		}
	}
	return chosen, nil, nil
}

// commandOf returns nil for an entry of another shape, such as a remote server's.
func (c jsonConfig) commandOf(entry []byte) []string {
	var list struct{ Command []string }
	var split struct {
		Command string
		Args    []string
	}
	switch {
	case c.oneList && json.Unmarshal(entry, &list) == nil:
		return list.Command
	case !c.oneList && json.Unmarshal(entry, &split) == nil:
		return append([]string{split.Command}, split.Args...)
	}
	return nil
}

func (c jsonConfig) edit(f file, has, command []string) (result Result, err error) {
	result = Result{File: f.path, Before: has}
	text := jsonedit.Complete(f.text)
	if c.strict && !json.Valid([]byte(text)) {
		result.Notes = []string{"That file has comments or trailing commas, which this client may refuse."}
	}
	if slices.Equal(has, command) {
		return result, nil
	}
	for _, member := range c.changes(has, command) {
		if text, err = jsonedit.Set(text, member[1], c.servers, entryName, member[0]); err != nil {
			return result, err
		}
	}
	return result, f.write(text)
}

// changes returns the names and values of the members that differ.
func (c jsonConfig) changes(has, command []string) (members [][2]string) {
	if has == nil {
		has = []string{""}
		if c.kind != "" {
			members = append(members, [2]string{"type", jsonedit.Literal(c.kind)})
		}
	}
	if c.oneList {
		return append(members, [2]string{"command", jsonedit.Literal(command)})
	}
	members = append(members, [2]string{"command", jsonedit.Literal(command[0])})
	if !slices.Equal(has[1:], command[1:]) {
		members = append(members, [2]string{"args", jsonedit.Literal(command[1:])})
	}
	return members
}
