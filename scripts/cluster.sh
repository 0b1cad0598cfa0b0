#!/usr/bin/env bash
# Usage: cluster.sh up|down DIR
# Runs a Kubernetes cluster of one node, with a registry, in a container. DIR gets what a test needs:
#   admin               a kubeconfig for the cluster's administrator
#   kubectl             the cluster's own kubectl
#   node                the container's name; each component logs to /var/log/NAME.log in it
#   registry            the registry's address, which is the same for the host and for the node
#   docker/config.json  a login to the registry
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

usage="Usage: $0 up|down DIR"
[ $# = 2 ] || die "$usage"
dir=$2
recipe=$(dirname "$0")/../e2e/cluster/node
image=localhost/computer-mcp-node
base=${COMPUTER_MCP_BASE_IMAGE:-debian:13-slim}

build() {
  local sum
  sum=$({ echo "$base" && cd "$recipe" && find . -type f -exec cksum {} + | sort; } | sha256 - | cut -c 1-12)
  [ "$(docker image inspect -f '{{.Config.Labels.recipe}}' "$image" 2>/dev/null)" != "$sum" ] || return 0
  have micromamba || die "Installing Kubernetes needs micromamba on PATH."
  say "Making $image."
  cp -R "$recipe" "$work/context"
  cp "$(command -v micromamba)" "$work/context/micromamba"
  DOCKER_BUILDKIT=0 docker build --force-rm --build-arg "IMAGE=$base" --label "recipe=$sum" -t "$image" "$work/context" \
    >"$work/log" 2>&1 || die "$(tail -n 30 "$work/log")"
}

# The node must know the registry's port on the host, so the engine cannot be left to choose it.
# Some engines cannot grant --privileged.
start() {
  for _ in 1 2 3 4 5; do
    port=$((11000 + RANDOM % 9000))
    docker run -d --name "$node" --hostname node --cgroupns private \
      --cap-add SYS_ADMIN --cap-add NET_ADMIN --cap-add SYS_PTRACE --cap-add DAC_READ_SEARCH \
      --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
      -v /var/lib/containerd -v /var/lib/kubelet -v /var/lib/registry -v /var/lib/volumes \
      -p 127.0.0.1::443 -p "127.0.0.1:$port:$port" "$image" "$port" >/dev/null 2>"$work/log" && return
    docker rm -fv "$node" >/dev/null 2>&1 || true
    grep -qE 'already (in use|allocated)' "$work/log" || break
  done
  die "The node did not start: $(cat "$work/log")"
}

show_logs() {
  local log
  docker cp "$node:/var/log" "$work/logs" >/dev/null 2>&1 || true
  for log in "$work"/logs/{await,openssl,etcd,kube*,containerd,docker-registry,volumes}.log; do
    [ ! -f "$log" ] || tail -v -n 15 "$log" >&2
  done
  say "==> the node <=="
  docker logs "$node" >&2 || true
}

await_ready() {
  local deadline=$((SECONDS + 180))
  until docker exec "$node" test -e /run/ready 2>/dev/null; do
    if [ "$SECONDS" -gt "$deadline" ] || [ "$(docker inspect -f '{{.State.Running}}' "$node")" != true ]; then
      show_logs
      die "The cluster did not get ready. Its logs are above."
    fi
    sleep 0.5
  done
}

write_files() {
  local api
  api=$(docker port "$node" 443/tcp)
  umask 077
  mkdir -p "$dir/docker"
  docker exec "$node" sed "s|https://127.0.0.1:443|https://$api|" /etc/kubernetes/admin.conf >"$dir/admin"
  docker exec "$node" cat /etc/docker/registry/client.json >"$dir/docker/config.json"
  docker cp "$node:/usr/local/bin/kubectl" "$dir/kubectl" >/dev/null
  echo "127.0.0.1:$port" >"$dir/registry"
}

up() {
  [ "$(uname)" = Linux ] || die "The cluster needs Linux."
  [ ! -e "$dir/node" ] || die "$dir has a cluster already. Run: $0 down $dir"
  work=$(mktemp -d)
  trap 'rm -rf "$work"; down' EXIT
  build
  node=computer-mcp-node-$$-$RANDOM
  mkdir -p "$dir"
  echo "$node" >"$dir/node"
  start
  await_ready
  write_files
  trap 'rm -rf "$work"' EXIT
}

down() {
  local failure
  [ -f "$dir/node" ] || return 0
  failure=$(docker rm -fv "$(cat "$dir/node")" 2>&1) || [[ $failure = *"No such container"* ]] || die "$failure"
  rm -f "$dir"/{admin,kubectl,node,registry,docker/config.json}
  rmdir "$dir/docker" 2>/dev/null || true
}

case $1 in
up) up ;;
down) down ;;
*) die "$usage" ;;
esac
