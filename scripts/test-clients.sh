#!/usr/bin/env bash
# Checks a binary, and the packages made of it, with other people's MCP clients, which e2e/clients pins. None needs an account.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

program=$(realpath "$1")
scripts=$(realpath "$(dirname "$0")")
need unzip unzip
cd "$scripts/../e2e/clients"
npm_install
own_computer
work=$(mktemp -d)
trap '"$program" remove --home --force >/dev/null; rm -rf "$work"' EXIT

binaries=$work/binaries/$(go env GOOS)-$(go env GOARCH)
mkdir -p "$binaries" "$work/packages"
cp "$program" "$binaries/computer-mcp"
export RELEASE_NAME=com.example/computer-mcp RELEASE_URL=https://example.com/download
"$scripts/bundle.sh" "$work/binaries" "$work/packages"
PROGRAM=$program PACKAGES_DIR=$work/packages node --test --test-concurrency=1 ./*.test.js
