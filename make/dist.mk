.PHONY: dist check-install check-recipes

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
VERSION ?= $(shell git describe --tags --always --dirty)
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := .cache/actionlint-$(ACTIONLINT_VERSION)/actionlint

dist: ## Build a static archive for each of PLATFORMS, and their checksums, into dist/
	make/dist.sh "$(VERSION)" $(PLATFORMS)

check-install: browser ## Run the archive's binary, and one installed from a clone, as root and as an ordinary user
	make/check-install.sh

$(ACTIONLINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

check-recipes: $(ACTIONLINT) ## Check the GitHub Actions recipe
	$(ACTIONLINT) examples/ci/github-actions.yml
