#!/usr/bin/env bash
# Makes sure that a Docker engine answers. As root on Debian or Ubuntu it installs and starts one.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

PATH=$PATH:/usr/sbin:/sbin
log=/var/log/dockerd.log

ask() { if have timeout; then timeout 10 docker version; else docker version; fi; }

answers() { ask >/dev/null 2>&1; }

# forget_dead PIDFILE NAME removes a pid file whose process is gone. After a kill the number may belong
# to a zombie or to another process, and dockerd would refuse to start.
forget_dead() {
  [ -f "$1" ] || return 0
  grep -qs "^[0-9]* ($2) [^Z]" "/proc/$(cat "$1")/stat" || rm -f "$1"
}

start_dockerd() {
  forget_dead /var/run/docker.pid dockerd
  forget_dead /var/run/docker/containerd/containerd.pid containerd
  [ -f /var/run/docker.pid ] || (cd / && setsid -f dockerd </dev/null >>"$log" 2>&1)
}

answers && exit 0

case $(ask 2>&1 || true) in *"permission denied"*)
  die "This user has no permission to use the Docker engine. Run: sudo usermod -aG docker $(id -un), and log in again." ;;
esac
[ -z "${DOCKER_HOST:-}" ] ||
  die "The engine at $DOCKER_HOST, chosen by DOCKER_HOST, does not answer. Start it, or unset the variable."
context=${DOCKER_CONTEXT:-$(docker context show 2>/dev/null || echo default)}
[ "$context" = default ] ||
  die "The engine of the Docker context $context does not answer. Start it, or choose another context."
can_install ||
  die "No Docker engine answers. Install and start Docker Desktop, Docker Engine, Colima, OrbStack or Podman, with the docker command, and run this again."

say "No Docker engine answers: starting one."
need dockerd docker.io iptables apparmor
need docker docker-cli

if [ -d /run/systemd/system ]; then
  systemctl start docker
  answers || die "The docker service does not answer. See: journalctl -u docker"
  exit 0
fi

# An earlier dockerd may still be shutting down, so starting is tried more than once.
for _ in 1 2 3 4 5 6; do
  start_dockerd
  for _ in $(seq 30); do
    answers && exit 0
    sleep 0.5
  done
done
tail -n 20 "$log" >&2 || true
die "dockerd does not answer. Its log is $log."
