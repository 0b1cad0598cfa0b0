package backend

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"computer-mcp/internal/settings"
)

const (
	failuresFormat = 1
	maxFailures    = 16
	retryAdvice    = "`computer-mcp setup` and then `computer-mcp stop`"
)

// failure is an upgrade of one computer to one image that did not work.
type failure struct {
	Instance string `json:"instance"`
	Image    string `json:"image"` // its id, or what it was to be built or pulled from
	Cause    string `json:"cause"`
}

func (f *failure) Error() string { return f.Cause }

// failures keeps the upgrades that failed under a computer's name, so that not every resume spends minutes on
// failing again. It is a file in the user's cache. Losing that costs only one more try.
type failures struct {
	cache    func() (string, error)
	settings settings.Settings
}

type storedFailures struct {
	Version  int       `json:"version"`
	Failures []failure `json:"failures"`
}

func (f failures) path() (string, error) {
	name, err := f.settings.Name()
	if err != nil {
		return "", err
	}
	dir, err := f.cache()
	return filepath.Join(dir, "computer-mcp", name+".failed-upgrades.json"), err
}

func (f failures) load() []failure {
	var stored storedFailures
	if path, err := f.path(); err == nil {
		text, _ := os.ReadFile(path)
		_ = json.Unmarshal(text, &stored)
	}
	if stored.Version != failuresFormat {
		return nil
	}
	return stored.Failures
}

// identify tells apart builds of one name from other bases, since a change of those is how a failed build is mended.
func (f failures) identify(image Image) string {
	if image.ID != "" {
		return image.ID
	}
	inputs, _ := f.settings.Build()
	return strings.Join([]string{image.Name, inputs.BaseImage, inputs.GoImage}, " ")
}

// remember returns the cause, as a *failure if it could be stored.
func (f failures) remember(old Instance, image Image, cause error) error {
	failed := failure{Instance: old.ID, Image: f.identify(image), Cause: cause.Error()}
	all := append(f.load(), failed)
	text, _ := json.Marshal(storedFailures{Version: failuresFormat, Failures: all[max(0, len(all)-maxFailures):]})
	path, err := f.path()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		return cause
	}
	return &failed
}

// recall returns the *failure of this very upgrade, or nil.
func (f failures) recall(old Instance, image Image) error {
	for _, failed := range slices.Backward(f.load()) {
		if failed.Instance == old.ID && failed.Image == f.identify(image) {
			return &failed
		}
	}
	return nil
}

func (f failures) forget() {
	if path, err := f.path(); err == nil {
		_ = os.Remove(path)
	}
}
