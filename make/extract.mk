.PHONY: bench-extract

bench-extract: browser ## Time extract on 1,000 records of 5 fields, against 100
	go test ./internal/testing/conformance -run '^$$' -bench Extract -benchtime 3x
