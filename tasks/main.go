// Command tasks lets a model do tasks on real applications through a shell, and counts the calls and tokens it needs.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"computer-mcp/e2e/harness"
)

const usage = `Usage: tasks [flags] COMMAND

  serve                   start a computer with the applications, and answer the commands below until stop
  list                    print the names of the tasks
  tools                   print the server's instructions and the tools that may be called
  begin NAME              give the task a fresh screen, and print its wording
  call NAME TOOL [JSON]   call a tool, with the arguments on stdin if JSON is left out
  end NAME                close the task's screen
  report                  run the checks, and print what each task cost
  stop                    report, and remove the computer

  selftest                prove, on a computer of its own, that each check fails before its task is done and passes after

`

func main() {
	dir := flag.String("dir", "bin/tasks-run", "the run's `folder`, for its socket, logs and pictures")
	binary := flag.String("server", "bin/computer-mcp", "the server's `binary`, for serve and selftest")
	image := flag.String("image", "localhost/computer-mcp-tasks", "a computer `image` with the applications, for serve and selftest")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	os.Exit(harness.Main(func(t harness.T) int {
		switch flag.Arg(0) {
		case "":
			flag.Usage()
			return 2
		case "serve":
			serve(t, absolute(t, *dir), absolute(t, *binary), *image)
		case "selftest":
			fmt.Println(startSuite(t, absolute(t, *binary), *image).must(t, "selftest"))
		default:
			if err := ask(*dir, flag.Args()); err != nil {
				t.Fatalf("%v", err)
			}
		}
		return 0
	}))
}

func absolute(t harness.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return path
}

func socket(dir string) string { return filepath.Join(dir, "socket") }

// ask passes a command to the run's serve, and prints the answer.
func ask(dir string, words []string) error {
	if words[0] == "call" && len(words) == 3 {
		arguments, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		words = append(words, string(arguments))
	}
	client := http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket(dir))
	}}}
	response, err := client.PostForm("http://tasks/", url.Values{"word": words})
	if err != nil {
		return fmt.Errorf("no run answers in %s: start serve with this -dir, and wait until it prints ready (%w)", dir, err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("tasks: %s", strings.TrimSpace(string(answer)))
	}
	fmt.Println(strings.TrimRight(string(answer), "\n"))
	return nil
}
