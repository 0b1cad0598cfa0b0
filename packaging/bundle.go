package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/settings"
	"computer-mcp/internal/version"
)

type bundleCommand struct {
	Targets []string `arg:"" help:"The folders under server/, such as linux-amd64."`
}

// offered holds the titles of the settings that a client asks for in a form.
var offered = map[string]string{
	"NETWORK": "Network", "ALLOW": "Allowed places", "HOST_ROOTS": "Folders for transfers",
	"PACKAGES": "More packages", "SCREEN_SIZE": "Screen size", "OPEN": "Viewer",
}

func (c bundleCommand) Run() error { return printJSON(bundleManifest(c.Targets)) }

func bundleManifest(targets []string) object {
	form, flags := object{}, []string{}
	for _, s := range settings.Table {
		if title := offered[s.Name]; title != "" {
			key := strings.ToLower(s.Name)
			// With no default, a client would pass the placeholder. Unlike an empty variable, an empty flag hides none of the user's.
			form[key] = object{"type": "string", "title": title, "default": "",
				"description": fmt.Sprintf("%s Default: %s.", s.Help, cmp.Or(s.Default, s.Unset))}
			flags = append(flags, fmt.Sprintf("--%s=${user_config.%s}", s.Flag(), key))
		}
	}
	start := object{"command": "/bin/sh", "args": append([]string{"${__dirname}/server/start"}, flags...)}
	var platforms []string
	for _, target := range targets {
		system, _, _ := strings.Cut(target, "-")
		if system == "windows" {
			system = "win32"
			start["platform_overrides"] = object{system: object{"command": "${__dirname}/server/" + target + "/computer-mcp.exe", "args": flags}}
		}
		platforms = append(platforms, system)
	}
	slices.Sort(platforms)
	return object{
		"manifest_version": "0.3", "name": "computer", "display_name": product, "version": version.Version, "author": object{"name": product},
		"description": description, "long_description": description + " It needs a container engine, such as Docker Desktop.",
		"server":          object{"type": "binary", "entry_point": "server/start", "mcp_config": start},
		"tools_generated": true, "user_config": form, "compatibility": object{"platforms": slices.Compact(platforms)},
	}
}
