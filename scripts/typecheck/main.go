// Command typecheck checks the host binary's source for each GOOS/GOARCH that it is given. It finds what a
// compiler would, in a fraction of the time, since it generates no code for the libraries.
package main

import (
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	for _, target := range os.Args[1:] {
		system, arch, _ := strings.Cut(target, "/")
		config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)}
		loaded, err := packages.Load(config, "computer-mcp/cmd/computer-mcp")
		if err != nil {
			log.Fatalf("%s: %v", target, err)
		}
		if packages.PrintErrors(loaded) > 0 {
			log.Fatalf("The binary does not compile for %s.", target)
		}
	}
}
