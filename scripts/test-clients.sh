#!/usr/bin/env bash
# Checks a binary with other people's MCP clients, which e2e/clients pins. None needs an account.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

program=$(realpath "$1")
cd "$(dirname "$0")/../e2e/clients"
npm_install
own_computer
trap '"$program" remove --home --force >/dev/null' EXIT
PROGRAM=$program node --test clients.test.js
