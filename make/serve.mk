HISTORY ?= 100000
RUNS ?= 2000

.PHONY: bench-serve
bench-serve: browser ## Time the server's lists with HISTORY runs, follow its memory over RUNS runs, and compare it with rpa run (Linux)
	go test ./pkg/cli -run '^$$' -bench '^BenchmarkServe' -benchtime 1x -timeout 2h -history $(HISTORY) -runs $(RUNS)
