package browsercheck

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

// The script itself runs in the tests of docker/, against real browsers.
func TestOnlyWhatTheScriptSaysIsAVerdict(t *testing.T) {
	for output, want := range map[string]string{
		"ended with 0\nproved42\n":      "",
		"ended with 124\nproved42\n":    "",
		"ended with 0\n\n":              "showed no page, and ended with code 0",
		"ended with 127\nno libnss3.so": "code 127\nIts last output was:\n  no libnss3.so",
		"ended with 124\n":              "no page after 90 s",
		"":                              "could not be checked: unexpected EOF",
	} {
		err := Run(t.Context(), true, func(context.Context, ...string) (net.Conn, error) {
			near, far := net.Pipe()
			go func() { _, _ = io.WriteString(far, output); _ = far.Close() }()
			return near, nil
		})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) || errors.Is(err, ErrNoVerdict) != (output == "") {
			t.Errorf("%q gave %v", output, err)
		}
	}
}

func TestASilentStreamIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		err := Run(t.Context(), true, func(context.Context, ...string) (net.Conn, error) { return near, nil })
		if !errors.Is(err, ErrNoVerdict) || !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
	})
}

func TestTheSandboxIsOffOnlyWhereTheDaemonTurnsItOff(t *testing.T) {
	for _, sandbox := range []bool{true, false} {
		if slices.Contains(command(sandbox), "--no-sandbox") == sandbox {
			t.Errorf("with sandbox %v: %q", sandbox, command(sandbox))
		}
	}
}
