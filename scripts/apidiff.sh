#!/usr/bin/env bash
# Fails if a name that a release exported has gone or changed. It needs the release's commit in this clone.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

release=${1:-8133df5}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
mkdir "$work/release"
git archive "$release" | tar -x -C "$work/release"

for package in computer-mcp computer-mcp/{mcp,docker,session,heartbeat}; do
  (cd "$work/release" && "$work/apidiff" -w "$work/exports" "$package")
  broken=$("$work/apidiff" -incompatible "$work/exports" "$package")
  [ -z "$broken" ] || die "$package breaks what $release exported:"$'\n'"$broken"
  say "$package keeps what $release exported."
done
