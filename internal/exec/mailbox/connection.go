package mailbox

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-sasl"

	"github.com/rpa/rpa/internal/base/fault"
)

const (
	// callTimeout bounds one exchange with the server, including a login and the download of a mail.
	callTimeout = time.Minute
	// refusalMemory is how long a refused login is not tried again. A try for each row could lock the account.
	refusalMemory = 5 * time.Minute
)

// connection is shared by all flows of this process that watch one account, since servers allow only a few at once.
type connection struct {
	account Account
	address *url.URL
	// users is guarded by the mutex of connections.
	users int

	// turn holds a token while a flow uses the fields below.
	turn      chan struct{}
	client    *imapclient.Client
	replies   *replyLog
	refusal   error
	refusedAt time.Time
	// taken are the mails that flows of this process have claimed.
	taken map[mailID]bool
}

type mailID struct {
	validity uint32
	uid      imap.UID
}

var connections = struct {
	sync.Mutex
	byAccount map[Account]*connection
}{byAccount: map[Account]*connection{}}

func acquire(account Account, address *url.URL) *connection {
	connections.Lock()
	defer connections.Unlock()
	c := connections.byAccount[account]
	if c == nil {
		c = &connection{account: account, address: address, turn: make(chan struct{}, 1), taken: map[mailID]bool{}}
		connections.byAccount[account] = c
	}
	c.users++
	return c
}

// release closes the connection after its last user. Its claims can go too, as a later watch sees only later mail.
func (c *connection) release() {
	connections.Lock()
	defer connections.Unlock()
	if c.users--; c.users > 0 {
		return
	}
	c.disconnect()
	if c.refusal == nil {
		delete(connections.byAccount, c.account)
	}
}

func (c *connection) disconnect() {
	if c.client != nil {
		_ = c.client.Close()
		c.client = nil
	}
}

// do selects the folder afresh and calls use. It connects again if the server has dropped an idle connection.
func (c *connection) do(ctx context.Context, use func(*imap.SelectData) error) error {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if c.refusal != nil && time.Since(c.refusedAt) < refusalMemory {
		return c.refusal
	}
	c.refusal = nil
	reused := c.client != nil
	err := c.exchange(ctx, use)
	if reused && errors.Is(err, errUnreachable) {
		err = c.exchange(ctx, use)
	}
	return err
}

var errUnreachable = errors.New("the mailbox cannot be read")

func (c *connection) exchange(parent context.Context, use func(*imap.SelectData) error) (err error) {
	ctx, cancel := context.WithTimeout(parent, callTimeout)
	defer cancel()
	defer func() {
		if _, explained := errors.AsType[*fault.Error](err); err == nil || explained {
			return
		}
		c.disconnect()
		if parent.Err() != nil {
			err = context.Cause(parent)
			return
		}
		if ctx.Err() != nil {
			err = errors.New("no answer in " + callTimeout.String())
		}
		err = fault.Broken("%w at %s: %w", errUnreachable, c.address.Host, err)
	}()
	fresh := c.client == nil
	if fresh {
		if c.client, err = c.dial(ctx); err != nil {
			return err
		}
	}
	// The client's calls take no context. Closing it ends them.
	client := c.client
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	if fresh {
		if err := c.logIn(); err != nil {
			c.disconnect()
			return err
		}
	}
	name := strings.Trim(c.address.Path, "/")
	if name == "" {
		name = "INBOX"
	}
	folder, err := client.Select(name, &imap.SelectOptions{CondStore: client.Caps().Has(imap.CapCondStore)}).Wait()
	if isRefusal(err) {
		return fault.Broken("the mailbox has no folder %q that can be opened: %w", name, err).WithHint("the folder is the path of the imap address")
	}
	if err != nil {
		return err
	}
	return use(folder)
}

// dial encrypts every connection that leaves this machine: imap:// must upgrade with STARTTLS.
func (c *connection) dial(ctx context.Context) (*imapclient.Client, error) {
	host, port, direct := c.address.Hostname(), c.address.Port(), c.address.Scheme == "imaps"
	if port == "" {
		port = map[bool]string{true: "993", false: "143"}[direct]
	}
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	c.replies = &replyLog{}
	options := &imapclient.Options{TLSConfig: &tls.Config{ServerName: host}, WordDecoder: wordDecoder(), DebugWriter: c.replies}
	if direct {
		secure := tls.Client(socket, options.TLSConfig)
		if err := secure.HandshakeContext(ctx); err != nil {
			_ = socket.Close()
			return nil, err
		}
		return imapclient.New(secure, options), nil
	}
	if peer, _ := socket.RemoteAddr().(*net.TCPAddr); peer != nil && peer.IP.IsLoopback() {
		return imapclient.New(socket, options), nil
	}
	return imapclient.NewStartTLS(socket, options)
}

func (c *connection) logIn() (err error) {
	switch a := c.account; {
	case a.Token == "":
		err = c.client.Login(a.User, a.Password).Wait()
	case c.client.Caps().Has(imap.AuthCap(xoauth2Name)):
		err = c.client.Authenticate(xoauth2(a))
	default:
		err = c.client.Authenticate(sasl.NewOAuthBearerClient(&sasl.OAuthBearerOptions{Username: a.User, Token: a.Token}))
	}
	if _, badToken := errors.AsType[*sasl.OAuthBearerError](err); badToken || isRefusal(err) {
		c.refusedAt = time.Now()
		c.refusal = fault.Broken("%s refused the login of %s: %w", c.address.Host, c.account.User, err).
			WithHint("check mailbox's user and its password or token; many providers take only an app password or a token")
		return c.refusal
	}
	return err
}

// isRefusal is true for the server's lasting no, as opposed to a broken connection or an outage.
func isRefusal(err error) bool {
	reply, answered := errors.AsType[*imap.Error](err)
	return answered && reply.Type != imap.StatusResponseTypeBye && reply.Code != imap.ResponseCodeUnavailable
}

const xoauth2Name = "XOAUTH2"

// xoauth2 is the way to present a token that Google and Microsoft take.
type xoauth2 Account

func (x xoauth2) Start() (string, []byte, error) {
	return xoauth2Name, []byte("user=" + x.User + "\x01auth=Bearer " + x.Token + "\x01\x01"), nil
}

// Next acknowledges the server's description of a failure, after which it refuses the login.
func (xoauth2) Next([]byte) ([]byte, error) { return []byte{}, nil }

// replyLog keeps the traffic of one command, for a response code that the client does not report.
type replyLog struct {
	mutex   sync.Mutex
	traffic *bytes.Buffer
}

func (l *replyLog) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.traffic != nil {
		l.traffic.Write(data)
	}
	return len(data), nil
}

// during gives the traffic while command runs.
func (l *replyLog) during(command func() error) (string, error) {
	traffic := &bytes.Buffer{}
	l.keepIn(traffic)
	err := command()
	l.keepIn(nil)
	return traffic.String(), err
}

func (l *replyLog) keepIn(traffic *bytes.Buffer) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.traffic = traffic
}
