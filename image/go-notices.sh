#!/bin/sh
# Prints the licences of Go and of every module that a package links, for the GOOS and GOARCH in the environment.
# The image's build runs it for the daemon, and scripts/dist.sh for the host binary.
set -eu

# section TITLE FOLDER prints the folder's licence files, and fails if it has none.
section() {
  found=false
  for file in "$2"/LICEN[CS]E* "$2"/COPYING* "$2"/NOTICE* "$2"/PATENTS*; do
    [ -f "$file" ] || continue
    case $file in *.go) continue ;; esac
    found=true
    printf '\n======== %s: %s ========\n\n' "$1" "${file##*/}"
    cat "$file"
  done
  $found
}

echo 'Each module is unmodified. To get its source, run: go mod download -json MODULE@VERSION'

# Some distributions of Go move its licence, which x/sys also carries.
section "Go $(go env GOVERSION)" "$(go env GOROOT)" ||
  section "Go $(go env GOVERSION)" "$(go list -m -f '{{.Dir}}' golang.org/x/sys)"

folders=$(go list -deps -f '{{if and .Module (not .Module.Main)}}module {{.Module.Path}}@{{.Module.Version}} {{.Module.Dir}}
{{if ne .Dir .Module.Dir}}package {{.ImportPath}} {{.Dir}}{{end}}{{end}}' "$1")
printf '%s\n' "$folders" | LC_ALL=C sort -u -k 2 | while read -r kind name folder; do
  case $kind in
    package) section "$name" "$folder" || true ;; # few have a licence of their own
    module) section "$name" "$folder" || {
      echo "$name has no licence file in $folder. Find its terms before you distribute it." >&2
      exit 1
    } ;;
  esac
done
