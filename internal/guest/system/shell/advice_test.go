package shell

import (
	"strings"
	"testing"
)

func TestOnlyAFailureForWantOfATerminalPointsToOne(t *testing.T) {
	for words, wants := range map[string]bool{
		"top: failed tty get":                                           true,
		"the input device is not a TTY":                                 true,
		"Standard input is not a terminal":                              true,
		"sudo: a terminal is required to read the password":             true,
		"fatal: could not read Username for 'https://a': No such thing": true,
		"Do you want to continue? [Y/n] Abort.":                         true,
		"Overwrite it (y/N)? ":                                          true,
		"Enter password: ":                                              true,
		"EOFError: EOF when reading a line":                             true,
		"test_x failed: EOFError in pickle":                             false,
		"ls: cannot access 'terminal': No such file or directory":       false,
		"error: no such column. Did you mean name?":                     false,
		"[Y/n] y\nE: Unable to locate package":                          false,
		"not a tty\n" + strings.Repeat("then it went on\n", 100):        false,
	} {
		for _, output := range []string{stderrHeading + words + "\n", words + "\n" + stderrHeading} {
			if (terminalAdvice(true, output) != "") != wants || terminalAdvice(false, output) != "" {
				t.Errorf("%.80q: want advice to be %v", output, wants)
			}
		}
	}
}

func TestAMissingCommandGetsItsPackage(t *testing.T) {
	const line = "Debian has xcowsay: sudo apt-get update && sudo apt-get install -y --no-install-recommends xcowsay\n"
	for output, want := range map[string]string{
		"bash: line 1: xcowsay: command not found\nbash: line 2: xcowsay: command not found\n": line,
		"sudo: xcowsay: command not found\n":                                                   line,
		"/bin/sh: 1: xcowsay: not found\n":                                                     line,
		"/usr/bin/env: ‘xcowsay’: No such file or directory\n":                                 line,
		"xcowsay: command not found\n" + line:                                                  "",
		"bash: line 1: in-no-package: command not found\n":                                     "",
		"bash: line 1: ls: command not found\n":                                                "",
		"404: xcowsay: not found\n":                                                            "",
	} {
		if got := installAdvice(output); got != want {
			t.Errorf("%q gave %q", output, got)
		}
	}
}
