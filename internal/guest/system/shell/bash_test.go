//go:build linux

package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// withProfile returns a rig whose working folder, which is not its home, has an awkward name.
func withProfile(t *testing.T, profile, command string) rig {
	r := newRig(t, command)
	if err := os.WriteFile(filepath.Join(r.Dir, ".profile"), []byte(profile+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	r.Dir = filepath.Join(r.Dir, "it's $a [b]*")
	if err := os.Mkdir(r.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return r
}

func replyTo(t *testing.T, r rig) string {
	t.Helper()
	reply, err := r.shell.Run(t.Context(), r.Command)
	if err != nil {
		t.Fatal(err)
	}
	return reply.Text[0]
}

func TestTheCommandRunsOnceInItsFolderWhateverTheProfileDoes(t *testing.T) {
	for profile, skipped := range map[string]bool{
		"exit": true, "exit 2": true, "exec sh": true, "exec 10>/dev/null": true, "kill $$": true,
		"cd /tmp": false, "cd /tmp; cd() { :; }": false, "set -eu; IFS=x; exec 3>/dev/null": false, "return 1": false, "if then": false,
	} {
		for _, padding := range []string{"", " # " + strings.Repeat("'", maxArgument)} {
			r := withProfile(t, profile, "echo once >>ran; exit 3"+padding)
			text := replyTo(t, r)
			ran, _ := os.ReadFile(filepath.Join(r.Dir, "ran"))
			if !strings.HasPrefix(text, "exit code: 3\n") || string(ran) != "once\n" || strings.Contains(text, "ran with no profile") != skipped {
				t.Errorf("after %q, it wrote %q and replied %q", profile, ran, text)
			}
		}
	}
}

func TestAProfileThatNeverEndsIsNamed(t *testing.T) {
	r := withProfile(t, "sleep 99", "true")
	r.Timeout = 100 * time.Millisecond
	if text := replyTo(t, r); !strings.HasPrefix(text, "timed out") || !strings.Contains(text, "did not run") || !strings.Contains(text, "~/.profile") {
		t.Errorf("got %q", text)
	}
}

func TestThePreludeDoesNotShow(t *testing.T) {
	for command, want := range map[string]string{
		"echo )":                             "line 1: `echo )'\n",
		"true\nmissing-command":              "line 2: missing-command",
		"echo $? $KEPT ${REPLY-none} $#":     "\n0 yes none 0\n",
		"[ -e /dev/fd/10 ] || echo it is no": "it is no\n",
	} {
		text := replyTo(t, withProfile(t, "KEPT=yes", command))
		if !strings.Contains(text, want) || strings.Contains(text, "profile") {
			t.Errorf("%q gave %q, want %q", command, text, want)
		}
	}
}
