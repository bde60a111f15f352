# The tests of mail start a Dovecot of their own on loopback, as whoever runs them.

.PHONY: dovecot bench-workbook
test-system: dovecot

dovecot: ## Install the IMAP server that the tests start, unless there is one
	@test -x /usr/lib/dovecot/imap || { \
		$(call apt-install,dovecot-imapd); \
	} || { \
		echo "Dovecot could not be installed. Install version 2.3 with its IMAP server." >&2; \
		exit 1; \
	}

bench-workbook: ## Time one appended row in workbooks of 100 to 500,000 rows
	go test ./internal/exec/outfile -run '^$$' -bench AppendToWorkbook -benchtime 100x
