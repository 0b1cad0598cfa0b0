# shellcheck shell=bash
# Helpers shared by the scripts in this folder.

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# go_version prints a name such as go1.26.0, without the experiments that some builds append.
go_version() { go env GOVERSION | cut -d ' ' -f 1 | cut -d : -f 1; }

# product_version prints the version. The current folder is the checkout's root.
product_version() { sed -n 's/^const Version = "\(.*\)"/\1/p' internal/version/version.go; }

can_install() { [ "$(id -u)" = 0 ] && have apt-get; }

# need COMMAND PACKAGE... installs the Debian packages unless COMMAND is there.
need() {
  local command=$1
  shift
  have "$command" && return
  can_install || die "$command is missing. Install it (on Debian or Ubuntu: sudo apt-get install $*) and run this again."
  say "$command is missing: installing $*"
  apt-get update -qq >&2 || true # one broken source need not stop the install
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" </dev/null >/dev/null
}

# shellcheck disable=SC2034 # for the scripts that compile
targets=({linux,darwin,windows}/{amd64,arm64})

sha256() { if have sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }

# npm_install installs what the current folder's lock file names, unless that is done.
npm_install() {
  need npm nodejs npm
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --loglevel=error >&2
}

# own_computer names a computer that nobody else uses. If its ports are taken, it moves to free ones.
own_computer() {
  export COMPUTER_MCP_NAME=computer-mcp-test-$$-$RANDOM COMPUTER_MCP_PORT_BASE=$((21000 + RANDOM % 550 * 20)) COMPUTER_MCP_OPEN=none
}
