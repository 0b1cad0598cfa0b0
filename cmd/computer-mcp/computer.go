package main

import (
	"os"

	"computer-mcp/docker"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/kube"
	"computer-mcp/internal/settings"
)

// newComputer is the one place where the commands choose a backend.
func newComputer(s settings.Settings) *backend.Computer {
	if onDocker(s) {
		return backend.New(docker.Backend(s), s, os.UserCacheDir)
	}
	return backend.New(kube.Backend(s), s, os.UserCacheDir)
}

// onDocker is false for a bad ENGINE too, which the other backend reports. Docker would make a computer where none was meant.
func onDocker(s settings.Settings) bool {
	engine, _ := s.Engine()
	return engine == settings.EngineDocker
}
