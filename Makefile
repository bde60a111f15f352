# make demo and make test do all of their own set-up. The files in make/ add benchmarks and packaging.

GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .cache/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
TSC := tools/node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2023
# The race detector doubles a browser test's time, so it gets the code that flows share.
CONCURRENT := $(addprefix ./internal/,suite engine lock journal cluster secret) ./pkg/runner
SUDO := $(shell [ "$$(id -u)" = 0 ] || echo sudo)

.PHONY: build help demo test lint types browser

build: ## Build bin/rpa
	go build -o bin/rpa ./cmd/rpa

help:
	@grep -h "^[a-z-]*:.*## " $(MAKEFILE_LIST) | sed "s/:.*## /\t/" | expand -t 16

demo: browser ## Show a pass, a heal and a refusal on the built-in site
	bin/rpa demo

test: browser temporal-cli ## Run every test
	go test -timeout 30m ./...
	go test -race -timeout 30m $(CONCURRENT)
	go test -race -timeout 30m ./pkg/cli -run 'TestScripts/^(suite|heal-batch)$$'

# rpa itself never runs a package manager. It exits with 3 where it cannot get a browser.
browser: build
	@bin/rpa install || { \
		[ $$? = 3 ] && command -v apt-get >/dev/null && \
		echo "Installing Debian's chromium-headless-shell instead." && \
		$(SUDO) apt-get update -qq && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium-headless-shell fonts-liberation >/dev/null && \
		bin/rpa install; }

lint: $(GOLANGCI_LINT) ## Run golangci-lint
	$(GOLANGCI_LINT) run ./...

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

# The scripts of one folder share a scope, so each folder is checked as a program of its own.
types: tools/node_modules ## Run go vet, and tsc on the scripts
	go vet -tags system ./...
	@set -e; for folder in $$(find internal bench/healing/page -name '*.js' ! -path '*/testdata/*' ! -name launcher.js -exec dirname {} + | sort -u); do \
		echo "tsc $$folder"; $(TSC) --lib es2023,dom,dom.iterable $$folder/*.js; done
	$(TSC) --module node16 --typeRoots tools/node_modules/@types --types node internal/browser/launcher.js

tools/node_modules: tools/package-lock.json
	cd tools && npm ci --silent
	@touch $@

include $(wildcard make/*.mk)
