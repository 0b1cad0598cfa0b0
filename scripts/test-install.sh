#!/usr/bin/env bash
# Installs the last commit in each way that the README gives, deletes the checkout, and runs the demo.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

need git git
repository=file://$PWD
unset COMPUTER_MCP_IMAGE

from_archive() {
  scripts/dist.sh "$(go env GOOS)/$(go env GOARCH)"
  (cd dist && sha256 -c SHA256SUMS)
  tar -xzf dist/*.tar.gz --strip-components 1 -C "$1"
  for text in 'Go go1' github.com/docker/docker@ seccomp; do
    grep -q "^======== .*$text" "$1/NOTICES.txt" || die "The archive's notices lack $text."
  done
}

from_go_install() { GOBIN=$1 go install ./cmd/computer-mcp; }

# mark gives a checkout content that no image has, so that the daemon is compiled and the image is built, while the
# layers of Debian's packages come from the cache. The label is on the compile stage, which has no tag to remove it by.
mark() {
  echo "$COMPUTER_MCP_NAME" >image/rootfs/etc/install-test
  sed -i.old "s/^COPY \. \.$/&\\
LABEL install-test=$COMPUTER_MCP_NAME/" image/Dockerfile
}

clean_up() {
  [ ! -x "$program" ] || "$program" remove --home --force >/dev/null
  for unused in ${image:-} $(docker images -q --filter "label=install-test=$COMPUTER_MCP_NAME"); do
    docker rmi "$unused" >/dev/null
  done
  rm -rf "$work"
}

check() (
  say "Installing: $1."
  own_computer
  work=$(mktemp -d)
  program=$work/installed/computer-mcp
  trap clean_up EXIT
  cd "$work"
  mkdir installed
  git -c advice.detachedHead=false clone -q --depth 1 "$repository" checkout
  cd checkout
  mark
  "$1" "$work/installed"
  cd ..
  rm -rf checkout

  "$program" demo </dev/null 2>&1 | tee log
  image=$(docker inspect --format '{{.Config.Image}}' "$COMPUTER_MCP_NAME")
  grep -q 'building the image, step' log || die "The demo built no image."
  [ -s computer-mcp-demo.png ] || die "The demo saved no screenshot."
  [ "$(docker exec "$COMPUTER_MCP_NAME" cat /etc/install-test)" = "$COMPUTER_MCP_NAME" ] ||
    die "The computer was not made from the source in the binary."
)

check from_archive
check from_go_install
say "Both installs built the image and ran the demo."
