#!/usr/bin/env bash
# Usage: release-image.sh push|join REGISTRY/NAME
#   push  builds the image for this machine's processor, runs the demo on it, and pushes it as VERSION-ARCH
#   join  publishes those of amd64 and arm64 as VERSION, and prints the RELEASE_IMAGE for `make dist`
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

usage="Usage: $0 push|join REGISTRY/NAME"
[ $# = 2 ] || die "$usage"
repository=$(tr '[:upper:]' '[:lower:]' <<<"$2")
tag=$repository:$(product_version)

push() {
  unset COMPUTER_MCP_IMAGE COMPUTER_MCP_PACKAGES COMPUTER_MCP_ENGINE
  own_computer
  program=$PWD/bin/computer-mcp
  make -s build
  work=$(mktemp -d)
  trap '"$program" remove --home --force >/dev/null; rm -rf "$work"' EXIT
  (cd "$work" && "$program" demo </dev/null)
  "$program" setup --push "$tag-$(docker version --format '{{.Server.Arch}}')"
}

join() {
  local plain_http=false digest
  case $repository in 127.0.0.1:* | localhost:*) plain_http=true ;; esac
  docker manifest rm "$tag" >/dev/null 2>&1 || true # what a failed run left would hide newer images
  docker manifest create --insecure=$plain_http "$tag" "$tag"-{amd64,arm64} >&2
  digest=$(docker manifest push --insecure=$plain_http --purge "$tag" | tail -n 1)
  echo "$repository@$digest"
}

case $1 in
push) push ;;
join) join ;;
*) die "$usage" ;;
esac
