# The cluster's tests start a real server with `temporal server start-dev`.
# They take the command from PATH, or else from here.
TEMPORAL_HOME := $(CURDIR)/.cache/temporal
# The newest release that `go install` accepts: later ones replace a module in their go.mod.
TEMPORAL_MODULE := github.com/temporalio/cli/cmd/temporal@v1.5.1

.PHONY: temporal-cli
temporal-cli: ## Install the Temporal server that the tests start, unless there is one
	@command -v temporal >/dev/null || test -x "$(TEMPORAL_HOME)/bin/temporal" || { \
		command -v micromamba >/dev/null && \
		echo "Installing temporalio-cli from conda-forge into .cache/temporal" && \
		micromamba create --yes --quiet --prefix "$(TEMPORAL_HOME)" --override-channels --channel conda-forge temporalio-cli; \
	} || { \
		echo "Building $(TEMPORAL_MODULE) into .cache/temporal; this takes a few minutes, once" && \
		GOBIN="$(TEMPORAL_HOME)/bin" go install $(TEMPORAL_MODULE); \
	} || { \
		echo "No Temporal server could be installed. Put the temporal command on PATH: https://docs.temporal.io/cli" >&2; \
		exit 1; \
	}
