HEALING_CACHE := .cache/healing

.PHONY: bench-healing
bench-healing: $(HEALING_CACHE)/fetched ## Count right, refused and wrong heals on real redesigns (needs npm)
	go run ./bench/healing -packages $(HEALING_CACHE) $(ARGS)

.PHONY: bench-healing-offline
bench-healing-offline: ## The same count from stored pages, with no browser
	go run ./bench/healing -offline $(ARGS)

$(HEALING_CACHE)/fetched: bench/healing/packages.txt bench/healing/fetch.sh
	sh bench/healing/fetch.sh $(HEALING_CACHE)
	touch $@
