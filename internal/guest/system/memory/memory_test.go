package memory

import (
	"os"
	"path/filepath"
	"testing"

	"computer-mcp/internal/guest/system/cgroup"
)

func TestKillsAndLimitAreFoundInEveryLayout(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		kills int
		limit int64
	}{
		"version 2": {map[string]string{
			"self": "0::/\n", "memory.max": "314572800\n", "memory.events": "oom 9\noom_kill 2\noom_group_kill 0\n",
		}, 2, 300 << 20},
		"version 2, limited from above": {map[string]string{
			"self": "0::/a/b\n", "a/memory.max": "4096\n", "a/memory.events": "oom_kill 7\n",
			"a/b/memory.max": "max\n", "a/b/memory.events": "oom_kill 1\n",
		}, 1, 4096},
		"version 1, with the host's path": {map[string]string{
			"self": "4:memory:/docker/abc\n0::/\n", "memory/memory.limit_in_bytes": "8192\n",
			"memory/memory.oom_control": "oom_kill_disable 0\nunder_oom 0\noom_kill 3\n",
		}, 3, 8192},
		"version 1, unlimited": {map[string]string{"self": "4:memory:/\n", "memory/memory.limit_in_bytes": "9223372036854771712\n"}, 0, 0},
		"no control groups":    {nil, 0, 0},
	} {
		dir := t.TempDir()
		for file, text := range c.files {
			path := filepath.Join(dir, file)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		tree := cgroup.Tree{Membership: filepath.Join(dir, "self"), Mount: dir}
		if kills, _ := killsIn(counter(tree)); kills != c.kills || limit(tree) != c.limit {
			t.Errorf("%s: %d kills under a limit of %d, want %d under %d", name, kills, limit(tree), c.kills, c.limit)
		}
	}
}
