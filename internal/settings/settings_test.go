package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"computer-mcp/internal/api"
)

type values map[string]string

func (v values) settings() Settings { return New(func(name string) string { return v[name] }) }

func TestDefaults(t *testing.T) {
	var s Settings
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	want := api.SessionConfig{
		ScreenWidth: 1280, ScreenHeight: 800, ShellTimeout: 2 * time.Minute, ShellTimeoutMax: 10 * time.Minute, IdleTimeout: time.Hour, DevToolsIdle: 10 * time.Minute,
	}
	if got, _ := s.Session(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, _ := s.Container(); got != (Container{PortBase: 20900}) {
		t.Errorf("got %+v", got)
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90": 90 * time.Second, "90s": 90 * time.Second, "30 M": 30 * time.Minute, "2h": 2 * time.Hour, "0.5": time.Second / 2,
	} {
		if got, err := (values{"IDLE_TIMEOUT": text}).settings().Session(); err != nil || got.IdleTimeout != want {
			t.Errorf("%q: got %v, %v", text, got.IdleTimeout, err)
		}
	}
}

func TestGivenValues(t *testing.T) {
	s := values{
		"SCREEN_SIZE": "320X7680", "SHELL_TIMEOUT_MAX": "5", "OPEN": "VNC", "PACKAGES": "sox, g++  sox,libc6:i386",
		"MEMORY": "1.5g", "CPUS": "1.5", "PORT_BASE": "65519",
	}.settings()
	if got, err := s.Session(); got.ScreenWidth != 320 || got.ScreenHeight != 7680 || got.ShellTimeout != 5*time.Second {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := s.Open(); got != OpenVNC {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := s.Build(); !slices.Equal(got.Packages, []string{"g++", "libc6:i386", "sox"}) {
		t.Errorf("got %q, %v", got.Packages, err)
	}
	if got, err := s.Container(); got != (Container{PortBase: 65519, Memory: 3 << 29, CPUs: 1.5}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestErrorsNameTheVariableAndTheValue(t *testing.T) {
	for name, bad := range map[string][]string{
		"NAME":              {"a", "my computer", "-x", "a/b", "host"},
		"PACKAGES":          {"gimp;ls", "-y", "$(ls)", "lib*"},
		"PORT_BASE":         {"80", "65520", "many"},
		"SCREEN_SIZE":       {"1280", "319x800", "1280x7681", "1x2x3"},
		"SHELL_TIMEOUT":     {"0", "-5", "soon"},
		"SHELL_TIMEOUT_MAX": {"99999999999999"},
		"IDLE_TIMEOUT":      {"1 fortnight"},
		"OPEN":              {"yes"},
		"MEMORY":            {"4", "-4g", "lots"},
		"CPUS":              {"0", "NaN", "Inf", "two"},
	} {
		for _, value := range bad {
			err := values{name: value}.settings().Check()
			if err == nil || !strings.Contains(err.Error(), Prefix+name+" ") || !strings.Contains(err.Error(), `"`+value+`"`) {
				t.Errorf("%s=%s: %v", name, value, err)
			}
		}
	}
}

func TestBadValueFailsOnlyWhatNeedsIt(t *testing.T) {
	if _, err := (values{"MEMORY": "lots", "OPEN": "yes"}).settings().Session(); err != nil {
		t.Error(err)
	}
}

func TestKubeconfigsMayBeginWithATilde(t *testing.T) {
	home, _ := os.UserHomeDir()
	got, err := values{"KUBECONFIG": "~/a" + string(os.PathListSeparator) + "~b"}.settings().Cluster()
	if !slices.Equal(got.Kubeconfigs, []string{filepath.Join(home, "a"), "~b"}) || err != nil {
		t.Errorf("got %q, %v", got.Kubeconfigs, err)
	}
}
