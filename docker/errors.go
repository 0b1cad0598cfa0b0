package docker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"

	"github.com/docker/docker/client"

	"computer-mcp/internal/settings"
)

var errDown = errors.New("does not answer")

func (p endpoint) unreachable(err error) error {
	// Windows words a refusal in the user's language.
	if p.local() && (errors.Is(err, fs.ErrPermission) || strings.Contains(err.Error(), "permission denied")) {
		return fmt.Errorf("this user has no permission to use the Docker engine at %s; %s", p, accessAdvice(runtime.GOOS))
	}
	if p.local() {
		return fmt.Errorf("the Docker engine at %s %w; start it and try again", p, errDown)
	}
	return fmt.Errorf("the Docker engine at %s %w (%w); start it, or correct the address, and try again", p, errDown, err)
}

func accessAdvice(system string) string {
	switch system {
	case "windows":
		return "have an administrator run `net localgroup docker-users NAME /add` with your account's name, and sign in again"
	case "darwin":
		return "it may be another user's, so start an engine as this user"
	}
	return "run `sudo usermod -aG docker $USER` and log in again, or use rootless Docker"
}

// failed explains an error from the engine. Action reads like "starting the container".
func (e *engine) failed(action string, err error) error {
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the Docker engine at %s had not finished %s: %w", e.endpoint, action, err)
	case client.IsErrConnectionFailed(err):
		return e.endpoint.unreachable(err)
	}
	return fmt.Errorf("%s failed: %w\n%s", action, err, advice(err.Error()))
}

// advice gives the next step for an engine's message. The engine has no error codes for these causes.
func advice(message string) string {
	switch {
	case mentions(message, "no space left", "enough free space", "disk quota exceeded"):
		return "The engine's disk is full. Free some space (`docker system df` shows what uses it) and try again."
	case mentions(message, "address pool"):
		return "The engine has no room for another network. Remove unused ones (`docker network ls`) and try again."
	case mentions(message, "unable to locate package", "no installation candidate"):
		return "Check the names in " + settings.Prefix + "PACKAGES, and that containers can reach Debian's archive."
	case mentions(message, "access denied", "unauthorized", "no basic auth", "manifest unknown", "invalid reference"):
		return "Check the image's name. If it needs a login, run `docker login` first."
	case mentions(message, "no such host", "failure resolving", "dial tcp", "certificate", "toomanyrequests", "proxy authentication"):
		return fmt.Sprintf("Check the engine's network. Behind a proxy, set %[1]sPROXY, and %[1]sCA_FILE if it has its own authority; "+
			"the engine needs its own proxy settings to pull. For a mirror, set %[1]sBASE_IMAGE and %[1]sGO_IMAGE.", settings.Prefix)
	}
	return "Try again. If it repeats, restart the Docker engine."
}

func mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	for _, phrase := range phrases {
		if strings.Contains(message, phrase) {
			return true
		}
	}
	return false
}
