#!/usr/bin/env bash
# Compiles and links the host binary for every supported system, and throws the results away.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

native=$(go env GOOS)/$(go env GOARCH)
for target in "${targets[@]}"; do
  say "Compiling for $target."
  # Unlike dist.sh, this leaves out optimisation, which is much of a cold build. The native one shares `make build`'s cache.
  flags='all=-N -l -dwarf=false'
  [ "$target" != "$native" ] || flags=
  CGO_ENABLED=0 GOGC=400 GOOS=${target%/*} GOARCH=${target#*/} \
    go build -gcflags="$flags" -ldflags='-s -w' -o /dev/null ./cmd/computer-mcp
done
