#!/usr/bin/env bash
# Runs the tests that need the cluster of scripts/with-cluster.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

# The end-to-end tests in these files ask nothing of Docker itself.
files=(arguments browser elements files gitea images open ports screen scripts shell tabs targets transfer viewer viewer_requests)
tests=$(for file in "${files[@]}"; do sed -n 's/^func \(Test[A-Za-z]*\).*/\1/p' "e2e/${file}_test.go"; done | paste -sd '|')

go test -tags cluster -count=1 -parallel 4 -timeout 15m -run TestConformanceOnACluster ./internal/host/kube
go test -count=1 -parallel 3 -timeout 30m -run "^($tests)\$" -skip InFirefox ./e2e
go test -tags cluster -count=1 -parallel 3 -timeout 20m -skip ^TestLast ./e2e/cluster
go test -tags cluster -count=1 -timeout 10m -run ^TestLast ./e2e/cluster
