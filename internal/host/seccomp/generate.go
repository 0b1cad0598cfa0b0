//go:build ignore

// Generate writes profile.json and LICENSE from the module that holds Docker's default profile. That
// module's Go API exists only on Linux, while the host may be macOS or Windows.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const module = "github.com/moby/profiles/seccomp@v0.3.0"

func main() {
	var download struct{ Dir string }
	command := exec.Command("go", "mod", "download", "-json", module)
	command.Dir = os.TempDir() // outside the module, so that go.sum stays as it is
	check(json.Unmarshal(must(command.Output()), &download))

	var profile map[string]any
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(download.Dir, "default.json"))), &profile))
	profile["syscalls"] = append(profile["syscalls"].([]any), map[string]any{
		"names":   []string{"chroot", "clone", "setns", "unshare"},
		"action":  "SCMP_ACT_ALLOW",
		"comment": "Added by computer-mcp for Chromium's sandbox. The rest is " + module + ", Apache License 2.0.",
	})
	check(os.WriteFile("profile.json", append(must(json.Marshal(profile)), '\n'), 0o644))
	check(os.WriteFile("LICENSE", must(os.ReadFile(filepath.Join(download.Dir, "LICENSE"))), 0o644))
}

func must(data []byte, err error) []byte {
	check(err)
	return data
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
