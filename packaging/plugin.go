package main

import "computer-mcp/internal/version"

const pluginName = "computer"

type pluginCommand struct {
	Bundle string `arg:"" help:"The name of the bundle in the plugin's folder."`
}

// Run takes the server from the bundle, since a plugin's own entry cannot differ by system.
func (c pluginCommand) Run() error {
	return printJSON(object{
		"name": pluginName, "version": version.Version, "description": description, "author": object{"name": product},
		"mcpServers": "./" + c.Bundle,
	})
}

type marketplaceCommand struct {
	Archive string `arg:"" optional:"" help:"The plugin's archive. Without it, the plugin is the marketplace's own folder."`
	URL     string `env:"RELEASE_URL"`
}

func (c marketplaceCommand) Run() error {
	var source any = "./"
	if c.Archive != "" {
		url, sum, err := published(c.URL, c.Archive)
		if err != nil {
			return err
		}
		source = object{"source": "archive", "url": url, "sha256": sum}
	}
	return printJSON(object{
		"name": product, "description": description, "owner": object{"name": product},
		"plugins": []object{{"name": pluginName, "version": version.Version, "description": description, "source": source}},
	})
}
