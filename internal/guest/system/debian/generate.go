//go:build ignore

// Generate writes commands.txt.gz from the Contents files of the image's Debian release:
//
//	go run generate.go Contents-amd64.gz Contents-all.gz
//
// The index is kept here and not made with the image, since those files are 50 MB and many mirrors serve them out of step.
package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"log"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

const mostPackages = 3

var (
	onPath    = regexp.MustCompile(`^(?:usr/)?(?:s?bin|games)/([\w.+-]+)$`)
	ofJava    = regexp.MustCompile(`^usr/lib/jvm/[^/]+/bin/([\w.+-]+)$`)
	versioned = regexp.MustCompile(`^([a-z]+)(?:-[a-z]*)?\d+\.\w+$`)
	variant   = regexp.MustCompile(`^(\w+)[.-](\w+)$`)
)

func main() {
	commands, linked, packages := map[string][]string{}, map[string][]string{}, map[string]bool{}
	for _, name := range os.Args[1:] {
		err := eachFile(name, func(file, owner string) {
			packages[owner] = true
			if match := onPath.FindStringSubmatch(file); match != nil {
				commands[match[1]] = append(commands[match[1]], owner)
			} else if match := ofJava.FindStringSubmatch(file); match != nil {
				linked[match[1]] = append(linked[match[1]], owner)
			}
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	if len(commands) == 0 {
		log.Fatal("found no commands; name Debian's Contents-amd64.gz and Contents-all.gz")
	}
	for command, owners := range commands {
		for i, owner := range owners {
			// Such a package has only a wrapper, which needs the rest.
			if whole, isPart := strings.CutSuffix(owner, "-common"); isPart && packages[whole] {
				owners[i] = whole
			}
			if name, install := linkTo(command, owner, packages); name != "" {
				linked[name] = append(linked[name], install)
			}
		}
	}
	maps.Copy(linked, commands)
	if err := write(linked); err != nil {
		log.Fatal(err)
	}
}

// linkTo returns the name under which a package links its command when it is installed, which Contents does not list,
// and the package to install for that. Such commands are named like lua5.4, vim.basic and nc.openbsd.
func linkTo(command, owner string, packages map[string]bool) (name, install string) {
	if match := versioned.FindStringSubmatch(command); match != nil && strings.Contains(owner, match[1]) {
		return match[1], owner
	}
	match := variant.FindStringSubmatch(command)
	switch {
	case match == nil:
	case packages[match[1]] && strings.HasPrefix(owner, match[1]):
		return match[1], match[1]
	case strings.Contains(command, ".") && strings.HasSuffix(owner, "-"+match[2]):
		return match[1], owner
	}
	return "", ""
}

func eachFile(contents string, visit func(file, owner string)) error {
	file, err := os.Open(contents)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		if fields := strings.Fields(lines.Text()); len(fields) == 2 {
			for owner := range strings.SplitSeq(fields[1], ",") {
				visit(fields[0], path.Base(owner))
			}
		}
	}
	return lines.Err()
}

func write(commands map[string][]string) error {
	file, err := os.Create("commands.txt.gz")
	if err != nil {
		return err
	}
	text, _ := gzip.NewWriterLevel(file, gzip.BestCompression)
	for _, command := range slices.Sorted(maps.Keys(commands)) {
		owners := commands[command]
		slices.SortFunc(owners, func(a, b string) int {
			return cmp.Or(cmp.Compare(unlike(command, a), unlike(command, b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		})
		owners = slices.Compact(owners)
		if _, err := fmt.Fprintln(text, command, strings.Join(owners[:min(len(owners), mostPackages)], " ")); err != nil {
			return err
		}
	}
	return cmp.Or(text.Close(), file.Close())
}

// unlike ranks a package that is named for the command before one that stands in for it.
func unlike(command, owner string) int {
	switch {
	case owner == command:
		return 0
	case strings.HasPrefix(owner, command):
		return 1
	}
	return 2
}
