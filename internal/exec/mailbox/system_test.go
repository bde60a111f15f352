//go:build system && unix

package mailbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/testing/mailtest"
)

var codeFilter = Filter{Subject: "code", Pattern: regexp.MustCompile(`\d{6}`)}

func codeMail(code int) string {
	return fmt.Sprintf("From: a@example.com\nSubject: Your code\n\nIt is %06d.", code)
}

func expectCode(t *testing.T, watch *Watch, want string) {
	t.Helper()
	if mail, err := watch.Take(t.Context(), codeFilter, time.Minute); err != nil || mail.Match != want {
		t.Fatalf("got %+v, %v; want the code %s", mail, err, want)
	}
}

func expectNone(t *testing.T, watch *Watch, passedOver ...string) {
	t.Helper()
	mail, err := watch.Take(t.Context(), codeFilter, 0)
	if err == nil || !strings.Contains(err.Error(), "no matching mail") {
		t.Fatalf("got %+v, %v; want no mail", mail, err)
	}
	var reasons []string
	for _, detail := range fault.From(err).Details {
		reasons = append(reasons, detail.Text)
	}
	if !slices.Equal(reasons, passedOver) {
		t.Errorf("passed over %q, want %q", reasons, passedOver)
	}
}

func TestSystemMailbox(t *testing.T) {
	server := mailtest.Start(t)
	t.Setenv("SSL_CERT_FILE", server.Certificate)
	account := func(user string) Account {
		return Account{Address: server.URL, User: user, Password: mailtest.Password}
	}

	t.Run("only new mail counts, and only once", func(t *testing.T) {
		must(t, server.Deliver("new", codeMail(1)))
		watch := begin(t, account("new"))
		expectNone(t, watch)
		must(t, errors.Join(server.DeliverDated("new", codeMail(2), time.Now().Add(-time.Hour)), server.Deliver("new", "Subject: News\n\n999999"),
			server.Deliver("new", "Subject: No code\n\nSorry"), server.Deliver("new", codeMail(3)), server.Deliver("new", codeMail(4))))
		expectCode(t, watch, "000003")
		expectCode(t, watch, "000004")
		expectNone(t, watch, "2 already taken by a mail step", "1 that the server dates before this flow", "1 with another subject", "1 without the pattern")
	})

	t.Run("many takers each get another mail", func(t *testing.T) {
		// Each spelling of the address has a connection and a memory of its own, as another process would.
		const takers, connections = 24, 6
		codes := make([]string, takers)
		var all sync.WaitGroup
		var watches []*Watch
		for i := range takers {
			own := account("many")
			own.Address += strings.Repeat("/", i%connections)
			watches = append(watches, begin(t, own))
		}
		for i := range takers {
			must(t, server.Deliver("many", codeMail(i)))
		}
		for i, watch := range watches {
			all.Go(func() {
				if mail, err := watch.Take(t.Context(), codeFilter, time.Minute); err != nil {
					t.Error(err)
				} else {
					codes[i] = mail.Match
				}
			})
		}
		all.Wait()
		if slices.Sort(codes); len(slices.Compact(slices.Clone(codes))) != takers {
			t.Errorf("a mail was taken twice: %q", codes)
		}
	})

	t.Run("TLS, a token, an encoded subject and a dropped connection", func(t *testing.T) {
		watch := begin(t, Account{Address: server.TLSURL, User: "tls", Token: mailtest.Password})
		must(t, watch.connection.client.Logout().Wait())
		must(t, server.Deliver("tls", "Subject: =?windows-1252?Q?=80_code_000007?=\n\nHello"))
		if mail, err := watch.Take(t.Context(), Filter{Subject: "€ code", Pattern: codeFilter.Pattern}, time.Minute); err != nil || mail.Match != "000007" {
			t.Errorf("got %+v, %v", mail, err)
		}
	})

	t.Run("a certificate for another name is refused", func(t *testing.T) {
		other := Account{Address: strings.Replace(server.TLSURL, "127.0.0.1", "localhost", 1), User: "tls", Password: mailtest.Password}
		if _, err := Begin(t.Context(), other); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Error(err)
		}
	})

	t.Run("a wrong password is tried once", func(t *testing.T) {
		for range 5 {
			_, err := Begin(t.Context(), Account{Address: server.URL, User: "locked", Password: "wr0ng"})
			if err == nil || !strings.Contains(err.Error(), "refused the login of locked") || strings.Contains(err.Error(), "wr0ng") {
				t.Fatal(err)
			}
		}
		begin(t, account("afterwards"))
		for ; ; time.Sleep(20 * time.Millisecond) {
			log, err := os.ReadFile(server.Log)
			must(t, err)
			if tries := strings.Count(string(log), "user=<locked>"); tries > 1 {
				t.Fatalf("the server saw %d tries", tries)
			} else if tries == 1 && strings.Contains(string(log), "user=<afterwards>") {
				return
			}
		}
	})

	t.Run("a missing folder is named", func(t *testing.T) {
		missing := account("new")
		missing.Address += "/Codes"
		if _, err := Begin(t.Context(), missing); err == nil || !strings.Contains(err.Error(), `no folder "Codes"`) {
			t.Error(err)
		}
	})
}

func TestSystemASilentServerDoesNotHoldAnInterrupt(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = listener.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer func() { _ = conn.Close() }()
			_, _ = conn.Write([]byte("* OK [CAPABILITY IMAP4rev1] hello\r\n"))
			_, _ = conn.Read(make([]byte, 1))
			cancel()
			<-t.Context().Done()
		}
	}()
	if _, err := Begin(ctx, Account{Address: "imap://" + listener.Addr().String(), User: "a", Password: "b"}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
