#!/usr/bin/env bash
# Usage: test-engines.sh [containerd|overlay2|podman]...
# Runs tests on Debian 13's Docker with each image store, and on conda-forge's Podman. Each engine runs in a container
# of the usual one. The first builds the image, and the others are given it. The tests join that container's network, where its ports are.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

machine_image=localhost/computer-mcp-engine
base=${COMPUTER_MCP_BASE_IMAGE:-debian:13-slim}
go_image=${COMPUTER_MCP_GO_IMAGE:-$(sed -n 's/^ARG GO_IMAGE=//p' image/Dockerfile)}
podman=${XDG_CACHE_HOME:-$HOME/.cache}/computer-mcp/podman-5.8
# The tests of docker/ in which engines differ.
builds='ABaseIsPulled|CancelledBuild|FailedBuild|RefreshLasts|TheBuildGets'
upgrades='AnUpgradeKeeps|AnUpgradeRemoves|PackagesApply|ATrialProves'
declare -A tests=(
  [containerd]="$builds|$upgrades|OwnBridge|ALoweredMTU|BuildKitsCache|BuildKitsSession"
  [overlay2]="$builds|BuildKitsCache|BuildKitKeeps|BuildKitWithout"
  [podman]="$builds|AnUpgradeKeeps|ALoweredMTU"
)

remove_machine() { docker rm -fv "$machine" >/dev/null 2>&1 || true; }

install_podman() {
  [ ! -x "$podman/bin/podman" ] || return 0
  have micromamba || die "micromamba is missing, which installs Podman 5. Install it and run this again."
  micromamba create -q -y -p "$podman" --override-channels -c conda-forge podman=5.8 >&2
}

# Some engines cannot grant --privileged.
start_machine() {
  local programs=() deadline=$((SECONDS + 120))
  if [ "$1" = podman ]; then
    install_podman
    programs=(-v "$podman:/opt/engine:ro" -v "$podman:$podman:ro")
  fi
  docker run -d --name "$machine" --cgroupns private \
    --cap-add SYS_ADMIN --cap-add NET_ADMIN --cap-add SYS_PTRACE --cap-add DAC_READ_SEARCH \
    --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
    -v /var/lib/engine -v "$work/$1:/shared" "${programs[@]}" "$machine_image" "$1" >/dev/null
  until docker -H "$host" version >/dev/null 2>&1; do
    if [ "$SECONDS" -gt "$deadline" ] || [ "$(docker inspect -f '{{.State.Running}}' "$machine")" != true ]; then
      docker logs --tail 30 "$machine" >&2
      die "The engine $1 does not answer. Its log is above."
    fi
    sleep 0.5
  done
}

give() { docker save "$1" | docker -H "$host" load -q >/dev/null; }

test_on() {
  local status=0 there go_test=(go test -tags engines -vet=off -count=1 -v)
  say "Testing on $1."
  host=unix://$work/$1/engine.sock
  start_machine "$1"
  there=(nsenter --net --target "$(docker inspect -f '{{.State.Pid}}' "$machine")" env "DOCKER_HOST=$host")
  give "$base"
  if [ "$1" = containerd ]; then
    give "$go_image"
    time "${there[@]}" bin/computer-mcp setup >/dev/null || status=1
  else
    give "$image"
  fi
  "${there[@]}" "${go_test[@]}" -timeout 15m -run 'OnANewerEngine|TestTheImage' ./e2e || status=1
  "${there[@]}" "${go_test[@]}" -timeout 20m -run "${tests[$1]}" ./docker || status=1
  remove_machine
  [ "$status" = 0 ] || failed+=("$1")
}

[ $# != 0 ] || set -- containerd overlay2 podman
for engine; do
  [ -n "${tests[$engine]:-}" ] || die "There is no engine $engine. Choose among: ${!tests[*]}."
done
[ "$(uname) $(id -u)" = "Linux 0" ] || die "These tests join a container's network, which needs root on Linux."
need curl curl
need nsenter util-linux

work=$(mktemp -d)
machine=computer-mcp-engine-$$-$RANDOM
failed=()
trap 'remove_machine; rm -rf "$work"' EXIT
image=$(bin/computer-mcp status --json | sed -n '/"image": {/,/}/s/.*"name": "\(.*\)".*/\1/p')
DOCKER_BUILDKIT=0 docker build --force-rm --build-arg "IMAGE=$base" -t "$machine_image" e2e/engines/host >"$work/log" 2>&1 ||
  die "$(tail -n 30 "$work/log")"
for engine; do
  test_on "$engine"
done
[ ${#failed[@]} = 0 ] || die "Tests failed on: ${failed[*]}."
