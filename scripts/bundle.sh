#!/usr/bin/env bash
# Usage: bundle.sh BINARIES OUT
# Packs the binaries, which are in folders such as BINARIES/linux-amd64, as a bundle and as a Claude Code plugin.
# With RELEASE_URL, the folder in which OUT's files will be published, it also writes marketplace.json, and with
# RELEASE_NAME too, the server.json for the MCP registry.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

[ $# = 2 ] || die "Usage: $0 BINARIES OUT"
binaries=$(realpath "$1")
out=$(realpath "$2")
cd "$(dirname "$0")/.."

registry_module=github.com/modelcontextprotocol/registry@v1.8.1 # go refuses a module that needs a newer Go
registry_schema=internal/validators/schemas/2025-12-11.json
name=computer-mcp-$(product_version)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

manifest() { "$work/packaging" "$@"; }

make_bundle() {
  local folders=("$binaries"/*)
  mkdir "$work/bundle"
  cp -R "$binaries" "$work/bundle/server"
  cp packaging/start "$work/bundle/server"
  manifest bundle "${folders[@]##*/}" >"$work/bundle/manifest.json"
  (cd packaging && npm_install)
  # Packing validates the manifest first.
  packaging/node_modules/.bin/mcpb pack "$work/bundle" "$out/$name.mcpb" >"$work/log" 2>&1 || die "$(cat "$work/log")"
}

make_plugin() {
  mkdir -p "$work/plugin/.claude-plugin"
  cp -R packaging/skills "$out/$name.mcpb" "$work/plugin"
  manifest plugin "$name.mcpb" >"$work/plugin/.claude-plugin/plugin.json"
  manifest marketplace >"$work/plugin/.claude-plugin/marketplace.json"
  need zip zip
  (cd "$work/plugin" && zip -qrX -n .mcpb "$out/$name-plugin.zip" .)
}

make_server_json() {
  local module
  module=$(cd "$work" && go mod download -json "$registry_module" | sed -n 's/.*"Dir": "\(.*\)",/\1/p') ||
    die "$registry_module, which has the schema of server.json, cannot be downloaded. Check GOPROXY, and run this again."
  manifest server "$out/$name.mcpb" "$module/$registry_schema" >"$out/server.json"
}

say "Making $name.mcpb and $name-plugin.zip."
CGO_ENABLED=0 go build -o "$work/packaging" ./packaging
make_bundle
make_plugin
if [ -n "${RELEASE_URL:-}" ]; then
  manifest marketplace "$out/$name-plugin.zip" >"$out/marketplace.json"
else
  say "No marketplace.json was made, as RELEASE_URL is not set."
fi
if [ -n "${RELEASE_NAME:-}" ]; then
  make_server_json
else
  say "No server.json was made, as RELEASE_NAME is not set."
fi
