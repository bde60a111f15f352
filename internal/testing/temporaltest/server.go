// Package temporaltest starts a real Temporal server on loopback, for tests.
package temporaltest

import (
	"bytes"
	"context"
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"
)

// Server is a running `temporal server start-dev`.
type Server struct {
	// Address is HOST:PORT.
	Address string
	command string
	args    []string
	// Kill ends the server at once.
	Kill func()
}

// Start runs a server until the test ends. It fails the test where there is no temporal command.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	port := strconv.Itoa(freePort(t))
	s := &Server{Address: "127.0.0.1:" + port, command: findCommand(t)}
	s.args = append([]string{"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port}, flags...)
	s.Launch(t)
	return s
}

// Launch starts the server again after Kill. It keeps its workflows only if it was started with --db-filename.
func (s *Server) Launch(t testing.TB) {
	t.Helper()
	var output bytes.Buffer
	server := exec.CommandContext(context.WithoutCancel(t.Context()), s.command, s.args...)
	server.Stdout, server.Stderr = &output, &output
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	s.Kill = func() {
		_ = server.Process.Kill()
		<-exited
	}
	t.Cleanup(s.Kill)
	for {
		if _, err := s.Command(t.Context(), "task-queue", "describe", "--task-queue", "ready"); err == nil {
			return
		}
		select {
		case <-exited:
			t.Fatalf("the Temporal server exited:\n%s", &output)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Command runs the temporal command against the server.
func (s *Server) Command(ctx context.Context, args ...string) ([]byte, error) {
	return exec.CommandContext(ctx, s.command, append(args, "--address", s.Address)...).Output()
}

func findCommand(t testing.TB) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	for _, name := range []string{"temporal", filepath.Join(filepath.Dir(here), "../../../.cache/temporal/bin/temporal")} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("there is no temporal command: run `make temporal-cli`")
	return ""
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	address, _ := listener.Addr().(*net.TCPAddr)
	return address.Port
}
