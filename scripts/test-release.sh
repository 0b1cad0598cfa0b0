#!/usr/bin/env bash
# Takes the steps of the release workflow with a registry on loopback, and runs the demo from the archive's binary on an
# engine that lacks its image. The argument is a binary whose image has been built.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

[ "$(uname)" = Linux ] || die "The registry needs Linux."
need git git
need jq jq
need curl curl
unset COMPUTER_MCP_IMAGE COMPUTER_MCP_BASE_IMAGE COMPUTER_MCP_GO_IMAGE
own_computer
work=$(mktemp -d)
program=$work/installed/computer-mcp

image_of() { "$1" status --json | jq -r .image.name; }

clean_up() {
  [ ! -x "$program" ] || "$program" remove --home --force >/dev/null
  docker rm "$COMPUTER_MCP_NAME-copy" >/dev/null 2>&1 || true
  docker images -q --filter "label=release-test=$COMPUTER_MCP_NAME" | sort -u | xargs -r docker rmi -f >/dev/null
  [ -z "${registry_pid:-}" ] || kill "$registry_pid"
  rm -rf "$work"
}
trap clean_up EXIT

# Debian's package is only unpacked, since installing it would start a registry for the whole network.
start_registry() {
  local registry=docker-registry
  if ! have $registry; then
    have apt-get || die "docker-registry is missing. Put it on PATH, and run this again."
    (cd "$work" && { apt-get download -qq $registry || { apt-get update -qq && apt-get download -qq $registry; }; } 2>/dev/null &&
      dpkg-deb -x ./*.deb debian) || die "Debian's docker-registry cannot be fetched. Run: sudo apt-get update"
    registry=$work/debian/usr/bin/$registry
  fi
  address=127.0.0.1:$((11000 + RANDOM % 2000))
  printf 'version: 0.1\nhttp: {addr: "%s"}\nstorage: {filesystem: {rootdirectory: %s}}\n' "$address" "$work/registry" >"$work/registry.yml"
  "$registry" serve "$work/registry.yml" >"$work/registry.log" 2>&1 &
  registry_pid=$!
  curl -fs -o /dev/null --noproxy '*' --retry 10 --retry-connrefused --retry-delay 1 "http://$address/v2/" || die "$(cat "$work/registry.log")"
}

# copy_image FROM TO makes an image with the same files in one new layer, all of which a pull must fetch and unpack.
copy_image() {
  local changes
  readarray -t changes < <(docker image inspect "$1" | jq -r '.[0].Config |
    "ENTRYPOINT \(.Entrypoint | tojson)", "USER \(.User)", "WORKDIR \(.WorkingDir)", "ENV \(.Env[])",
    "LABEL computer-mcp.version=\(.Labels["computer-mcp.version"])" | "--change=" + .')
  docker create --name "$COMPUTER_MCP_NAME-copy" "$1" >/dev/null
  docker export "$COMPUTER_MCP_NAME-copy" | docker import "${changes[@]}" --change="LABEL release-test=$COMPUTER_MCP_NAME" - "$2" >/dev/null
}

# An empty image stands in for that of the other processor.
push_other_processor() {
  local other=arm64 tag
  [ "$(docker version --format '{{.Server.Arch}}')" = amd64 ] || other=amd64
  tag=$1:$(product_version)-$other
  tar -cT /dev/null | docker import --platform "linux/$other" --change="LABEL release-test=$COMPUTER_MCP_NAME" - "$tag" >/dev/null
  docker push -q "$tag" >/dev/null
}

built=$(image_of "$1")
start_registry
mkdir "$work"/{checkout,installed}
cd "$(dirname "$0")/.."
git ls-files -z | tar -c --null -T - | tar -xC "$work/checkout"
cd "$work/checkout"
echo "$COMPUTER_MCP_NAME" >image/rootfs/etc/release-test # so that the engine has no image of this source
make -s build
image=$(image_of bin/computer-mcp)
say "Copying $built to $image."
copy_image "$built" "$image"

scripts/release-image.sh push "$address/computer-mcp" 2>&1 | grep --line-buffered -v ' MB read$'
push_other_processor "$address/computer-mcp"
RELEASE_IMAGE=$(scripts/release-image.sh join "$address/computer-mcp")
RELEASE_IMAGE=$RELEASE_IMAGE scripts/dist.sh "linux/$(go env GOARCH)"
tar -xzf dist/*.tar.gz --strip-components 1 -C "$work/installed"
docker rmi "$image" >/dev/null
cd "$work"
rm -rf checkout

say "Running the demo from the archive."
# With a cache of its own, it waits for no other build.
SECONDS=0
XDG_CACHE_HOME=$work "$program" demo </dev/null 2>&1 | tee log | grep --line-buffered -Ev ' (MB downloaded|Extracting)$'
took=$SECONDS
grep -q 'MB downloaded' log || die "The demo pulled no image."
! grep -q 'the released image is not used' log || die "The demo built an image."
[ -s computer-mcp-demo.png ] || die "The demo saved no screenshot."
say "The archive's binary pulled $(du -sm registry | cut -f 1) MB, built nothing, and had a screenshot after $took s."
