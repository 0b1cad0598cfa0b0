#!/usr/bin/env bash
# Runs a command with base images that the engine has. Where the public ones cannot be pulled, it makes
# them from Debian's archive and this machine's Go, and names them in the command's environment.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

dockerfile=$(dirname "$0")/../image/Dockerfile
local_base=localhost/computer-mcp-base:trixie
local_go=localhost/computer-mcp-go:$(go_version)

present() { docker image inspect "$1" >/dev/null 2>&1; }

public_bases_work() {
  local image
  while read -r image; do
    present "$image" && continue
    say "Pulling $image."
    docker pull -q "$image" </dev/null >/dev/null || return 1
  done < <(sed -En 's/^ARG (BASE|GO)_IMAGE=//p' "$dockerfile")
}

make_base() {
  say "Making $local_base from Debian's archive."
  [ "$(uname)" = Linux ] || die "The base images cannot be pulled, and making them needs Linux. Set COMPUTER_MCP_BASE_IMAGE and COMPUTER_MCP_GO_IMAGE to a mirror's."
  need mmdebstrap mmdebstrap debian-archive-keyring
  mkdir "$work/certificates"
  [ ! -d /usr/local/share/ca-certificates ] || cp -RL /usr/local/share/ca-certificates/. "$work/certificates"
  # The machine's own certificate authorities go in, so that a build works behind a proxy that inspects TLS.
  # shellcheck disable=SC2016 # mmdebstrap expands $1 in its hooks.
  mmdebstrap --quiet --variant=minbase --include=ca-certificates \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*/LC_MESSAGES/*' \
    --customize-hook="sync-in '$work/certificates' /usr/local/share/ca-certificates" \
    --customize-hook='chroot "$1" update-ca-certificates >/dev/null' \
    trixie "$work/base.tar"
  docker import --change 'CMD ["bash"]' "$work/base.tar" "$local_base" >/dev/null
}

make_go() {
  say "Making $local_go from this machine's Go."
  mkdir "$work/context"
  cp -RL "$(go env GOROOT)" "$work/context/go"
  chmod -R u+w "$work/context" # a toolchain from the module cache is read-only
  printf 'FROM %s\nCOPY go /usr/local/go\nENV PATH=/usr/local/go/bin:/usr/sbin:/usr/bin GOTOOLCHAIN=local\n' \
    "$local_base" >"$work/context/Dockerfile"
  DOCKER_BUILDKIT=0 docker build -q --force-rm -t "$local_go" "$work/context" >/dev/null 2>"$work/log" || die "$(cat "$work/log")"
}

if [ -z "${COMPUTER_MCP_BASE_IMAGE:-}${COMPUTER_MCP_GO_IMAGE:-}" ] && { present "$local_base" || ! public_bases_work; }; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  present "$local_base" || make_base
  present "$local_go" || make_go
  rm -rf "$work"
  export COMPUTER_MCP_BASE_IMAGE=$local_base COMPUTER_MCP_GO_IMAGE=$local_go
fi
exec "$@"
