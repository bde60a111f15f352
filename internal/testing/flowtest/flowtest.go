// Package flowtest runs flows for tests: in real Chromium, which one package's tests share, against pages on loopback.
package flowtest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/steps"
)

// Host is the shared browser. It starts on first use.
var Host = browser.NewHost(browser.Options{Path: os.Getenv("RPA_BROWSER_PATH")})

// Main is the TestMain of a package that uses Host.
func Main(m *testing.M) {
	defer Host.Close()
	m.Run()
}

// NewRunner makes a Runner that uses Host. It must not be closed, as that would close Host.
func NewRunner(t testing.TB, verbs ...steps.Verb) *runner.Runner {
	t.Helper()
	NeedsBrowser(t)
	r, err := runner.New(runner.Config{Verbs: verbs})
	if err != nil {
		t.Fatal(err)
	}
	wiring.LocalOf(r).Host = Host
	return r
}

// Options are a request, without its Paths and Out.
type Options struct {
	runner.Request
	// Verbs are added to the built-in ones.
	Verbs []steps.Verb
	// Fallback is the request's, in the type that the healing code uses.
	Fallback locate.Fallback
}

// Project is a folder of flows. It lasts for a test, so that a second run finds the first one's lock.
type Project struct {
	Dir string
	// Options are those of the next run.
	Options Options
	// Env is the whole environment, unless Options has a Getenv.
	Env map[string]string

	t testing.TB
}

// NewProject makes an empty project whose base URL is the site's. The site may be nil.
func NewProject(t testing.TB, site *Site) *Project {
	NeedsBrowser(t)
	p := &Project{Dir: t.TempDir(), Env: map[string]string{}, t: t}
	if site != nil {
		p.Options.BaseURL = site.URL
	}
	return p
}

// Run runs one flow against a site.
func Run(t testing.TB, site *Site, flow string) Outcome {
	t.Helper()
	return NewProject(t, site).Run(flow)
}

// Write puts a file into the project, and gives its path.
func (p *Project) Write(name, content string) string {
	p.t.Helper()
	path := filepath.Join(p.Dir, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		p.t.Fatal(err)
	}
	return path
}

// Read gives a file of the project.
func (p *Project) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.Dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(content)
}

// Run writes flow.yaml and runs it.
func (p *Project) Run(flow string) Outcome {
	p.t.Helper()
	return p.RunContext(p.t.Context(), flow)
}

// RunContext is Run with a context that the test can end.
func (p *Project) RunContext(ctx context.Context, flow string) Outcome {
	p.t.Helper()
	options := p.Options.Request
	options.Paths, options.Out, options.Fallback = []string{p.Write("flow.yaml", flow)}, p.t.TempDir(), string(p.Options.Fallback)
	if options.Getenv == nil {
		options.Getenv = func(name string) string { return p.Env[name] }
	}
	run, err := NewRunner(p.t, p.Options.Verbs...).Run(ctx, options)
	if err != nil {
		p.t.Fatalf("the flow did not run: %v", err)
	}
	return Outcome{Flow: run.Flows[0], Out: options.Out, t: p.t}
}

// Outcome is how a flow ended.
type Outcome struct {
	result.Flow
	// Out is the results folder.
	Out string

	t testing.TB
}

// Failure is the flow's error as the terminal shows it, or nothing.
func (o Outcome) Failure() string {
	if o.Error == nil {
		return ""
	}
	return report.FailureText(*o.Error, report.Style{})
}

// Passes stops the test unless the flow passed.
func (o Outcome) Passes() Outcome {
	o.t.Helper()
	return o.Ends(result.Passed)
}

// Fails stops the test unless the flow failed with a message that holds each of these texts.
func (o Outcome) Fails(saying ...string) Outcome {
	o.t.Helper()
	return o.Ends(result.Failed, saying...)
}

// Ends stops the test unless the flow has this status, and a message that holds each of these texts.
func (o Outcome) Ends(status result.Status, saying ...string) Outcome {
	o.t.Helper()
	if o.Status != status {
		o.t.Fatalf("the flow ended as %s, want %s\n%s", o.Status, status, o.Failure())
	}
	// The snippet is left out: it would hold whatever the flow itself says.
	said := o
	if o.Error != nil {
		said.Error = new(*o.Error)
		said.Error.Snippet = ""
	}
	for _, text := range saying {
		if !strings.Contains(said.Failure(), text) {
			o.t.Fatalf("the failure does not say %q:\n%s", text, o.Failure())
		}
	}
	return o
}
