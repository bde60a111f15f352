package stepenv

import (
	"context"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
)

// PageOf lets expressions read a session.
func PageOf(session *browser.Session) expr.Page { return page{session} }

type page struct{ session *browser.Session }

// noMatch is the error for a target with no match. It has no suggestions, since an assertion creates one at every try.
type noMatch struct {
	target  target.Target
	matches browser.Matches
}

func (e *noMatch) Error() string { return fmt.Sprintf("nothing visible matches %s", e.target) }

func (p page) URL(context.Context) (string, error) { return p.session.URL(), nil }

func (p page) Dialog(context.Context) (string, error) { return p.session.Dialogs.Last(), nil }

func (p page) Tabs(context.Context) (int, error) { return p.session.Tabs.Count(), nil }

func (p page) Errors(context.Context) ([]any, error) {
	return each(p.session.PageLog.Errors(), func(text string) (any, error) { return text, nil })
}

func (p page) Console(ctx context.Context) ([]any, error) {
	messages, err := browser.RetryOnNavigation(ctx, func() ([]browser.Message, error) { return p.session.PageLog.Console(ctx) })
	if err != nil {
		return nil, err
	}
	return each(messages, func(m browser.Message) (any, error) {
		return map[string]any{"type": m.Type, "text": m.Text, "url": m.URL}, nil
	})
}

func (p page) Title(ctx context.Context) (string, error) {
	return browser.RetryOnNavigation(ctx, func() (string, error) { return p.session.Title(ctx) })
}

func (p page) Status(ctx context.Context) (int, error) {
	return browser.RetryOnNavigation(ctx, func() (int, error) { return p.session.Status(ctx) })
}

func (p page) Text(ctx context.Context, t target.Target) (string, error) {
	return readOne[string](ctx, p, t, browser.Query{Read: browser.ReadText, Among: browser.Seen}, "has no text")
}

func (p page) Value(ctx context.Context, t target.Target) (string, error) {
	return readOne[string](ctx, p, t, browser.Query{Read: browser.ReadValue, Among: browser.Filled}, "is not a field, so it has no value")
}

func (p page) Selected(ctx context.Context, t target.Target) (string, error) {
	return readOne[string](ctx, p, t, browser.Query{Read: browser.ReadSelected, Among: browser.Filled}, "is not a <select>, combobox or listbox")
}

func (p page) Enabled(ctx context.Context, t target.Target) (bool, error) {
	return readOne[bool](ctx, p, t, browser.Query{Read: browser.ReadEnabled}, "cannot be enabled")
}

func (p page) Checked(ctx context.Context, t target.Target) (bool, error) {
	return readOne[bool](ctx, p, t, browser.Query{Read: browser.ReadChecked}, "is not a checkbox or radio button")
}

func (p page) Attr(ctx context.Context, t target.Target, name string) (*string, error) {
	element, err := p.one(ctx, t, browser.Query{Read: browser.ReadAttr, Attr: name, Among: browser.All})
	if err != nil {
		return nil, err
	}
	if value, present := element.Value.(string); present {
		return &value, nil
	}
	return nil, nil
}

func (p page) Texts(ctx context.Context, t target.Target) ([]string, error) {
	matches, err := p.find(ctx, t, browser.Query{Read: browser.ReadText, Among: browser.Seen, Every: true})
	texts := make([]string, len(matches.Elements))
	for i, element := range matches.Elements {
		texts[i], _ = element.Value.(string)
	}
	return texts, err
}

func (p page) Elements(ctx context.Context, t target.Target) (int, error) {
	matches, err := p.find(ctx, t, browser.Query{Among: browser.Seen, CountOnly: true})
	return matches.Count, err
}

func (p page) find(ctx context.Context, t target.Target, query browser.Query) (browser.Matches, error) {
	return browser.RetryOnNavigation(ctx, func() (browser.Matches, error) { return p.session.Find(ctx, t, query) })
}

func (p page) one(ctx context.Context, t target.Target, query browser.Query) (*browser.Element, error) {
	matches, err := p.find(ctx, t, query)
	switch {
	case err != nil:
		return nil, err
	case matches.Count == 0:
		return nil, &noMatch{t, matches}
	case matches.Count > 1:
		return nil, matches.Several(t)
	}
	return matches.Elements[0], nil
}

func readOne[T any](ctx context.Context, p page, t target.Target, query browser.Query, lacks string) (T, error) {
	var none T
	element, err := p.one(ctx, t, query)
	if err != nil {
		return none, err
	}
	value, has := element.Value.(T)
	if !has {
		return none, fault.Failed("%s matches a <%s>, which %s", t, element.Tag, lacks)
	}
	return value, nil
}
