package docker

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
)

// platform is what decides where engines usually listen.
type platform struct {
	os     string
	getenv func(string) string
	// ownFiles returns the files that match a pattern and belong to this user.
	ownFiles func(pattern string) []string
}

func usualSockets(home string) []string {
	return platform{os: runtime.GOOS, getenv: os.Getenv, ownFiles: ownFiles}.sockets(home)
}

func (p platform) sockets(home string) []string {
	if p.os == "windows" {
		return []string{"npipe:////./pipe/docker_engine", "npipe:////./pipe/dockerDesktopLinuxEngine", "npipe:////./pipe/podman-machine-default"}
	}
	// Some clients do not pass XDG_RUNTIME_DIR on.
	run := cmp.Or(p.getenv("XDG_RUNTIME_DIR"), fmt.Sprintf("/run/user/%d", os.Getuid()))
	paths := []string{
		"/var/run/docker.sock",
		home + "/.docker/run/docker.sock",
		home + "/.docker/desktop/docker.sock",
		run + "/docker.sock",
		home + "/.colima/default/docker.sock",
		home + "/.orbstack/run/docker.sock",
		home + "/.rd/docker.sock",
		run + "/podman/podman.sock",
		"/run/podman/podman.sock",
	}
	if p.os == "darwin" {
		paths = append(paths, p.podmanMachines()...)
	}
	for i, socket := range paths {
		paths[i] = "unix://" + socket
	}
	return paths
}

// podmanMachines finds the sockets under the TMPDIR of whoever started a machine, the default machine's first. Some
// clients do not pass that on, so it also looks where macOS puts each user's, and in Podman's choice for none.
func (p platform) podmanMachines() (sockets []string) {
	for _, machine := range []string{"podman-machine-default", "*"} {
		for _, folder := range []string{cmp.Or(p.getenv("TMPDIR"), "/tmp"), "/var/folders/*/*/T", "/tmp"} {
			for _, socket := range p.ownFiles(path.Join(folder, "podman", machine+"-api.sock")) {
				if !slices.Contains(sockets, socket) {
					sockets = append(sockets, socket)
				}
			}
		}
	}
	return sockets
}

// ownFiles leaves out what another user has put in a shared folder, as an engine is trusted with the user's secrets.
func ownFiles(pattern string) []string {
	found, _ := filepath.Glob(pattern)
	return slices.DeleteFunc(found, func(name string) bool {
		file, err := os.Lstat(name)
		return err != nil || !isOwn(file)
	})
}
