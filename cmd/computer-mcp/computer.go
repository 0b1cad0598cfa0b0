package main

import (
	"os"

	"computer-mcp/docker"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

// newComputer is the one place where the commands choose a backend.
func newComputer(s settings.Settings) *backend.Computer {
	return backend.New(docker.Backend(s), s, os.UserCacheDir)
}
