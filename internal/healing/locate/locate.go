// Package locate finds the element of an action's target. It tries four methods in order: the author's locator, a heal
// saved in the lock file, scoring the page's controls against a fingerprint, and the model. When in doubt it refuses.
package locate

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/vision"
)

// Fallback says which methods a step may use.
type Fallback string

// The values of --fallback and of a step's fallback.
const (
	Auto  Fallback = "auto"
	Local Fallback = "local"
	Off   Fallback = "off"
)

// Services are what the running flow lends to a search.
type Services struct {
	Page     *browser.Session
	Events   *eventlog.Log
	Lock     *lockfile.Changes
	Model    *vision.Model
	Redactor *secret.Redactor
	BaseURL  string
	// HasKey is whether a model can be called at all.
	HasKey bool
	Frozen bool
}

// Request is one target of one step.
type Request struct {
	Step *spec.Step
	// Field is the target's name in the step: target, from or to.
	Field    string
	Target   expr.Resolved
	Kind     browser.Kind
	Timeout  time.Duration
	Fallback Fallback
	// Action is what will be performed on the element, if that is known. Its checks then run in the call that finds it.
	Action *browser.Action
	// Optional is a step that may be skipped, whose target is not worth a fingerprint.
	Optional bool
	// Eval fills in the ${{ }} of saved locators.
	Eval *expr.Env
	// Handlers runs the flow's handlers whose overlays are there. It is called before each attempt.
	Handlers func(context.Context) error
}

// Found is where an action goes.
type Found struct {
	Element *browser.Element
	// Position is set where the model pointed at a place on a canvas.
	Position *browser.Point
}

// Act finds the target's element and hands it to use, again and again while use says that it is not ready.
func Act(ctx context.Context, s Services, request Request, use func(Found) error) error {
	c := &search{
		page: s.Page, events: s.Events, lock: s.Lock, model: s.Model, redactor: s.Redactor, baseURL: s.BaseURL, hasKey: s.HasKey, frozen: s.Frozen,
		Request: request, use: use, run: fingerprint.Run{Redact: s.Redactor.Text},
	}
	for _, value := range request.Target.Values {
		c.run.Values = append(c.run.Values, value.Text)
	}
	if request.Kind == browser.Upload {
		c.query.Among = browser.All
	}
	return c.find(ctx)
}
