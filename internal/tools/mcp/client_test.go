package mcp_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rpa/rpa/internal/tools/mcp"
	"github.com/rpa/rpa/pkg/runner"
)

const (
	password = "correct-horse-battery"
	// otherSecret is in the server's environment and in files, and is never allowed.
	otherSecret = "not-for-the-agent"
)

type args = map[string]any

// agent is the Go SDK's client, with a server of its own.
type agent struct {
	t       *testing.T
	dir     string
	session *sdk.ClientSession
	last    *sdk.CallToolResult
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func connect(t *testing.T, options mcp.Options, variables map[string]string) *agent {
	t.Helper()
	options.Getenv = func(name string) string {
		if value, set := variables[name]; set {
			return value
		}
		return map[string]string{"PASSWORD": password, "OTHER": otherSecret}[name]
	}
	r, err := runner.New(runner.Config{})
	if err != nil {
		t.Fatal(err)
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := mcp.Serve(context.Background(), r, options, serverIn, serverOut)
		_, _ = serverIn.CloseWithError(err), serverOut.CloseWithError(err)
		ended <- err
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = session.Close()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return &agent{t: t, dir: options.Dir, session: session}
}

// call fails the test unless the answer has each text, and lacks each that starts with "!". No answer may hold a secret or be too long.
func (a *agent) call(tool string, arguments args, wanted ...string) string {
	a.t.Helper()
	var err error
	if a.last, err = a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments}); err != nil {
		a.t.Fatal(err)
	}
	text := a.last.Content[0].(*sdk.TextContent).Text
	for _, want := range append(wanted, "!"+password[:12], "!"+otherSecret) {
		if absent, negated := strings.CutPrefix(want, "!"); strings.Contains(text, absent) == negated {
			a.t.Errorf("%s %v: want %q in\n%s", tool, arguments, want, text)
		}
	}
	if len(text) > 24_100 || a.last.StructuredContent != nil {
		a.t.Errorf("%s gave %d bytes, and the structured content %v", tool, len(text), a.last.StructuredContent)
	}
	return text
}

func (a *agent) step(steps string, wanted ...string) string {
	a.t.Helper()
	return a.call("step", args{"steps": steps}, wanted...)
}

func (a *agent) read(name string) string {
	a.t.Helper()
	content, err := os.ReadFile(filepath.Join(a.dir, name))
	if err != nil {
		a.t.Fatal(err)
	}
	return string(content)
}
