package mailbox

import (
	"io"
	"log"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t *testing.T, account Account) *Watch {
	t.Helper()
	watch, err := Begin(t.Context(), account)
	must(t, err)
	t.Cleanup(watch.Close)
	return watch
}

func TestAServerWithoutCondstoreGivesEachNewMailOnce(t *testing.T) {
	store, user := imapmemserver.New(), imapmemserver.NewUser("robot", "password")
	must(t, user.Create("INBOX", nil))
	store.AddUser(user)
	server := imapserver.New(&imapserver.Options{
		InsecureAuth: true, Logger: log.New(io.Discard, "", 0),
		NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return store.NewSession(), nil, nil
		},
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	deliver := func(text string) {
		_, err := user.Append("INBOX", strings.NewReader("Subject: Hello\r\n\r\n"+text), &imap.AppendOptions{})
		must(t, err)
	}

	deliver("old")
	account := Account{Address: "imap://" + listener.Addr().String(), User: "robot", Password: "password"}
	first, second := begin(t, account), begin(t, account)
	deliver("one")
	deliver("two")
	for i, want := range []string{"one", "two"} {
		if mail, err := []*Watch{first, second}[i].Take(t.Context(), Filter{}, time.Minute); err != nil || mail.Text != want {
			t.Errorf("got %+v, %v; want %s", mail, err, want)
		}
	}
	if mail, err := first.Take(t.Context(), Filter{}, 0); err == nil {
		t.Errorf("got %+v again", mail)
	}
}
