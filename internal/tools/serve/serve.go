// Package serve is rpa serve: the API and the page over a folder of flows.
package serve

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/queue"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
)

// The files at the top of the data folder.
const (
	// DatabaseFile holds the history.
	DatabaseFile = "rpa.db"
	// TokenFile holds the token that the server made.
	TokenFile = "token"
	lockFile  = "lock"
)

// Options are the flags of rpa serve.
type Options struct {
	Dir, Data, Listen string
	// URL is where people reach the server, if that is not Listen.
	URL string
	// Token is made and kept in Data where it is empty.
	Token              string
	Workers, MaxQueued int
	// Keep is how long a run stays in the history, or 0 for ever.
	Keep time.Duration

	Runner *runner.Runner
	Verbs  []spec.VerbDef
	// Request has the settings that all runs share. Its Getenv must be set.
	Request runner.Request
	// Log gets a line for each thing that is done to a run.
	Log io.Writer
}

// Server holds its data folder and its port from Open until Serve returns.
type Server struct {
	// URL is the page's address. NewToken says that Token was made at this start.
	URL, Token string
	NewToken   bool

	log      *slog.Logger
	lock     *flock.Flock
	listener net.Listener
	store    *store.Store
	flows    *catalog.Catalog
	queue    *queue.Queue
	metrics  metrics
	// hosts are the names that a request's Host may have, beside localhost and addresses.
	hosts []string
	// uploads bounds how many tables are in memory at once, and healing keeps two reviews from editing one file.
	uploads chan struct{}
	healing sync.Mutex
	// stopped is closed once the last run has ended.
	stopped chan struct{}
}

// Open checks the options, takes the data folder and the port, and ends the runs that a crash cut off.
func Open(options Options) (_ *Server, err error) {
	s := &Server{log: slog.New(slog.NewTextHandler(options.Log, nil)), uploads: make(chan struct{}, 2), stopped: make(chan struct{})}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	dir, data := safefile.Abs(options.Dir), safefile.Abs(options.Data)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fault.BadUsage("there is no folder at %s", options.Dir).WithHint("name the folder that holds the flows")
	}
	if safefile.Within(data, dir) != "" {
		return nil, fault.BadUsage("the flows in %s lie inside --data %s", options.Dir, options.Data).WithHint("give --data a folder of its own")
	}
	if safefile.IsFile(data) {
		return nil, fault.BadUsage("--data %s is a file, and here --data is the server's own folder", options.Data).WithHint("upload a table in the page, or name it under data in the flow")
	}
	if err := s.takeFolder(data); err != nil {
		return nil, err
	}
	if err := s.listen(options); err != nil {
		return nil, err
	}
	if s.store, err = store.Open(filepath.Join(data, DatabaseFile)); err != nil {
		return nil, err
	}
	s.flows = &catalog.Catalog{Dir: dir, Data: data, Environment: options.Request.Environment, Verbs: options.Verbs, Getenv: options.Request.Getenv}
	s.queue, err = queue.Open(queue.Options{
		Store: s.store, Catalog: s.flows, Runner: options.Runner, Request: options.Request, Data: data, URL: s.URL,
		Workers: options.Workers, MaxQueued: options.MaxQueued, Keep: options.Keep, Log: s.log, OnEnd: s.metrics.add,
	})
	if err != nil {
		return nil, unusable(data, err)
	}
	if s.Token = options.Token; s.Token == "" {
		err = s.readToken(filepath.Join(data, TokenFile))
	}
	return s, unusable(data, err)
}

func unusable(data string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Broken("cannot use %s: %w", data, safefile.Cause(err)).WithHint("free some space, or give --data a folder that you can write to")
}

// takeFolder makes the data folder, which only its owner can read, and locks it. A kill frees the lock.
func (s *Server) takeFolder(data string) error {
	if _, err := os.Stat(data); errors.Is(err, fs.ErrNotExist) {
		if err := cmp.Or(os.MkdirAll(data, 0o700), os.WriteFile(filepath.Join(data, ".gitignore"), []byte("*\n"), 0o644)); err != nil {
			return unusable(data, err)
		}
	}
	s.lock = flock.New(filepath.Join(data, lockFile))
	locked, err := s.lock.TryLock()
	if err == nil && !locked {
		return fault.BadUsage("another server is using %s", data).WithHint("stop it, or give this one a folder of its own with --data")
	}
	return unusable(data, err)
}

func (s *Server) listen(options Options) error {
	host, _, err := net.SplitHostPort(options.Listen)
	if err != nil {
		return fault.BadUsage("--listen cannot be %q", options.Listen).WithHint("write HOST:PORT, as in 127.0.0.1:8470")
	}
	public, err := url.Parse(options.URL)
	if options.URL != "" && (err != nil || public.Host == "" || public.Scheme != "http" && public.Scheme != "https" || strings.ContainsAny(options.URL, "?#@") || strings.Trim(public.Path, "/") != "") {
		return fault.BadUsage("--url cannot be %q", options.URL).WithHint("write a scheme and a host, as in https://rpa.example.com")
	}
	if s.listener, err = net.Listen("tcp", options.Listen); err != nil {
		return fault.Broken("cannot listen on %s: %w", options.Listen, errors.Unwrap(err)).WithHint("choose another address with --listen")
	}
	address := *s.listener.Addr().(*net.TCPAddr)
	exposed := !address.IP.IsLoopback()
	const shortest = 16
	if (exposed || options.URL != "") && options.Token != "" && len(options.Token) < shortest {
		return fault.BadUsage("RPA_TOKEN is too short for a server that other machines can reach").WithHint("give it %d characters or more, or unset it to have one made", shortest)
	}
	if exposed {
		s.log.Warn("other machines can reach this port, and it has no TLS; put a reverse proxy before it", "listen", options.Listen)
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	s.URL, s.hosts = cmp.Or(strings.TrimRight(options.URL, "/"), "http://"+address.String()), []string{host, public.Hostname()}
	return nil
}

func (s *Server) readToken(path string) error {
	text, err := os.ReadFile(path)
	if s.Token = strings.TrimSpace(string(text)); s.Token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s.Token, s.NewToken = rand.Text(), true
	return safefile.WriteBytes(path, safefile.Options{Private: true, Durable: true}, []byte(s.Token+"\n"))
}

// Serve answers requests and starts runs until ctx ends. The runs in progress are then interrupted, and run their finally.
func (s *Server) Serve(ctx context.Context) error {
	defer s.close()
	server := &http.Server{
		Handler: s.handler(), ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	ctx, cancel := context.WithCancel(ctx)
	failed := make(chan error, 1)
	go func() {
		failed <- server.Serve(s.listener)
		cancel()
	}()
	s.queue.Run(ctx)
	close(s.stopped)
	grace, endGrace := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer endGrace()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // A caller is slow to read.
	}
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return fault.Broken("cannot take requests: %w", err)
	}
	return nil
}

// close lets go of what Open has taken. All that matters is on the disk by then.
func (s *Server) close() {
	if s.listener != nil {
		_ = s.listener.Close()
	}
	if s.store != nil {
		_ = s.store.Close()
	}
	if s.lock != nil {
		_ = s.lock.Unlock()
	}
}
