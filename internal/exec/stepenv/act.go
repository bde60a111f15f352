package stepenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/pkg/result"
)

// ErrAbsent skips an optional step.
var ErrAbsent = errors.New("its target is absent")

// Perform carries out an action on the target in one of the step's fields, healing it if need be.
func (s *Step) Perform(ctx context.Context, field string, action browser.Action) error {
	return s.locate(ctx, field, action.Kind, new(action), func(found locate.Found) error {
		if found.Position != nil {
			action.Position = found.Position
		}
		// A one-time code may have expired while the step waited for its field.
		if value := s.Spec.Args.Get("value"); value != nil && action.Text == s.Args.Text("value") && strings.Contains(value.Text, "totp(") {
			fresh, err := s.Flow.Eval.RenderText(ctx, value.Text)
			if err != nil {
				return err
			}
			action.Text, s.Args["value"] = fresh, fresh
		}
		return s.PerformOn(ctx, found.Element, action)
	})
}

// PerformOn tries an action once on a known element, and logs it if it went through.
func (s *Step) PerformOn(ctx context.Context, element *browser.Element, action browser.Action) error {
	if s.Run.PictureEveryStep {
		var outer func(context.Context) error
		outer = s.Page.Effects.BeforeInput(func(ctx context.Context) error {
			s.Run.Picture(ctx, fmt.Sprintf("%s %s", action.Kind, element), element)
			if outer == nil {
				return nil
			}
			return outer(ctx)
		})
		defer func() { s.Page.Effects.BeforeInput(outer) }()
	}
	if err := element.Perform(ctx, action); err != nil {
		return err
	}
	typed := 0
	if action.Kind == browser.Fill || action.Kind == browser.Type {
		typed = utf8.RuneCountInString(action.Text)
	}
	s.Events.Acted(fmt.Sprintf("%s %s", action.Kind, element), typed)
	return nil
}

// Picture adds a screenshot to the step's replay, marked at an element if one is given. A failure to take it is ignored.
func (r *Run) Picture(ctx context.Context, caption string, marked *browser.Element) {
	png, err := r.Page.Screen.Screenshot(ctx, browser.Shot{})
	if err != nil {
		return
	}
	picture := result.Picture{Path: r.Events.SavePicture("step", png), Caption: caption}
	if marked != nil {
		picture.Point = (*result.Point)(marked.ShownAt(ctx))
	}
	r.Events.Show(picture)
}

// Locate finds the target in one of the step's fields, healing it if need be, and hands its element to use.
func (s *Step) Locate(ctx context.Context, field string, kind browser.Kind, use func(locate.Found) error) error {
	return s.locate(ctx, field, kind, nil, use)
}

// locate is Locate with the action that use will perform, if that is known.
func (s *Step) locate(ctx context.Context, field string, kind browser.Kind, action *browser.Action, use func(locate.Found) error) error {
	request := locate.Request{
		Step: s.Spec, Field: field, Target: s.Args.Target(field), Kind: kind, Action: action,
		Timeout: s.Timeout, Fallback: s.Fallback, Optional: s.Optional, Eval: s.Eval, Handlers: s.Run.Handlers,
	}
	if s.Optional {
		query := browser.Query{}
		if kind == browser.Upload {
			query.Among = browser.All
		}
		if err := s.SkipIfAbsent(ctx, request.Target.Target, query); err != nil {
			return err
		}
		request.Fallback = locate.Off
	}
	run := s.Run
	return locate.Act(ctx, locate.Services{
		Page: run.Page, Events: run.Events, Lock: run.Lock, Model: run.Model, Redactor: run.Redactor, BaseURL: run.BaseURL, HasKey: run.HasKey, Frozen: run.Frozen,
	}, request, use)
}

// SkipIfAbsent gives ErrAbsent where the step is optional and its target does not show up.
func (s *Step) SkipIfAbsent(ctx context.Context, t target.Target, query browser.Query) error {
	if !s.Optional {
		return nil
	}
	present := func() (bool, error) {
		matches, err := s.Page.Find(ctx, t, query)
		return matches.Count > 0, err
	}
	limit := s.Timeout
	if !s.OwnTimeout {
		if found, err := browser.Poll(ctx, 0, present); found || err != nil {
			return err
		}
		if err := s.Page.Settle(ctx); err != nil {
			return err
		}
		limit = 0
	}
	found, err := browser.Poll(ctx, limit, present)
	if err == nil && !found {
		return cmp.Or(s.ConfirmAbsent(ctx, t), ErrAbsent)
	}
	return err
}

// ConfirmAbsent is called before the step relies on a target having no match. See expr.Env.ConfirmAbsent.
func (s *Step) ConfirmAbsent(ctx context.Context, t target.Target) error {
	return s.Flow.Eval.ConfirmAbsent(ctx, t, fmt.Sprint(s.Spec.Args.Spelled()))
}

// Await tries until the step's timeout, and lets the handlers run between tries.
func (s *Step) Await(ctx context.Context, try func() (bool, error)) (bool, error) {
	return browser.Poll(ctx, s.Timeout, func() (bool, error) {
		if done, err := try(); done || err != nil {
			return done, err
		}
		return false, s.Run.Handlers(ctx)
	})
}

// One waits for a target to match exactly once. It never heals.
func (s *Step) One(ctx context.Context, t target.Target, query browser.Query) (*browser.Element, error) {
	if err := s.SkipIfAbsent(ctx, t, query); err != nil {
		return nil, err
	}
	var matches browser.Matches
	_, err := s.Await(ctx, func() (found bool, err error) {
		matches, err = s.Page.Find(ctx, t, query)
		return matches.Count > 0, err
	})
	switch {
	case err != nil:
		return nil, err
	case matches.Count == 0:
		return nil, s.Page.Suggestions.Explain(ctx, fault.Failed("nothing visible matched in %s", s.Timeout), t, matches)
	case matches.Count > 1:
		return nil, matches.Several(t)
	}
	s.Events.Step().ResolvedBy = result.BySelector
	return matches.Elements[0], nil
}
