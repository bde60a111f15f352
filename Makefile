# make demo and make test do all of their own set-up. The files in make/ add benchmarks and packaging.

GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .cache/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
TSC := tools/node_modules/.bin/tsc --allowJs --checkJs --strict --skipLibCheck --target es2023
# Every script but the driver's launcher runs in a page.
NODE_SCRIPTS = $(shell find internal -name launcher.js)
PAGE_SCRIPT_FOLDERS = $(sort $(dir $(filter-out $(NODE_SCRIPTS),$(shell find cmd internal pkg bench/healing/page -name '*.js' ! -path '*/testdata/*'))))
# make types runs vet. Without -vet=off, go test would analyse every dependency again, and once more for -race.
GO_TEST := go test -vet=off -timeout 30m
SYSTEM = $(shell grep -rlE --include='*_test.go' '^//go:build .*system' cmd internal pkg | xargs -n1 dirname | sort -u | sed 's|^|./|')
# The race detector runs on the code that flows share, and on the code that the driver's events call.
CONCURRENT := $(addprefix ./internal/,base/secret batch/... browser/... exec/... healing/lockfile model/... tools/serve tools/serve/queue) ./pkg/runner
RACE := GORACE='suppressions="$(CURDIR)/make/race-suppressions.txt" atexit_sleep_ms=0' $(GO_TEST) -race
SUDO := $(shell [ "$$(id -u)" = 0 ] || echo sudo)
apt-install = command -v apt-get >/dev/null && echo "Installing from Debian: $(1)" && $(SUDO) apt-get update -qq && \
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $(1) >/dev/null

.PHONY: build help demo test-short test test-system lint types browser

build: ## Build bin/rpa
	go build -o bin/rpa ./cmd/rpa

help:
	@grep -h "^[a-z-]*:.*## " $(MAKEFILE_LIST) | sed "s/:.*## /\t/" | expand -t 16

demo: browser ## Show a pass, a heal and a refusal on the built-in site
	bin/rpa demo

# A test that starts a browser without flowtest.NeedsBrowser fails here, as there is none at that path.
test-short: ## Run the tests that need no browser
	RPA_BROWSER_PATH=no-browser-under-short $(GO_TEST) -short ./...

test: browser ## Run the tests that need at most a browser
	$(GO_TEST) ./...

test-system: browser temporal-cli ## Run the tests with servers and real kills, and the race detector
	$(GO_TEST) -tags system -run '^TestSystem' $(SYSTEM)
	$(RACE) $(CONCURRENT)
	$(RACE) ./pkg/cli ./internal/testing/conformance -run '^Test(Scripts|Cases)$$/^(suite|heal-batch|navigation|settings|network|people|files)$$'

# rpa itself never runs a package manager. It exits with 3 where it cannot get a browser.
browser: build
	@bin/rpa install || { \
		[ $$? = 3 ] && $(call apt-install,chromium-headless-shell fonts-liberation) && \
		bin/rpa install; }

lint: $(GOLANGCI_LINT) ## Run golangci-lint
	$(GOLANGCI_LINT) run ./...

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

# The scripts of one folder share a scope, so each folder is checked as a program of its own.
types: tools/node_modules ## Run go vet, and tsc on the scripts
	go vet -tags system ./...
	make/check-page-scripts.sh "$(TSC)" $(PAGE_SCRIPT_FOLDERS)
	$(TSC) --noEmit --module node16 --typeRoots tools/node_modules/@types --types node $(NODE_SCRIPTS)

tools/node_modules: tools/package-lock.json
	cd tools && npm ci --silent
	@touch $@

include $(wildcard make/*.mk)
