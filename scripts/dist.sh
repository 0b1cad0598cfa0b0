#!/usr/bin/env bash
# Writes an archive into dist/ for each target, such as linux/amd64, or else for all. Then come what bundle.sh makes of
# them, and the checksums. RELEASE_IMAGE is the image that the binaries pull. Without it they build their own.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
. scripts/lib.sh

version=$(product_version)
image=${RELEASE_IMAGE:-}
[[ $image =~ ^$|^[a-z0-9][a-z0-9.:-]*/[a-z0-9._/-]+@sha256:[0-9a-f]{64}$ ]] ||
  die "RELEASE_IMAGE is $image, but must be REGISTRY/NAME@sha256:DIGEST. Give what scripts/release-image.sh join prints."

notices() {
  echo "computer-mcp $version contains the third-party work below. Its image lists its own in"
  echo "/usr/share/doc/computer-mcp/NOTICES.txt."
  printf '\n======== The Moby project'\''s default seccomp profile, modified by one more rule: LICENSE ========\n\n'
  cat internal/host/seccomp/LICENSE
  image/go-notices.sh ./cmd/computer-mcp
}

archive() (
  export CGO_ENABLED=0 GOOS=${1%/*} GOARCH=${1#*/}
  name=computer-mcp-$version-$GOOS-$GOARCH
  say "Making $name."
  mkdir "dist/$name"
  GOGC=400 go build -trimpath -gcflags=all=-dwarf=false -ldflags="-s -w -X computer-mcp/internal/host/release.Image=$image" \
    -o "dist/$name/" ./cmd/computer-mcp
  cp -R README.md CONTRIBUTING.md docs "dist/$name"
  notices >"dist/$name/NOTICES.txt"
  # A bundle has one binary for Windows, which runs that of amd64 on both processors.
  if [ "$1" != windows/arm64 ]; then
    mkdir "$binaries/$GOOS-$GOARCH"
    cp "dist/$name"/{computer-mcp*,NOTICES.txt} "$binaries/$GOOS-$GOARCH"
  fi
  cd dist
  if [ "$GOOS" = windows ]; then
    need zip zip
    zip -qrX "$name.zip" "$name"
  else
    COPYFILE_DISABLE=1 tar -czf "$name.tar.gz" "$name" # macOS would add a file of attributes for each
  fi
  rm -r "$name"
)

[ $# -gt 0 ] || set -- "${targets[@]}"
rm -rf dist
mkdir dist
binaries=$(mktemp -d)
trap 'rm -rf "$binaries"' EXIT
for target; do archive "$target"; done
[ "$*" = windows/arm64 ] || scripts/bundle.sh "$binaries" dist
cd dist
sha256 computer-mcp-* >SHA256SUMS
cat SHA256SUMS
