// Package browsercheck proves the browser of a computer that is on trial.
package browsercheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// executable is the one that the daemon runs.
	executable = "/usr/lib/chromium/chromium"
	// limit is generous, as a failed upgrade is not tried again by itself.
	limit     = 90 * time.Second
	grace     = 15 * time.Second
	maxOutput = 8 << 10

	// The page's text is in the output only if its script has run.
	page     = "data:text/html,<script>document.write('proved'+6*7)</script>"
	proof    = "proved42"
	endMark  = "ended with "
	timedOut = "124"
)

// script takes a time limit and the browser's command. A newer browser would convert a profile for good, so this
// one has a home of its own. It prints, at one go, the browser's exit code and either the proof or its last complaints.
const script = `own=$(mktemp -d /tmp/browser-check.XXXXXX) || { echo "` + endMark + `1"; echo "/tmp cannot be written"; exit; }
trap 'rm -rf "$own"' EXIT
trap '' HUP PIPE
env -i HOME="$own" TMPDIR="$own" PATH="$PATH" timeout -k 5 "$@" --user-data-dir="$own/profile" </dev/null >"$own/page" 2>"$own/log"
echo "` + endMark + `$?
$(grep -o ` + proof + ` "$own/page" || grep -v 'ERROR:dbus/' "$own/log" | tail -n 5 | cut -c 1-300)"`

// ErrNoVerdict is wrapped by an error that says nothing of the browser.
var ErrNoVerdict = errors.New("its browser could not be checked")

// Exec runs a command in the computer as its user, and returns its output.
type Exec func(ctx context.Context, command ...string) (net.Conn, error)

// Run returns an error unless the browser starts, with no screen or network, and runs a page's script.
// Sandbox is whether the daemon would give the browser one.
func Run(ctx context.Context, sandbox bool, exec Exec) error {
	ctx, cancel := context.WithTimeout(ctx, limit+grace)
	defer cancel()
	conn, err := exec(ctx, command(sandbox)...)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	output, err := io.ReadAll(io.LimitReader(conn, maxOutput))
	return judge(string(output), cmp.Or(ctx.Err(), err, io.ErrUnexpectedEOF))
}

func command(sandbox bool) []string {
	words := []string{
		"sh", "-c", script, "sh", strconv.Itoa(int(limit.Seconds())), executable,
		"--headless", "--disable-gpu", "--no-first-run", "--password-store=basic", "--disable-breakpad",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
	}
	if !sandbox {
		words = append(words, "--no-sandbox")
	}
	return append(words, "--dump-dom", page)
}

// judge gives cutShort as the cause if the output has no verdict.
func judge(output string, cutShort error) error {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	code, ended := strings.CutPrefix(lines[0], endMark)
	var fault string
	switch {
	case !ended:
		return fmt.Errorf("%w: %w", ErrNoVerdict, cutShort)
	case slices.Contains(lines, proof):
		return nil
	case code == timedOut:
		fault = fmt.Sprintf("its browser had shown no page after %.0f s", limit.Seconds())
	default:
		fault = "its browser showed no page, and ended with code " + code
	}
	if len(lines) > 1 {
		fault += "\nIts last output was:\n  " + strings.Join(lines[1:], "\n  ")
	}
	return errors.New(fault)
}
