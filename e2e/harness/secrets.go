package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// OwnHome gives the computer's commands a new home folder on this machine, and so secrets of their own.
func (c *Computer) OwnHome(t T) string {
	t.Helper()
	home := Folder(t)
	usual, _ := os.UserHomeDir()
	c.Env = append(c.Env, "DOCKER_CONFIG="+cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(usual, ".docker")), "HOME="+home, "USERPROFILE="+home)
	return home
}

// SetSecret runs "secret set" with the words, and leaves the user's keyring alone.
func (c *Computer) SetSecret(t T, value string, words ...string) {
	t.Helper()
	cmd := c.Command(nil, append([]string{"secret", "set", "--file"}, words...)...)
	cmd.Stdin = strings.NewReader(value + "\n")
	if err := cmd.Run(); err != nil {
		t.Fatalf("secret set %s: %v", words, err)
	}
}
