#!/usr/bin/env bash
# Runs a command with what Go's race detector needs: on Linux, a C compiler.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

if [ "$(go env GOOS)" = linux ]; then
  need "$(go env CC | cut -d ' ' -f 1)" gcc libc6-dev
  export CGO_ENABLED=1
fi
exec "$@"
