package settings

import (
	"testing"

	"computer-mcp/internal/host/release"
)

func TestOnlyAClusterDefaultsToTheReleasedImage(t *testing.T) {
	release.Image = "released"
	t.Cleanup(func() { release.Image = "" })
	for _, c := range []struct{ engine, name, value, want string }{
		{EngineKubernetes, "", "", "released"},
		{EngineKubernetes, "IMAGE", "chosen", "chosen"},
		{EngineKubernetes, "PACKAGES", "gimp", ""},
		{EngineKubernetes, "PACKAGES", "NOT A PACKAGE", ""},
		{EngineKubernetes, "BASE_IMAGE", "base", ""},
		{EngineKubernetes, "GO_IMAGE", "go", ""},
		{EngineDocker, "", "", ""},
		{EngineDocker, "IMAGE", "chosen", "chosen"},
	} {
		values := map[string]string{"ENGINE": c.engine, c.name: c.value}
		if got := New(func(name string) string { return values[name] }).Image(); got != c.want {
			t.Errorf("%v: got %q, want %q", values, got, c.want)
		}
	}
}
