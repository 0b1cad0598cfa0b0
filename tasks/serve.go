package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"computer-mcp/e2e/harness"
)

// serve answers the other commands until stop or a signal.
func serve(t harness.T, dir, binary, image string) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Fatalf("%s is not empty: give each run a new -dir", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatalf("%v", err)
	}
	r := newRun(t, dir, startSuite(t, binary, image))
	listener, err := net.Listen("unix", socket(dir))
	if err != nil {
		t.Fatalf("%v", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server := http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_ = request.ParseForm() // a bad form has no words
		answer, err := r.command(request.Context(), request.PostForm["word"], stop)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_, _ = io.WriteString(w, answer)
	})}
	go func() {
		_ = server.Serve(listener)
		stop()
	}()
	fmt.Printf("ready: %s\n", r.suite.computer.Name)
	<-ctx.Done()
	_ = server.Shutdown(context.Background())
}

func (r *run) command(ctx context.Context, words []string, stop func()) (string, error) {
	is := func(name string, arguments int) bool { return len(words) == 1+arguments && words[0] == name }
	switch {
	case is("list", 0):
		return r.names(), nil
	case is("tools", 0):
		return describeTools(ctx, r.suite.server.Client)
	case is("begin", 1):
		return r.begin(ctx, words[1])
	case is("call", 3):
		return r.call(ctx, words[1], words[2], words[3])
	case is("end", 1):
		return "ended", r.end(ctx, words[1])
	case is("report", 0):
		return r.report()
	case is("stop", 0):
		defer stop()
		return r.report()
	}
	return "", errors.New("cannot read the command " + strings.Join(words, " ") + "\n\n" + usage)
}
