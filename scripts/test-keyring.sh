#!/usr/bin/env bash
# Tests the secrets against a real keyring, on Linux.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

need gnome-keyring-daemon gnome-keyring dbus-daemon
need dbus-run-session dbus-daemon dbus-session-bus-common
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The bus may start a keyring by itself, which must not be the user's.
XDG_DATA_HOME=$work XDG_RUNTIME_DIR=$work dbus-run-session go test -tags keyring -count=1 -timeout 2m -run TestGNOME -v ./internal/host/secrets
