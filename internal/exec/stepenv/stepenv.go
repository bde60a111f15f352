// Package stepenv gives a running step its page, its arguments and the run's services.
package stepenv

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/base/limits"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/exec/mailbox"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/vision"
)

// Run owns the services of one browser context, which a flow shares with the flows that it uses.
type Run struct {
	Page     *browser.Session
	Events   *eventlog.Log
	Lock     *lockfile.Changes
	Model    *vision.Model
	Redactor *secret.Redactor
	BaseURL  string
	// Dir is the working folder, or empty for the process's.
	Dir string
	// Limits are nil unless an agent wrote the steps. InputPath, OutputPath and Files hold to them.
	Limits *limits.Limits
	// HasKey is whether a model can be called at all.
	HasKey bool
	Frozen bool
	// Inputs are the job's own, whichever flow is running.
	Inputs        map[string]any
	SecretOrigins secret.Origins
	// Vision is the flow's vision key.
	Vision Args
	// Loader gives the loader for steps that are stored as text, such as a goal's saved steps.
	Loader func() (*spec.Loader, error)
	// PictureEveryStep asks for a screenshot of each step.
	PictureEveryStep bool
	// UpdateSnapshots lets compare write its pictures.
	UpdateSnapshots bool
	// Trusted are texts that the author or the person who started the run gave, and Made the files that it has made.
	// Only they may name any place on the disk.
	Trusted, Made map[string]bool
	// UntrustedInputs says that a server's caller gave the inputs.
	UntrustedInputs bool
	// Handlers runs the handlers whose overlays are there.
	Handlers func(context.Context) error
	// OnPause asks a person to approve. It is nil where nobody can be asked.
	OnPause func(context.Context, result.Pause) (bool, error)

	watches map[mailbox.Account]*mailbox.Watch
}

// Flow is one flow file as it runs.
type Flow struct {
	Run  *Run
	File *spec.Flow
	Eval *expr.Env
	// RunStep runs a step that is not in the flow's text as part of the step in progress, with no fallback.
	RunStep func(ctx context.Context, step *spec.Step, timeout time.Duration) error
	// LogIn gives the state that a login flow leaves with these inputs, which may be nil. It runs once in a run for each set of them.
	LogIn func(ctx context.Context, flow *spec.Flow, with *spec.Value) ([]byte, error)
}

// Step is one try at one step.
type Step struct {
	Run  *Run
	Flow *Flow
	// Page, Events and Eval are copied from Run and Flow, because nearly every verb needs them.
	Page   *browser.Session
	Events *eventlog.Log
	Eval   *expr.Env

	Spec *spec.Step
	Def  spec.VerbDef
	// Args are set by ResolveArgs.
	Args    Args
	Timeout time.Duration
	// OwnTimeout is true if the step itself sets timeout.
	OwnTimeout bool
	Optional   bool
	Fallback   locate.Fallback
	// UntilChecked is set by a verb that has dealt with the step's until itself.
	UntilChecked bool
}

// NewStep prepares one try at a step of this flow.
func (f *Flow) NewStep(step *spec.Step, def spec.VerbDef, timeout time.Duration, fallback locate.Fallback) *Step {
	return &Step{Run: f.Run, Flow: f, Page: f.Run.Page, Events: f.Run.Events, Eval: f.Eval, Spec: step, Def: def, Timeout: timeout, Fallback: fallback}
}

// Skip is the error that ends a flow as skipped.
type Skip struct{ Reason string }

func (s *Skip) Error() string { return s.Reason }
