.PHONY: generate test-editor bench-validate fuzz-language

YAML_SERVER_VERSION := 2.0.0
YAML_SERVER_DIR := .cache/yaml-language-server-$(YAML_SERVER_VERSION)
YAML_SERVER := $(YAML_SERVER_DIR)/node_modules/yaml-language-server/bin/yaml-language-server
FUZZ_TIME ?= 1m

generate: ## Write the schemas, docs/reference.md and the validator's golden messages again
	go test ./pkg/spec -run 'Current|TestMessages' -update

$(YAML_SERVER):
	npm install --silent --no-save --no-package-lock --ignore-scripts --prefix $(YAML_SERVER_DIR) yaml-language-server@$(YAML_SERVER_VERSION)

test-editor: $(YAML_SERVER) ## Prove the schemas with the language server that editors use
	node pkg/spec/testdata/editor/check.mjs $(YAML_SERVER) .

bench-validate: ## Time validation, and the refusal of files past its limits
	go test ./pkg/spec -run '^$$' -bench . -benchtime 3x

fuzz-language: ## Fuzz the loader, templates and expressions
	go test ./pkg/spec -run '^$$' -fuzz FuzzLoad -fuzztime $(FUZZ_TIME)
	go test ./internal/lang/expr -run '^$$' -fuzz FuzzTemplate -fuzztime $(FUZZ_TIME)
