#!/usr/bin/env bash
# Bundles the pages of the widget suite, with the libraries that e2e/widgets pins, unless that is done.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

cd "$(dirname "$0")/../e2e/widgets"
if [ -f built/done ] && [ -z "$(find pages build.js package.json package-lock.json -newer built/done)" ]; then
  exit 0
fi
npm_install
say "Bundling the widget pages."
node build.js
