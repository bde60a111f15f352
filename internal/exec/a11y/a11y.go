// Package a11y checks a page with axe-core, for the verb of that name.
package a11y

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
)

const (
	// A large page takes axe-core longer than a step's usual timeout.
	checkLimit     = time.Minute
	listedElements = 5
)

//go:embed page/*.js
var files embed.FS

var scripts = page.Register("a11y", files)

type violation struct {
	ID, Impact, Help, URL string
	Elements              []string
}

// scope is what to check of one document: an element or all of it, or what the parent's check gave for a frame.
type scope struct {
	ID           int64           `json:"id"`
	Excluded     []int64         `json:"excluded"`
	FrameContext json.RawMessage `json:"frameContext"`
}

// check is one a11y step as it runs.
type check struct {
	*stepenv.Step
	axe    string
	choice map[string][]string
}

// Check fails if the page still breaks a rule when the step's time is up. Text that is fading in has too little contrast for a moment.
func Check(ctx context.Context, s *stepenv.Step) error {
	axe, err := s.Page.Axe(ctx)
	if err != nil {
		return err
	}
	c := check{s, axe, map[string][]string{"ignore": s.Args.Texts("ignore"), "tags": s.Args.Texts("tags")}}
	if err := s.Page.Settle(ctx); err != nil {
		return err
	}
	var violations []violation
	passed, err := s.Await(ctx, func() (_ bool, err error) {
		violations, err = c.run(ctx)
		return len(violations) == 0, err
	})
	if passed || err != nil {
		return err
	}
	failure := fault.Failed("the page breaks %d of axe-core's rules", len(violations)).WithHint("mend the page, or list a rule under ignore")
	for _, v := range violations {
		elements := strings.Join(v.Elements[:min(len(v.Elements), listedElements)], "\n")
		if more := len(v.Elements) - listedElements; more > 0 {
			elements += fmt.Sprintf("\nand %d more", more)
		}
		failure = failure.With(v.ID, fmt.Sprintf("%s (%s)\n%s\n%s", v.Help, v.Impact, elements, v.URL))
	}
	return failure
}

func (c check) run(ctx context.Context) (violations []violation, err error) {
	root := &browser.Element{}
	if c.Args.Has("target") {
		root, err = c.One(ctx, c.Args.Target("target").Target, browser.Query{})
	} else {
		root.Frame, err = c.Page.MainFrame()
	}
	if err != nil {
		return nil, err
	}
	ctx = browser.WithCallTimeout(ctx, max(c.Timeout, checkLimit))
	if err := c.load(ctx, root.Frame); err != nil {
		return nil, err
	}
	if err := c.checkNames(ctx, root.Frame); err != nil {
		return nil, err
	}
	top := scope{ID: root.ID}
	for _, excluded := range stepenv.Get[[]expr.Resolved](c.Args, "exclude") {
		matches, err := root.Frame.Find(ctx, excluded.Target, browser.Query{Among: browser.All, Every: true})
		if err != nil {
			return nil, err
		}
		for _, element := range matches.Elements {
			top.Excluded = append(top.Excluded, element.ID)
		}
	}
	partials, err := c.partials(ctx, root.Frame, top)
	if err != nil {
		return nil, err
	}
	err = c.call(ctx, root.Frame, "violationsOf", &violations, partials, c.choice)
	return violations, err
}

func (c check) load(ctx context.Context, frame browser.Frame) error {
	var loaded bool
	if err := frame.Call(ctx, scripts.Function("hasAxe"), &loaded); err != nil || loaded {
		return err
	}
	return frame.Load(ctx, c.axe)
}

// call takes an error in a document that has no axe-core for a navigation since it was loaded.
func (c check) call(ctx context.Context, frame browser.Frame, function string, out any, args ...any) error {
	err := frame.Call(ctx, scripts.Function(function), out, args...)
	var loaded bool
	if err != nil && frame.Call(ctx, scripts.Function("hasAxe"), &loaded) == nil && !loaded {
		return browser.ErrPageChanged
	}
	return err
}

func (c check) checkNames(ctx context.Context, frame browser.Frame) error {
	var known struct{ Rules, Tags []string }
	if err := c.call(ctx, frame, "axeNames", &known); err != nil {
		return err
	}
	for _, kind := range []struct {
		noun, key string
		names     []string
	}{{"rule", "ignore", known.Rules}, {"tag", "tags", known.Tags}} {
		for _, name := range c.choice[kind.key] {
			if !slices.Contains(kind.names, name) {
				return stepenv.At(c.Spec.Args.Get(kind.key).Pos,
					fault.Failed("axe-core has no %s %q", kind.noun, name).WithHint("%s", suggest.Hint(name, kind.names, "it has")))
			}
		}
	}
	return nil
}

// partials checks a document and then each of its frames, in the order that axe-core joins them.
// Its own way into frames misses those of other origins.
func (c check) partials(ctx context.Context, frame browser.Frame, of scope) ([]json.RawMessage, error) {
	var checked *struct {
		Partial json.RawMessage
		Frames  []struct {
			ID      int64
			Context json.RawMessage
		}
	}
	if err := c.call(ctx, frame, "checkDocument", &checked, of, c.choice); err != nil {
		return nil, err
	}
	if checked == nil {
		return nil, browser.ErrPageChanged
	}
	all := []json.RawMessage{checked.Partial}
	for _, inner := range checked.Frames {
		content, err := c.enter(ctx, &browser.Element{Summary: browser.Summary{ID: inner.ID}, Frame: frame})
		if err != nil {
			return nil, err
		}
		partials := []json.RawMessage{nil}
		if content != nil {
			if partials, err = c.partials(ctx, *content, scope{FrameContext: inner.Context}); err != nil {
				return nil, err
			}
		}
		all = append(all, partials...)
	}
	return all, nil
}

// enter gives an iframe's document with axe-core in it. A lazy frame is scrolled to, so that it loads. One that does not gives nil.
func (c check) enter(ctx context.Context, owner *browser.Element) (*browser.Frame, error) {
	content, isFrame, err := owner.Content(ctx)
	if err == nil && isFrame && content.URL() == "" {
		if err = owner.Reveal(ctx); err == nil {
			_, err = browser.Poll(ctx, 2*time.Second, func() (bool, error) { return content.URL() != "", nil })
		}
		if err == nil {
			err = c.Page.Settle(ctx)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case !isFrame || content.URL() == "" || strings.HasPrefix(content.URL(), "chrome-error:"):
		c.Events.Warn("a11y could not check a frame, which had not loaded")
		return nil, nil
	}
	return &content, c.load(ctx, content)
}
