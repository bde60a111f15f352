.PHONY: bench-report
bench-report: browser ## Time how long report.html takes to open with 50 rows and with 5,000
	go test ./internal/report -run '^$$' -bench OpenReport -benchtime 10x
