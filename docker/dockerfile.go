package docker

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// dockerfile is the instructions of a build, each as its words. It understands as much syntax as image/Dockerfile uses.
type dockerfile [][]string

func readDockerfile(archive []byte, path string) (dockerfile, error) {
	for files := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := files.Next()
		if err != nil {
			return nil, fmt.Errorf("this binary's build context has no %s (%w); install computer-mcp again", path, err)
		}
		if header.Name == path {
			text, err := io.ReadAll(files)
			return parseDockerfile(string(text)), err
		}
	}
}

func parseDockerfile(text string) (file dockerfile) {
	var instruction string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		line, continued := strings.CutSuffix(strings.TrimRight(line, " \t\r\n"), `\`)
		if instruction += line; !continued {
			file, instruction = append(file, strings.Fields(instruction)), ""
		}
	}
	return file
}

// bases returns the images that the stages start from, given the build's arguments.
func (file dockerfile) bases(arguments map[string]*string) (bases []string) {
	defaults, known := map[string]string{}, []string{"scratch"}
	value := func(name string) string {
		if given := arguments[name]; given != nil {
			return *given
		}
		return defaults[name]
	}
	for _, words := range file {
		switch {
		case len(words) < 2:
		case words[0] == "ARG" && len(known) == 1: // only those before the first stage count
			name, text, _ := strings.Cut(words[1], "=")
			defaults[name] = text
		case words[0] == "FROM":
			base := os.Expand(words[1], value)
			if !slices.Contains(known, base) {
				bases = append(bases, base)
			}
			known = append(known, base, words[len(words)-1]) // the last word may name the stage
		}
	}
	return bases
}

// runs reports whether a RUN instruction has that command.
func (file dockerfile) runs(command string) bool {
	wanted := strings.Fields("RUN " + command)
	return slices.ContainsFunc(file, func(words []string) bool { return slices.Equal(words, wanted) })
}
