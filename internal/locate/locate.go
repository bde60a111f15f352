// Package locate is the ladder from an action's target to its element.
package locate

import (
	"context"
	"errors"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/eval"
	"github.com/rpa/rpa/internal/fault"
	"github.com/rpa/rpa/internal/lock"
	"github.com/rpa/rpa/internal/secret"
	"github.com/rpa/rpa/internal/trail"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/vision"
)

// Fallback says how far up the ladder a step may go.
type Fallback string

// The values of --fallback and of a step's fallback.
const (
	Auto  Fallback = "auto"
	Local Fallback = "local"
	Off   Fallback = "off"
)

// Finder serves one running flow.
type Finder struct {
	Page     *browser.Session
	Trail    *trail.Trail
	Lock     *lock.Changes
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
	Target   eval.Resolved
	Kind     browser.Kind
	Timeout  time.Duration
	Fallback Fallback
	// Handlers runs the flow's handlers whose overlays are there. It is called before each look.
	Handlers func(context.Context) error
}

// Found is where an action goes.
type Found struct {
	Element *browser.Element
	// Position is set where the model pointed at a place on a canvas.
	Position *browser.Point
}

// Act finds the target's element and hands it to use, again and again while use says that it is not ready.
func (f *Finder) Act(ctx context.Context, request Request, use func(Found) error) error {
	wanted, query := request.Target.Target, browser.Query{}
	if request.Kind == browser.Upload {
		query.Among = browser.All
	}
	var matches browser.Matches
	var notReady *browser.NotReady
	done, err := browser.Poll(ctx, request.Timeout, func() (done bool, err error) {
		if err := request.Handlers(ctx); err != nil {
			return false, err
		}
		notReady = nil
		if matches, err = f.Page.Find(ctx, wanted, query); err != nil || matches.Count != 1 {
			return matches.Count > 1, err
		}
		f.Trail.Step().ResolvedBy = result.BySelector
		err = use(Found{Element: matches.Elements[0]})
		if errors.As(err, &notReady) {
			return false, nil
		}
		return true, err
	})
	switch {
	case err != nil:
		return err
	case matches.Count > 1:
		return matches.Several(wanted)
	case done:
		return nil
	case notReady != nil:
		return notReady.Failure.With("waited", request.Timeout.String())
	}
	return f.Page.Missing(ctx, fault.Failed("nothing visible matched in %s", request.Timeout), wanted, matches)
}
