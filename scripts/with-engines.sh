#!/usr/bin/env bash
# Runs a command with the other programs that end-to-end tests need: a VNC client, an SSH server, Gitea and, on Linux, Podman.
# After --short, it leaves out those that only the slow tests need.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

PATH=$PATH:/usr/sbin:/sbin

need vncsnapshot vncsnapshot
if [ "$(uname)" = Linux ]; then
  need curl curl
  need zstd zstd
fi
if [ "$1" = --short ]; then
  shift
  exec "$@"
fi

if ! have sshd && can_install; then
  # The tests start their own sshd. This keeps the package's service from opening the machine to logins.
  mkdir -p /etc/ssh
  touch /etc/ssh/sshd_not_to_be_run
fi
need sshd openssh-server
need ssh openssh-client
if [ "$(uname)" = Linux ]; then
  need podman podman netavark aardvark-dns iptables
  need ip iproute2
  [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
fi

# Gitea runs in the computer, so it is Linux's on any machine.
gitea=${XDG_CACHE_HOME:-$HOME/.cache}/computer-mcp/gitea
export E2E_GITEA=$gitea/bin/gitea
if [ ! -x "$E2E_GITEA" ]; then
  have micromamba || die "micromamba is missing, which installs Gitea for the tests. Install it and run this again."
  platform=$(go env GOARCH | sed 's/amd64/linux-64/; s/arm64/linux-aarch64/')
  micromamba create -q -y -p "$gitea" --platform "$platform" --no-deps --override-channels -c conda-forge gitea=1.25 >&2
fi
exec "$@"
