#!/usr/bin/env bash
# Runs every fuzz target for FUZZ_TIME (default 30s). Go saves a failing input under the package's testdata.
set -euo pipefail
cd "$(dirname "$0")/.."

grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z]+' internal | while IFS=': ' read -r file _ target; do
  echo "$target"
  go test "./$(dirname "$file")" -run '^$' -fuzz "^$target\$" -fuzztime "${FUZZ_TIME:-30s}" -fuzzminimizetime 2s </dev/null
done
