//go:build unix

package mailtest

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/rpa/rpa/internal/testing/servertest"
)

// Password is that of every user, and serves as their token too. Each user name has a mailbox of its own.
const Password = "m41l-pa55word"

// Server is a running Dovecot.
type Server struct {
	// URL starts with imap://, and TLSURL with imaps://.
	URL, TLSURL string
	// Certificate is the path of the server's certificate, for SSL_CERT_FILE, and Log that of its log.
	Certificate, Log string
}

const config = `
base_dir = DIR/run
state_dir = DIR/state
log_path = DIR/log
listen = 127.0.0.1
protocols = imap
default_login_user = %[1]s
default_internal_user = %[1]s
default_internal_group = %[2]s
first_valid_uid = 1
ssl_cert = <DIR/cert.pem
ssl_key = <DIR/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {
  driver = static
  args = password=%[5]s
}
userdb {
  driver = static
  args = uid=%[1]s gid=%[2]s home=DIR/home/%%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = %[3]d
  }
  inet_listener imaps {
    port = %[4]d
  }
}
`

// Start runs a server until the test ends. It fails the test where Dovecot is not installed.
func Start(t testing.TB) *Server {
	t.Helper()
	// The paths of Dovecot's sockets must be short, and its folder open to the user that it runs as.
	dir, err := os.MkdirTemp("", "imap")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	command, _ := exec.LookPath("dovecot")
	server := exec.Command(cmp.Or(command, "/usr/sbin/dovecot"), "-F", "-c", filepath.Join(dir, "dovecot.conf"))
	owner, group := runUnprivileged(t, server, dir)
	ports := servertest.FreePorts(t, 2)
	plain, secure := ports[0], ports[1]
	settings := strings.ReplaceAll(fmt.Sprintf(config, owner, group, plain, secure, Password), "DIR", dir)
	check(t, os.WriteFile(filepath.Join(dir, "dovecot.conf"), []byte(settings), 0o644))
	writeCertificate(t, dir)
	s := &Server{
		URL: fmt.Sprintf("imap://127.0.0.1:%d", plain), TLSURL: fmt.Sprintf("imaps://127.0.0.1:%d", secure),
		Certificate: filepath.Join(dir, "cert.pem"), Log: filepath.Join(dir, "log"),
	}
	server.Stderr = os.Stderr
	if err := server.Start(); err != nil {
		t.Fatalf("%v: `make dovecot` installs the server", err)
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		<-exited
	})
	for deadline := time.After(time.Minute); ; {
		client, err := s.logIn("ready")
		if err == nil {
			_ = client.Close()
			return s
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		log, _ := os.ReadFile(s.Log)
		t.Fatalf("Dovecot did not start: %v\n%s", err, log)
	}
}

// runUnprivileged gives the names that the server runs under: the caller's, or nobody's for root, whom Dovecot refuses.
func runUnprivileged(t testing.TB, server *exec.Cmd, dir string) (owner, group string) {
	account, err := user.Current()
	check(t, err)
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		account, err = user.Lookup("nobody")
		check(t, err)
		uid, _ := strconv.Atoi(account.Uid)
		gid, _ := strconv.Atoi(account.Gid)
		server.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		check(t, os.Chown(dir, uid, gid))
	}
	primary, err := user.LookupGroupId(account.Gid)
	check(t, err)
	return account.Username, primary.Name
}

// writeCertificate uses the one for 127.0.0.1 that comes with httptest.
func writeCertificate(t testing.TB, dir string) {
	source := httptest.NewTLSServer(nil)
	defer source.Close()
	pair := source.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	check(t, errors.Join(err,
		os.WriteFile(filepath.Join(dir, "cert.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o644),
		os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o644)))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *Server) logIn(name string) (*imapclient.Client, error) {
	client, err := imapclient.DialInsecure(strings.TrimPrefix(s.URL, "imap://"), nil)
	if err != nil {
		return nil, err
	}
	if err := client.Login(name, Password).Wait(); err != nil {
		_ = client.Close()
		return nil, err
	}
	return client, nil
}

// Deliver puts a mail into a user's inbox: its headers, an empty line and its body, with \n for line ends.
func (s *Server) Deliver(name, mail string) error { return s.DeliverDated(name, mail, time.Time{}) }

// DeliverDated is Deliver for a mail that the server received at another time, as one that is moved from another folder.
func (s *Server) DeliverDated(name, mail string, received time.Time) error {
	client, err := s.logIn(name)
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }()
	content := []byte(strings.ReplaceAll(mail, "\n", "\r\n"))
	command := client.Append("INBOX", int64(len(content)), &imap.AppendOptions{Time: received})
	_, writeErr := command.Write(content)
	closeErr := command.Close()
	_, err = command.Wait()
	return errors.Join(writeErr, closeErr, err)
}
