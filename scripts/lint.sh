#!/usr/bin/env bash
# Runs the linters for Go, shell, JavaScript and workflows, and installs those that are missing. The binary's types are checked for every system.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

golangci_version=2.12.2
actionlint_version=1.7.12

lint_go() {
  go mod tidy -diff
  # The linter can only read code for a Go as old as the one that built it.
  local home
  home=${XDG_CACHE_HOME:-$HOME/.cache}/computer-mcp/golangci-lint-$golangci_version-$(go_version)
  [ -x "$home/bin/golangci-lint" ] || install_golangci "$home"
  # Its cache holds absolute paths, so another checkout's would give findings in files that are gone.
  GOLANGCI_LINT_CACHE=$home/cache-$(pwd | cksum | cut -d" " -f1) GOOS=linux "$home/bin/golangci-lint" run ./...
  GOGC=400 go run ./scripts/typecheck "${targets[@]}"
}

install_golangci() {
  say "Installing golangci-lint $golangci_version into $1"
  mkdir -p "$(dirname "$1")"
  # A built package takes seconds, where compiling takes minutes.
  if have micromamba && micromamba create -q -y -p "$1" -c conda-forge "golangci-lint=$golangci_version" >&2; then
    return
  fi
  GOBIN=$1/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
}

lint_shell() {
  need shellcheck shellcheck
  { echo scripts/lib.sh image/rootfs/etc/profile.d/*.sh; grep -rlE '^#!.*[/ ](ba)?sh$' scripts .ci packaging/start image e2e/fixture e2e/cluster e2e/engines; } | xargs shellcheck
}

lint_javascript() {
  npm_install
  npm run --silent lint
}

lint_workflows() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/computer-mcp/actionlint-$actionlint_version
  [ -x "$home/bin/actionlint" ] ||
    { have micromamba && micromamba create -q -y -p "$home" --no-deps --override-channels -c conda-forge "actionlint=$actionlint_version" >&2; } ||
    GOBIN=$home/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint_version"
  "$home/bin/actionlint" .github/workflows/*.yml
}

lint_go
lint_shell
lint_workflows
lint_javascript
