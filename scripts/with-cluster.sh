#!/usr/bin/env bash
# Runs a command with a cluster of its own, which has the checkout's image and seccomp profile. If E2E_CLUSTER
# names the folder of one that is up, that is used and stays.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -z "${E2E_CLUSTER:-}" ]; then
  E2E_CLUSTER=$(mktemp -d)
  export E2E_CLUSTER
  trap 'scripts/cluster.sh down "$E2E_CLUSTER"; rm -rf "$E2E_CLUSTER"' EXIT
  scripts/cluster.sh up "$E2E_CLUSTER"
fi
DOCKER_HOST=$(docker context inspect --format '{{.Endpoints.docker.Host}}') DOCKER_CONFIG=$E2E_CLUSTER/docker \
  bin/computer-mcp setup --push "$(cat "$E2E_CLUSTER/registry")/computer-mcp" | sed -n 's/^Pushed \(.*\)\.$/\1/p' >"$E2E_CLUSTER/image"
bin/computer-mcp setup --print seccomp |
  docker exec -i "$(cat "$E2E_CLUSTER/node")" sh -c 'mkdir -p /var/lib/kubelet/seccomp && cat >/var/lib/kubelet/seccomp/computer-mcp.json'
"$@"
