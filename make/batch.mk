ROWS ?= 5000

.PHONY: bench-batch bench-tables bench-ledger
bench-batch: ## Enter ROWS rows into a local portal, and print rate and memory as it goes (Linux)
	go test ./pkg/cli -run '^$$' -bench '^BenchmarkBatch$$' -benchtime 1x -timeout 2h -rows $(ROWS)

bench-tables: ## Time the check of large tables, and the journal, with no browser
	go test ./internal/batch/suite -run '^$$' -bench Rows -benchtime 1x

bench-ledger: ## Measure a night's processor time and memory against ledgers of 100,000 and 1,000,000 rows (Linux)
	go test ./internal/batch/suite -run '^$$' -bench '^BenchmarkLedger$$' -benchtime 1x -timeout 1h

# The tests of --store start a real S3 server. They take the weed command from PATH, or else from here.
SEAWEEDFS_HOME := $(CURDIR)/.cache/seaweedfs

.PHONY: seaweedfs
test-system: seaweedfs

seaweedfs: ## Install the S3 server that the tests start, unless there is one
	@command -v weed >/dev/null || test -x "$(SEAWEEDFS_HOME)/bin/weed" || { \
		command -v micromamba >/dev/null && \
		echo "Installing seaweedfs from conda-forge into .cache/seaweedfs" && \
		micromamba create --yes --quiet --prefix "$(SEAWEEDFS_HOME)" --override-channels --channel conda-forge seaweedfs; \
	} || { \
		echo "No S3 server could be installed. Put SeaweedFS's weed command on PATH: https://github.com/seaweedfs/seaweedfs/releases" >&2; \
		exit 1; \
	}

.PHONY: test-night
test-night: browser dovecot ## Run examples/nightly for three nights, with kills
	$(GO_TEST) -tags system ./pkg/cli -run '^TestSystemThreeNights$$' -v
