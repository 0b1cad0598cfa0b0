# Publishes the image and the files of `make dist` for a tag such as v1.2.3. docs/releasing.md has the steps.
name: release

on:
  push:
    tags: ["v*"]

permissions: {}

concurrency: release

defaults:
  run:
    shell: bash

env:
  REGISTRY: ghcr.io

jobs:
  image:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag
        run: |
          . scripts/lib.sh
          [ "$GITHUB_REF_NAME" = "v$(product_version)" ] || die "The version is $(product_version). Tag this commit v$(product_version)."
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - name: Log in
        env:
          TOKEN: ${{ github.token }}
        run: docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
      - run: scripts/release-image.sh push "$REGISTRY/$GITHUB_REPOSITORY"

  release:
    needs: image
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - name: Join the images
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          image=$(scripts/release-image.sh join "$REGISTRY/$GITHUB_REPOSITORY")
          docker logout "$REGISTRY"
          echo "RELEASE_IMAGE=$image" >>"$GITHUB_ENV"
      - name: Check that the image needs no login
        if: ${{ !github.event.repository.private }}
        run: |
          . scripts/lib.sh
          docker manifest inspect "$RELEASE_IMAGE" || die "Make the package public in its settings, and run this job again."
      - run: make dist
        env:
          RELEASE_NAME: io.github.${{ github.repository }}
          RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "The binaries pull \`$RELEASE_IMAGE\`."
