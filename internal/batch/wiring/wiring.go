// Package wiring joins the browser, the verbs and the engine. It also lets this module's other packages
// reach the internals of pkg/runner's types, which no exported signature may name.
package wiring

import (
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/pkg/steps"
)

// Local is what a runner.Runner needs to run flows on this machine.
type Local struct {
	Host *browser.Host
	// Verbs include the built-in ones.
	Verbs []steps.Verb
	// OnFailedPage is the option of that name for every engine. It may be nil.
	OnFailedPage func(context.Context, *browser.Session, *secret.Redactor)
}

// NewEngine makes the engine for one run, with its own caches and redactor.
func (l *Local) NewEngine(options engine.Options) *engine.Engine {
	options.Verbs, options.OnFailedPage = l.Verbs, l.OnFailedPage
	return engine.New(l.Host, options)
}

// Remote runs jobs on other machines.
type Remote interface {
	job.Runner
	Close()
}

// Connect makes the Remote for one run. Store is the value of --store.
type Connect func(options engine.Options, store string) (Remote, error)

// Package runner sets these when it is loaded. They use any because this package cannot import it.
var (
	// LocalOf takes a *runner.Runner.
	LocalOf func(runner any) *Local
	// PageOf and SessionOf take a *runner.Page.
	PageOf    func(page any) *engine.Page
	SessionOf func(page any) *browser.Session
	// SetServed takes a *runner.Request, whose inputs then count as a caller's.
	SetServed func(request any, served *suite.Served)
	// NewCluster returns a *runner.Cluster.
	NewCluster func(Connect) any
)

// CheckFallback refuses a value that --fallback does not take.
func CheckFallback(value string) error {
	switch locate.Fallback(value) {
	case locate.Auto, locate.Local, locate.Off:
		return nil
	}
	return fault.BadUsage("--fallback cannot be %q", value).WithHint("use auto, local or off")
}
