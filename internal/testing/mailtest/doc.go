// Package mailtest starts a real IMAP server on loopback, for tests. It needs Dovecot 2.3, and so Unix.
package mailtest
