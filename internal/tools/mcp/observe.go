package mcp

import (
	"context"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/pkg/result"
)

// The most characters of an outline that was asked for, and of one that comes with something else.
const (
	fullOutline  = 10_000
	briefOutline = 6000
)

type observeInput struct {
	Search     string `json:"search,omitempty" jsonschema:"Show only the lines that hold these words, in any letter case, with their rows. Texts and cells then get targets too, for an assert."`
	Scope      string `json:"scope,omitempty" jsonschema:"Show only what lies inside this target, such as {role: dialog} or main. Texts and cells then get targets too."`
	From       int    `json:"from,omitempty" jsonschema:"Go on from this line of an outline that was cut"`
	Picture    bool   `json:"picture,omitempty" jsonschema:"Add a screenshot, with secrets painted over"`
	Expression string `json:"expression,omitempty" jsonschema:"Show this expression's value in place of the outline, such as text(\"h1\"). It is not kept as a step."`
	Page       string `json:"page,omitempty" jsonschema:"The page's name from open. By default, the one used last."`
}

func (s *server) observe(ctx context.Context, out *reply, in observeInput) error {
	p, err := s.page(in.Page)
	if err != nil {
		return err
	}
	if err := p.observe(ctx, out, in); err != nil {
		return p.redacted(err)
	}
	return nil
}

// redacted passes an error through the page's redactor, which also knows one-time codes.
func (p *page) redacted(err error) error {
	failure := p.Failure(err)
	clean := fault.Failed("%s", failure.Message).WithHint("%s", failure.Hint)
	clean.Details = failure.Details
	return clean
}

func (p *page) observe(ctx context.Context, out *reply, in observeInput) (err error) {
	var inside *browser.Element
	if in.Scope != "" {
		if inside, err = p.find(ctx, strings.TrimSpace(in.Scope)); err != nil {
			return err
		}
	}
	if in.Picture {
		picture, err := p.Session().Screen.Screenshot(ctx, browser.Shot{Of: inside})
		if err != nil {
			return err
		}
		if err := out.show(picture); err != nil {
			return err
		}
	}
	if in.Expression != "" {
		value, err := p.Value(ctx, in.Expression)
		if err == nil {
			out.sayValue(out.short(in.Expression, longestText), value)
		}
		return err
	}
	tree, err := p.read(ctx, inside)
	if err != nil {
		return err
	}
	p.sayPlace(ctx, out)
	if inside == nil {
		p.seen, p.seenAt = tree, p.Session().URL()
	}
	if in.Search != "" {
		if tree = search(tree, in.Search); tree == nil {
			out.say("Nothing that is shown holds these words. It may be in a closed menu, or further down a list that loads as it scrolls.")
			return nil
		}
	}
	out.say("%s", view{redactor: p.Redactor(), budget: fullOutline, from: in.From, detailed: in.Search != "" || inside != nil}.write(ctx, tree))
	return nil
}

func (p *page) find(ctx context.Context, text string) (*browser.Element, error) {
	wanted, err := p.Target(ctx, text)
	if err != nil {
		return nil, err
	}
	matches, err := p.Session().Find(ctx, wanted, browser.Query{})
	switch {
	case err != nil:
		return nil, err
	case matches.Count == 0:
		return nil, p.Session().Suggestions.Explain(ctx, fault.Failed("nothing visible matches the scope"), wanted, matches)
	case matches.Count > 1:
		return nil, matches.Several(wanted)
	}
	return matches.Elements[0], nil
}

func (p *page) read(ctx context.Context, inside *browser.Element) ([]*node, error) {
	lines, err := browser.RetryOnNavigation(ctx, func() ([]browser.Line, error) { return p.Session().Outline.Lines(ctx, inside) })
	return treeOf(lines), err
}

func (p *page) sayPlace(ctx context.Context, out *reply) {
	session := p.Session()
	title, _ := session.Title(ctx) // The outline has just been read, and matters more.
	out.say("Page %s is at %s %q", p.name, cut(p.Redactor().Text(session.URL()), 2*longestText), cut(p.Redactor().Text(title), longestText))
	if status, _ := session.Status(ctx); status >= 400 {
		out.say("Its HTTP status is %d.", status)
	}
	if tabs := session.Tabs.Count(); tabs > 1 {
		out.say("%d tabs are open. The step `tab: latest` goes to the newest.", tabs)
	}
	if origins, err := session.TakeBlocked(); err != nil {
		out.sayFailure(p.Failure(err), "")
	} else if origins != nil {
		out.sayEvents([]result.Event{{Type: result.Warned, Message: "the page's requests to " + strings.Join(origins, ", ") + " were blocked, as these origins are not allowed"}}, false)
	}
}

// sayChanges shows a new page whole, and of the same page what has changed. The steps before it are done, so it is no error if it cannot.
func (p *page) sayChanges(ctx context.Context, out *reply) error {
	out.say("")
	tree, err := p.read(ctx, nil)
	if err != nil {
		out.say("The page could not be read: %s", p.Failure(err).Message)
		return context.Cause(ctx)
	}
	p.sayPlace(ctx, out)
	before, address := p.seen, p.Session().URL()
	moved := address != p.seenAt
	p.seen, p.seenAt = tree, address
	if moved {
		tree = withoutRepeats(before, tree)
	} else {
		var gone []string
		if tree, gone = changes(before, tree); gone != nil {
			out.say("Gone: %s", cut(strings.Join(gone, ", "), longestText))
		}
		if tree == nil {
			out.say("Nothing new is shown.")
			return nil
		}
		out.say("New or changed:")
	}
	out.say("%s", view{redactor: p.Redactor(), budget: briefOutline}.write(ctx, tree))
	return nil
}
