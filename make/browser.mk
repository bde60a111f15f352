.PHONY: full-browser
test-system: full-browser

full-browser: ## Install a full Chromium, which shows PDFs where the headless shell downloads them, unless there is one
	@command -v chromium >/dev/null || command -v google-chrome >/dev/null || { \
		$(call apt-install,chromium); \
	} || { \
		echo "Put chromium or google-chrome on PATH." >&2; \
		exit 1; \
	}
