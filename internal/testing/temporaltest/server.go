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
}

// Start runs a server until the test ends. It fails the test where there is no temporal command.
func Start(t testing.TB) *Server {
	t.Helper()
	port := strconv.Itoa(freePort(t))
	s := &Server{Address: "127.0.0.1:" + port, command: findCommand(t)}
	var output bytes.Buffer
	server := exec.CommandContext(context.WithoutCancel(t.Context()), s.command, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port)
	server.Stdout, server.Stderr = &output, &output
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = server.Process.Kill()
		<-exited
	})
	for {
		if _, err := s.Command(t.Context(), "task-queue", "describe", "--task-queue", "ready"); err == nil {
			return s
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
