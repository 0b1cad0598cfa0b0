# Every target needs only Go and make. The scripts get the rest, or say what to install.
BINARY := bin/computer-mcp
FIREFOX_TEST := TestViewerInFirefoxAndANativeClient
WITH_ENGINE := scripts/engine.sh && scripts/with-bases.sh
# lint vets the code, so the tests need not.
GO_TEST := go test -vet=off -count=1
# One package at a time, since each runs browsers against the clock. The tests that run side by side mostly wait.
E2E := $(GO_TEST) -p 1 -parallel 3 -timeout 30m -skip $(FIREFOX_TEST)
# As in a release. The binary, the linters and the tests then share one compiled copy of the libraries.
export CGO_ENABLED := 0

.PHONY: build image demo dist test test-install test-release test-clients test-engines test-kubernetes bench-kubernetes lint cross unit e2e e2e-short firefox e2e-race office keyring widgets widget-pages released apidiff soak soak-short fuzz bench tasks clean
.NOTPARALLEL:

build:
	GOGC=400 go build -o $(BINARY) ./cmd/computer-mcp

image: build
	$(WITH_ENGINE) $(BINARY) setup

demo: build
	$(WITH_ENGINE) $(BINARY) demo

dist:
	scripts/dist.sh

# Compiling and linting use the processors while packages are fetched and unpacked.
test:
	$(MAKE) build & $(WITH_ENGINE) true; made=$$?; wait $$! && exit $$made
	{ $(MAKE) lint && GOGC=400 scripts/with-race.sh go build -race ./...; } & $(MAKE) image; made=$$?; wait $$! && exit $$made
	$(MAKE) unit e2e-short soak-short

test-install:
	$(WITH_ENGINE) scripts/test-install.sh

test-release: image
	$(WITH_ENGINE) scripts/test-release.sh $(BINARY)

test-clients: image
	$(WITH_ENGINE) scripts/test-clients.sh $(BINARY)

test-engines: image
	$(WITH_ENGINE) scripts/test-engines.sh $(ENGINES)

test-kubernetes: image
	$(WITH_ENGINE) scripts/with-engines.sh scripts/with-cluster.sh scripts/test-kubernetes.sh

bench-kubernetes: image
	$(WITH_ENGINE) scripts/with-cluster.sh go run ./bench

lint:
	scripts/lint.sh

cross:
	scripts/cross.sh

# The tests of docker/ use the engine, which Go's test cache cannot see.
unit: image
	$(WITH_ENGINE) scripts/with-race.sh $(GO_TEST) -race -timeout 15m $$(go list ./... | grep -v /e2e)

e2e: image widget-pages
	$(WITH_ENGINE) scripts/with-engines.sh $(E2E) ./e2e/...

e2e-short: image
	$(WITH_ENGINE) scripts/with-engines.sh --short $(E2E) -short ./e2e

# It installs a second browser, and repeats there what the other tests of the viewer do in Chromium.
firefox: image
	$(WITH_ENGINE) go test -count=1 -timeout 15m -run $(FIREFOX_TEST) ./e2e

e2e-race: image
	$(WITH_ENGINE) scripts/with-engines.sh scripts/with-race.sh scripts/e2e-race.sh $(BINARY)

# With no package named, go test prints the counts of a run that passes too.
widgets: image widget-pages
	$(WITH_ENGINE) go test -C e2e/widgets -count=1 -timeout 15m

office: image
	$(WITH_ENGINE) go test -tags office -count=1 -timeout 20m ./e2e/office

# It installs GNOME's keyring, and runs one of its own on a private bus.
keyring:
	scripts/test-keyring.sh

widget-pages:
	scripts/widgets.sh

released: image
	$(WITH_ENGINE) go test -tags released -count=1 -timeout 10m -run TestTheFirstRelease ./e2e

apidiff:
	scripts/apidiff.sh

soak: image
	$(WITH_ENGINE) go run ./soak $(SOAK)

soak-short: image
	$(WITH_ENGINE) go run ./soak -duration 25s -sessions 4 -servers 2 -cycles 20

fuzz:
	scripts/fuzz.sh

bench: image
	$(WITH_ENGINE) go run ./bench

# Makes the image and the driver with which a model does the tasks of docs/tasks.md, and tests their checks.
tasks: image
	scripts/tasks-image.sh "$$($(BINARY) status --json | sed -n '/"image": {/,/}/s/.*"name": "\(.*\)".*/\1/p')" localhost/computer-mcp-tasks
	go build -o bin/tasks ./tasks
	bin/tasks selftest

clean:
	rm -rf bin dist node_modules packaging/node_modules e2e/clients/node_modules e2e/widgets/node_modules e2e/widgets/built computer-mcp-demo.*
