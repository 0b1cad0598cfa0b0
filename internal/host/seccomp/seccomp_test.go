package seccomp

import (
	"strings"
	"testing"
)

func TestANodesProfileAllowsNothingThatNeedsACapability(t *testing.T) {
	profile, err := ForRuntime()
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]bool{"unshare": true, "ptrace": true, "arch_prctl": true, "mount": false, "bpf": false, "init_module": false, "includes": false} {
		if strings.Contains(string(profile), `"`+word+`"`) != want {
			t.Errorf("is %s in it?", word)
		}
	}
}
