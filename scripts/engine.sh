#!/usr/bin/env bash
# Makes sure that a Docker engine answers. As root on Debian or Ubuntu it installs and starts one.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

answers() { have docker && timeout_or_plain docker version >/dev/null 2>&1; }

timeout_or_plain() { if have timeout; then timeout 10 "$@"; else "$@"; fi; }

# forget_dead PIDFILE NAME removes a pid file whose process is gone. After a kill the number may belong
# to another process, and dockerd would refuse to start.
forget_dead() {
  [ -f "$1" ] || return 0
  [ "$(ps -o comm= -o state= -p "$(cat "$1")" 2>/dev/null | awk '$2 != "Z" { print $1 }')" = "$2" ] || rm -f "$1"
}

answers && exit 0

[ -z "${DOCKER_HOST:-}${DOCKER_CONTEXT:-}" ] ||
  die "The engine chosen by DOCKER_HOST or DOCKER_CONTEXT does not answer. Start it, or unset the variable."
can_install ||
  die "No Docker engine answers. Install and start Docker Desktop, Docker Engine, Colima, OrbStack or Podman, with the docker command, and run this again."

say "No Docker engine answers: starting one."
need dockerd docker.io iptables apparmor
need docker docker-cli
need ps procps

if [ -d /run/systemd/system ]; then
  systemctl start docker
else
  forget_dead /var/run/docker.pid dockerd
  forget_dead /var/run/docker/containerd/containerd.pid containerd
  [ -f /var/run/docker.pid ] || setsid -f dockerd </dev/null >>/var/log/dockerd.log 2>&1
fi

for _ in $(seq 120); do
  answers && exit 0
  sleep 0.5
done
tail -n 20 /var/log/dockerd.log >&2 || true
die "dockerd did not answer within a minute."
