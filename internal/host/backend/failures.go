package backend

import (
	"encoding/json"
	"os"
	"path/filepath"

	"computer-mcp/internal/settings"
)

const (
	failureFormat = 1
	retryAdvice   = "`computer-mcp setup` and then `computer-mcp stop`"
)

// failure is an upgrade of one computer to one image that did not work.
type failure struct {
	Version   int    `json:"version"`
	Instance  string `json:"instance"`
	ImageName string `json:"imageName"`
	ImageID   string `json:"imageId"` // empty if it could not be built or pulled
	Cause     string `json:"cause"`
}

func (f *failure) Error() string { return f.Cause }

// failures keeps a computer's last failed upgrade, so that not every resume spends minutes on failing again.
// It is a file in the user's cache. Losing that costs only one more try.
type failures struct {
	cache    func() (string, error)
	settings settings.Settings
}

func (f failures) path() (string, error) {
	name, err := f.settings.Name()
	if err != nil {
		return "", err
	}
	dir, err := f.cache()
	return filepath.Join(dir, "computer-mcp", name+".failed-upgrade.json"), err
}

// remember returns the cause, as a *failure if it could be stored.
func (f failures) remember(old Instance, image Image, cause error) error {
	failed := &failure{Version: failureFormat, Instance: old.ID, ImageName: image.Name, ImageID: image.ID, Cause: cause.Error()}
	text, _ := json.Marshal(failed)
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
	return failed
}

// recall returns the *failure of this very upgrade, or nil.
func (f failures) recall(old Instance, image Image) error {
	var failed failure
	if path, err := f.path(); err == nil {
		text, _ := os.ReadFile(path)
		_ = json.Unmarshal(text, &failed)
	}
	sameImage := failed.ImageID == image.ID && (image.ID != "" || failed.ImageName == image.Name)
	if failed.Version == failureFormat && failed.Instance == old.ID && sameImage {
		return &failed
	}
	return nil
}

func (f failures) forget() {
	if path, err := f.path(); err == nil {
		_ = os.Remove(path)
	}
}
