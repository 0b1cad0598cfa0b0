package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"computer-mcp/e2e/harness"
)

type task struct {
	Name, App, Wording string

	begun   bool
	session string // empty unless the task is under way
	cost    cost
}

// run is one attempt at each task.
type run struct {
	dir   string
	suite suite
	tasks []*task

	beginning sync.Mutex // lets one task begin at a time
	mu        sync.Mutex // guards the tasks' unexported fields and their logs
}

func newRun(t harness.T, dir string, s suite) *run {
	r := &run{dir: dir, suite: s}
	if err := s.query("list", &r.tasks); err != nil {
		t.Fatalf("%v", err)
	}
	return r
}

func (r *run) names() string {
	var names []string
	for _, t := range r.tasks {
		names = append(names, t.Name)
	}
	return strings.Join(names, "\n")
}

func (r *run) find(name string) (*task, error) {
	at := slices.IndexFunc(r.tasks, func(t *task) bool { return t.Name == name })
	if at < 0 {
		return nil, fmt.Errorf("there is no task %q. The tasks are:\n%s", name, r.names())
	}
	return r.tasks[at], nil
}

// mayBegin keeps a task to one attempt, and an application to one task at a time.
func (r *run) mayBegin(t *task) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if t.begun {
		return fmt.Errorf("%s was begun already, and a run has one attempt at it. Its wording:\n%s", t.Name, t.Wording)
	}
	for _, other := range r.tasks {
		if other.App == t.App && other.session != "" {
			return fmt.Errorf("%s is using the same application: end it first", other.Name)
		}
	}
	return nil
}

var sessionLine = regexp.MustCompile(`(?m)^session: (\S+)$`)

func (r *run) begin(ctx context.Context, name string) (string, error) {
	t, err := r.find(name)
	if err != nil {
		return "", err
	}
	r.beginning.Lock()
	defer r.beginning.Unlock()
	if err := r.mayBegin(t); err != nil {
		return "", err
	}
	if _, err := r.suite.script("prepare", t.App); err != nil {
		return "", err
	}
	// A private browser has no login left by an earlier task.
	reply, err := r.suite.server.Try(ctx, "start_computer", harness.Args{"title": name, "private": true})
	if err != nil {
		return "", err
	}
	match := sessionLine.FindStringSubmatch(reply.Text())
	if match == nil {
		return "", errors.New(reply.Text())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	t.begun, t.session = true, match[1]
	return t.Wording, r.log(t, t.Wording)
}

func (r *run) underWay(name string) (t *task, session string, err error) {
	if t, err = r.find(name); err != nil {
		return nil, "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if t.session == "" {
		return nil, "", fmt.Errorf("%s is not under way: calls go between begin and end", name)
	}
	return t, t.session, nil
}

func (r *run) end(ctx context.Context, name string) error {
	t, session, err := r.underWay(name)
	if err != nil {
		return err
	}
	if _, err := r.suite.server.Try(ctx, "end_session", harness.Args{"session": session}); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	t.session = ""
	return nil
}

func (r *run) call(ctx context.Context, name, tool, arguments string) (string, error) {
	t, session, err := r.underWay(name)
	if err != nil {
		return "", err
	}
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	args, err := screenCall(tool, arguments)
	if err != nil {
		return "", err
	}
	args["session"] = session
	started := time.Now()
	// A call that the shell gives up on still acts on the screen, so it is still counted.
	result, err := r.suite.server.Client.CallTool(context.WithoutCancel(ctx), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		result = &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: err.Error()}}}
	}
	took := time.Since(started)
	spent, err := meter(arguments, result)
	if err != nil {
		return "", err
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	t.cost.add(spent)
	shown, err := show(result, filepath.Join(r.dir, fmt.Sprintf("%s-%03d", name, t.cost.calls)))
	if err != nil {
		return "", err
	}
	return shown, r.log(t, fmt.Sprintf("=== call %d: %s (%.1f s, %d reply tokens)\n%s\n---\n%s",
		t.cost.calls, tool, took.Seconds(), spent.reply(), arguments, shown))
}

// show gives a result as text. Its images go to files whose names start with stem.
func show(result *mcp.CallToolResult, stem string) (string, error) {
	var lines []string
	if result.IsError {
		lines = append(lines, "[tool error]")
	}
	for i, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			lines = append(lines, block.Text)
		case *mcp.ImageContent:
			path := fmt.Sprintf("%s-%d.%s", stem, i, strings.TrimPrefix(block.MIMEType, "image/"))
			if err := os.WriteFile(path, block.Data, 0o600); err != nil {
				return "", err
			}
			lines = append(lines, "[image: "+path+"]")
		}
	}
	return strings.Join(lines, "\n"), nil
}

func (r *run) log(t *task, entry string) error {
	file, err := os.OpenFile(filepath.Join(r.dir, t.Name+".log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(entry + "\n\n")
	return errors.Join(err, file.Close())
}

func (r *run) report() (string, error) {
	var unmet map[string]string
	if err := r.suite.query("check", &unmet); err != nil {
		return "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	text := table(r.tasks, unmet)
	return text, os.WriteFile(filepath.Join(r.dir, "report.txt"), []byte(text), 0o600)
}
