.PHONY: full-browser
test-system: full-browser

full-browser: ## Install a full Chromium, which shows PDFs where the headless shell downloads them, unless there is one
	@command -v chromium >/dev/null || command -v google-chrome >/dev/null || { \
		command -v apt-get >/dev/null && \
		echo "Installing Debian's chromium." && \
		$(SUDO) apt-get update -qq && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium >/dev/null; \
	} || { \
		echo "Put chromium or google-chrome on PATH." >&2; \
		exit 1; \
	}
