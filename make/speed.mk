.PHONY: bench

# BENCH takes the benchmark's flags, as in: make bench BENCH="-only login -rounds 9"
bench: browser bench/speed/peer/node_modules ## Measure speed and memory beside Playwright Test
	go run ./bench/speed $(BENCH)

bench/speed/peer/node_modules: bench/speed/peer/package-lock.json
	cd bench/speed/peer && npm ci --silent
	@touch $@
