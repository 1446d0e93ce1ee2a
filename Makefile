GOLANGCI_VERSION := v2.15.0
DEVCONTAINER_VERSION := 0.93.0
OPENAPI_VERSION := 24.0.0
NFPM_VERSION := v2.45.2
ACTIONLINT_VERSION := v1.7.12
GOVULNCHECK_VERSION := v1.10.0

PREFIX ?= $(HOME)/.local
# For `lab run`: --podman or --user-engine.
LAB ?=
# For `go test`, such as -run=TestName.
TESTFLAGS ?=
# For the benchmark program, such as -runs=9 -only=create.
BENCH ?=
# For `make fuzz`: how long each target runs.
FUZZTIME ?= 40s
# For `make audit`, such as -db=file:///some/folder.
VULNFLAGS ?=
# For `make package`: some of linux, windows, mac and cli. By default, all that this system can build.
PACKAGES ?=

export PATH := $(PATH):/usr/sbin:/sbin
# Property tests are repeatable. Set another seed to explore.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE := true

TOOLS := build/tools
GOLANGCI := $(TOOLS)/$(GOLANGCI_VERSION)/golangci-lint
DEVCONTAINER := $(TOOLS)/devcontainer-$(DEVCONTAINER_VERSION)/node_modules/.bin/devcontainer
OPENAPI := $(TOOLS)/api.github.com.json
NODE_MODULES := frontend/node_modules/.package-lock.json
ACTIONLINT := $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/actionlint
GOVULNCHECK := $(TOOLS)/govulncheck-$(GOVULNCHECK_VERSION)/govulncheck
VERSION = $(shell build/version.sh)
LDFLAGS = -s -w -X pinbox/app/api.Version=$(VERSION)
DESKTOP_TAGS := desktop,production,webkit2_41
IN_LAB := $(TOOLS)/lab run $(LAB) --

.NOTPARALLEL:
.DELETE_ON_ERROR:
.PHONY: build cli desktop frontend setup lab run install uninstall package test test-frontend test-go lint cross soak fuzz audit demo bench bench-window

build: cli desktop

# The CLI holds the UI too, for `pinbox serve`.
cli: frontend
	CGO_ENABLED=0 go build -ldflags "$(LDFLAGS)" -o build/bin/ ./app/cmd/pinbox

frontend: $(NODE_MODULES)
	npm --prefix frontend run build

desktop: frontend
	@build/setup.sh build
	go build -tags $(DESKTOP_TAGS) -ldflags "$(LDFLAGS)" -o build/bin/pinbox-desktop .

run: build
	build/bin/pinbox-desktop

install: build
	build/install.sh install "$(PREFIX)" "$(DESTDIR)"

uninstall:
	build/install.sh uninstall "$(PREFIX)" "$(DESTDIR)"

package: frontend
	VERSION=$(VERSION) LDFLAGS_GO="$(LDFLAGS)" NFPM_VERSION=$(NFPM_VERSION) build/package.sh $(PACKAGES)

setup: $(NODE_MODULES) $(GOLANGCI) $(OPENAPI) $(DEVCONTAINER)
	@build/setup.sh build lab test

# The lab has no route out, so every module is fetched first.
lab:
	@build/setup.sh lab
	go list -e -deps -test -tags soak,$(DESKTOP_TAGS) ./... >/dev/null
	go build -o $(TOOLS)/ ./backend/lab/cmd/lab

test: setup lint cross test-frontend test-go

lint: setup $(ACTIONLINT)
	npm --prefix frontend run lint
	npm --prefix frontend run check
	$(GOLANGCI) run
	git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
	$(ACTIONLINT)

# The window needs cgo on macOS, so it is compiled there only.
cross:
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet ./app/cmd/pinbox/... ./backend/...
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet ./...

test-frontend: setup lab frontend
	npm --prefix frontend test
	$(IN_LAB) npm --prefix frontend run e2e

test-go: setup lab frontend
	$(IN_LAB) go test -count=1 -timeout=30m $(TESTFLAGS) ./...

soak: setup lab frontend
	$(if $(filter Linux,$(shell uname)),$(MAKE) -o frontend package PACKAGES=linux)
	$(IN_LAB) go test -count=1 -timeout=3h -tags=soak $(TESTFLAGS) ./...

# Go fuzzes one target at a time. A failing input lands in the package's testdata/, to be committed.
fuzz:
	@git grep --untracked -o '^func Fuzz[A-Za-z0-9_]*' -- '*_test.go' | { failed=0; while IFS=': ' read -r file _ name; do \
		echo "fuzz: $$name in $${file%/*}"; \
		go test -run='^$$' -fuzz="^$$name\$$" -fuzztime=$(FUZZTIME) -fuzzminimizetime=100x $(TESTFLAGS) "./$${file%/*}" </dev/null || failed=1; \
	done; exit $$failed; }

# Both ask a server for the known vulnerabilities, so this is no part of `make test`.
audit: $(GOVULNCHECK)
	failed=0; $(GOVULNCHECK) -tags $(DESKTOP_TAGS) $(VULNFLAGS) ./... || failed=1; npm --prefix frontend audit && exit $$failed

demo: lab $(if $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(shell uname)),desktop)
	go build -o $(TOOLS)/ ./backend/lab/cmd/demo
	$(IN_LAB) $(TOOLS)/demo $(if $(filter desktop,$^),-window $(CURDIR)/build/bin/pinbox-desktop)

bench: setup lab frontend
	go build -o $(TOOLS)/ ./backend/lab/cmd/bench
	$(IN_LAB) $(TOOLS)/bench -devcontainer $(CURDIR)/$(DEVCONTAINER) $(BENCH)

bench-window: setup lab frontend
	$(IN_LAB) go test -run='^$$' -bench=. -skip=BenchmarkWork -benchtime=11x -timeout=30m ./test/desktop

$(NODE_MODULES): frontend/package-lock.json
	@echo "setup: installing the frontend's packages"
	npm --prefix frontend ci --no-audit --no-fund

$(GOLANGCI):
	@echo "setup: building golangci-lint $(GOLANGCI_VERSION) into $(@D)"
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(ACTIONLINT):
	@echo "setup: building actionlint $(ACTIONLINT_VERSION) into $(@D)"
	GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

$(DEVCONTAINER):
	@echo "setup: installing the Dev Containers CLI $(DEVCONTAINER_VERSION) into $(TOOLS)"
	npm install --silent --prefix $(TOOLS)/devcontainer-$(DEVCONTAINER_VERSION) @devcontainers/cli@$(DEVCONTAINER_VERSION)

$(OPENAPI):
	@echo "setup: fetching GitHub's API description into $(TOOLS)"
	mkdir -p $(TOOLS)
	npm pack --silent --pack-destination $(TOOLS) @octokit/openapi@$(OPENAPI_VERSION)
	tar -xzOf $(TOOLS)/octokit-openapi-$(OPENAPI_VERSION).tgz package/generated/$(@F) >$@
	rm $(TOOLS)/octokit-openapi-$(OPENAPI_VERSION).tgz

$(GOVULNCHECK):
	@echo "setup: building govulncheck $(GOVULNCHECK_VERSION) into $(@D)"
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/vuln/cmd/govulncheck@$(GOVULNCHECK_VERSION)
