#!/usr/bin/env bash
# Runs the end-to-end tests on an image whose daemon has Go's race detector. The harness fails a test whose
# computer has logged a race. The detector needs cgo, so the daemon is built here, on Linux.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

[ "$(go env GOOS)" = linux ] || die "The race detector cannot be cross-compiled. Run this on Linux."
binary=$1
shift
base=$("$binary" setup | sed -n 's/^The image \(.*\) is ready.*/\1/p')
image=computer-mcp-race:$$
work=$(mktemp -d)
trap 'rm -rf "$work"; docker rmi "$image" >/dev/null' EXIT

go build -race -o "$work/computerd" ./cmd/computerd
# The detector otherwise sleeps for a second at every exit, the relay's too.
printf 'FROM %s\nCOPY computerd /usr/local/bin/\nENV GORACE=atexit_sleep_ms=0\n' "$base" >"$work/Dockerfile"
DOCKER_BUILDKIT=0 docker build -q --force-rm -t "$image" "$work" >/dev/null
# These are about building the image, which a chosen one rules out.
builds='^(TestFullDiskNamesTheFix|TestCommandsThroughAComputersLife|TestPackagesAreInstalled)$'
E2E_IMAGE=$image go test -count=1 -timeout 60m -skip "$builds" ./e2e "$@"
