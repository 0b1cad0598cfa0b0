#!/usr/bin/env bash
# Usage: tasks-image.sh COMPUTER_IMAGE TAG
# Puts the applications of the tasks on a computer image. What is installed already is not installed again.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

[ $# = 2 ] || die "Usage: $0 COMPUTER_IMAGE TAG"
from=$1
recipes=$(dirname "$0")/../tasks/image
programs=localhost/computer-mcp-task-programs

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() {
  say "Making $1."
  DOCKER_BUILDKIT=0 docker build --force-rm --build-arg "IMAGE=$from" -t "$1" "$2" >"$work/log" 2>&1 || die "$(tail -n 30 "$work/log")"
}

if ! docker image inspect "$programs" >/dev/null 2>&1; then
  { [ "$(uname)" = Linux ] && have micromamba; } || die "Installing Gitea and JupyterLab needs Linux, with micromamba on PATH."
  mkdir "$work/context"
  cp "$(command -v micromamba)" "$work/context/micromamba"
  cp "$recipes/programs.Dockerfile" "$work/context/Dockerfile"
  build "$programs" "$work/context"
fi
build "$2" "$recipes"
