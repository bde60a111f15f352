ROWS ?= 5000

.PHONY: bench-batch bench-tables
bench-batch: ## Enter ROWS rows into a local portal, and print rate and memory as it goes (Linux)
	go test ./pkg/cli -run '^$$' -bench '^BenchmarkBatch$$' -benchtime 1x -timeout 2h -rows $(ROWS)

bench-tables: ## Time the check of large tables, and the journal, with no browser
	go test ./internal/batch/suite -run '^$$' -bench Rows -benchtime 1x
