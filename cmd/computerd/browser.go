//go:build linux

package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/daemon"
	"computer-mcp/internal/guest/system/apps"
)

// openBrowser reads its arguments as Chromium would, less the flags, which cannot change a running browser.
func openBrowser(args []string) error {
	var request api.OpenBrowser
	display, _, _ := strings.Cut(strings.TrimPrefix(os.Getenv("DISPLAY"), ":"), ".")
	request.Screen, _ = strconv.Atoi(display)
	for _, arg := range args {
		path, _ := filepath.Abs(arg)
		switch _, err := os.Stat(path); {
		case arg == "" || strings.HasPrefix(arg, "-"):
			continue
		case err == nil:
			arg = apps.FileTarget(path).URL
		case !strings.Contains(arg, "://") && !strings.HasPrefix(arg, "about:") && !strings.HasPrefix(arg, "data:"):
			arg = "http://" + arg
		}
		request.URLs = append(request.URLs, arg)
	}
	_, err := api.Call(context.Background(), scriptClient(), api.OpOpenBrowser, os.Getenv(daemon.SessionVariable), request)
	return err
}
