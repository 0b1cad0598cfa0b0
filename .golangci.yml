version: "2"

run:
  timeout: 10m
  build-tags: [cluster, engines, keyring, office, released]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        engine:
          files: ["$all", "!**/docker/*.go"]
          deny:
            - pkg: github.com/docker/docker
              desc: only docker/ talks to the engine
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [computer-mcp]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
