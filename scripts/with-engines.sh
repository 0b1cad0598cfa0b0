#!/usr/bin/env bash
# Runs a command with the other programs that end-to-end tests need: a VNC client, an SSH server and, on Linux, Podman.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

PATH=$PATH:/usr/sbin:/sbin

if ! have sshd && can_install; then
  # The tests start their own sshd. This keeps the package's service from opening the machine to logins.
  mkdir -p /etc/ssh
  touch /etc/ssh/sshd_not_to_be_run
fi
need sshd openssh-server
need ssh openssh-client
need vncsnapshot vncsnapshot
if [ "$(uname)" = Linux ]; then
  need podman podman netavark aardvark-dns iptables
  need ip iproute2
  need curl curl
  [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
fi
exec "$@"
