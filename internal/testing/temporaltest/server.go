// Package temporaltest starts a real Temporal server on loopback, for tests.
package temporaltest

import (
	"bytes"
	"context"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/servertest"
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
	port := strconv.Itoa(servertest.FreePorts(t, 1)[0])
	s := &Server{Address: "127.0.0.1:" + port, command: servertest.Command(t, "temporal/bin/temporal", "temporal-cli")}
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
