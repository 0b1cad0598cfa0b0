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
