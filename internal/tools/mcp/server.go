// Package mcp serves the Model Context Protocol, so that a coding agent can try steps on a page and save them as a flow.
package mcp

import (
	"context"
	"errors"
	"io"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/steps"
)

const (
	callLimit = 10 * time.Minute
	// stopLimit is how long a call may go on once the client has gone, as for a flow's finally.
	stopLimit = 3 * time.Second
)

// Options are the command's flags.
type Options struct {
	Dir, Environment, Version string
	Origins, Secrets          []string
	Script                    bool
	// EnvFiles are kept from the agent. Getenv already has their variables.
	EnvFiles []string
	Getenv   func(string) string
}

// server's fields belong to the call that holds the turn.
type server struct {
	*project
	runner *runner.Runner
	local  *wiring.Local
	// life ends when the client has gone.
	life context.Context
	// turn holds a token during a call. One call at a time means that a flow cannot change between its check and its run.
	turn chan struct{}
	// pages are the open ones, the most recently used last.
	pages  []*page
	opened int
	// saved has the text that save last wrote to each path.
	saved map[string]string
}

// Serve answers one client until its input or ctx ends. The runner must be new, and its browser is stopped at the end.
func Serve(ctx context.Context, r *runner.Runner, options Options, in io.Reader, out io.Writer) error {
	local := wiring.LocalOf(r)
	// The runner's own Close would first wait a minute for a flow's finally.
	defer local.Host.Close()
	project, err := openProject(options, steps.Defs(local.Verbs))
	if err != nil {
		return err
	}
	local.Host.Limits = project.limits
	life, end := context.WithCancel(ctx)
	defer end()
	s := &server{project: project, runner: r, local: local, life: life, turn: make(chan struct{}, 1), saved: map[string]string{}}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "rpa", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions + project.describeLimits()})
	s.addTools(protocol)

	failed := make(chan error, 1)
	go func() {
		failed <- protocol.Run(life, &sdk.IOTransport{Reader: io.NopCloser(watchedInput{in, end}), Writer: unclosed{out}})
	}()
	select {
	case err = <-failed:
	case <-life.Done():
	}
	if life.Err() != nil {
		err = nil
	}
	end()
	select {
	case s.turn <- struct{}{}:
		for len(s.pages) > 0 {
			s.closePage(ctx, s.pages[0])
		}
	case <-time.After(stopLimit):
	}
	return err
}

// watchedInput tells of the input's end at once. The SDK would first wait for the calls in progress.
type watchedInput struct {
	io.Reader
	ended func()
}

func (w watchedInput) Read(buffer []byte) (int, error) {
	n, err := w.Reader.Read(buffer)
	if err != nil {
		w.ended()
	}
	return n, err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// addTool gives no structured content, beside which some clients hide the text and the picture.
func addTool[In any](s *server, protocol *sdk.Server, tool sdk.Tool, handle func(context.Context, *reply, In) error) {
	sdk.AddTool(protocol, &tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		out := &reply{project: s.project, request: request}
		return out.result(s.inTurn(ctx, func(ctx context.Context) error { return handle(ctx, out, in) })), nil, nil
	})
}

func (s *server) inTurn(ctx context.Context, call func(context.Context) error) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, callLimit, fault.Failed("the call ran out of its %s", callLimit))
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if s.life.Err() != nil {
		return errors.New("the server is stopping")
	}
	defer recoverInto(&err)
	s.findSecretFiles()
	return call(ctx)
}

// recoverInto keeps a panic from ending the server with all of its pages. It must be deferred.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fault.Broken("rpa has a fault: %v", cause).WithHint("close the page and open a new one")
	}
}
