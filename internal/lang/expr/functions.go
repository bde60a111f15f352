package expr

import (
	"context"
	"net/url"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/target"
)

// function is one that flows have beside expr's own. It has either onTarget or onValue.
type function struct {
	arguments int
	result    Kind
	example   string
	onTarget  func(ctx context.Context, page Page, t target.Target, rest []any) (any, error)
	onValue   func(r *run, values []any) (any, error)
	// isAbsent recognises the result for a target with no match, in a function for which that is not an error.
	isAbsent func(result any) bool
}

var functions = map[string]*function{
	"text":     reader(Text, `text("h1")`, Page.Text),
	"value":    reader(Text, `value("#email")`, Page.Value),
	"selected": reader(Text, `selected("#country")`, Page.Selected),
	"enabled":  reader(Boolean, `enabled("#save")`, Page.Enabled),
	"checked":  reader(Boolean, `checked("#terms")`, Page.Checked),
	"elements": counter(Number, `elements(".row")`, Page.Elements),
	"texts": counter(List, `texts(".row")`, func(page Page, ctx context.Context, t target.Target) (any, error) {
		texts, err := page.Texts(ctx, t)
		return Normalize(texts), err
	}),
	"visible": counter(Boolean, `visible(".banner")`, func(page Page, ctx context.Context, t target.Target) (bool, error) {
		count, err := page.Elements(ctx, t)
		return count > 0, err
	}),
	"attr":      {arguments: 2, example: `attr("a.next", "href")`, onTarget: readAttribute},
	"number":    {arguments: 1, result: Number, example: `number(text(".total"))`, onValue: toNumber},
	"urlencode": {arguments: 1, result: Text, example: "urlencode(inputs.query)", onValue: urlEncode},
	"match":     {arguments: 2, example: "match(page.url, `/orders/(\\d+)`)", onValue: firstMatch},
	"totp":      {arguments: 1, result: Text, example: "totp(secrets.seed)", onValue: oneTimeCode},
}

func reader[T any](result Kind, example string, read func(Page, context.Context, target.Target) (T, error)) *function {
	return &function{
		arguments: 1, result: result, example: example,
		onTarget: func(ctx context.Context, page Page, t target.Target, _ []any) (any, error) { return read(page, ctx, t) },
	}
}

// counter is a reader of any number of matches.
func counter[T any](result Kind, example string, read func(Page, context.Context, target.Target) (T, error)) *function {
	f := reader(result, example, read)
	f.isAbsent = func(result any) bool {
		items, isList := result.([]any)
		return result == 0 || result == false || isList && len(items) == 0
	}
	return f
}

func (f *function) call(r *run, values []any) (any, error) {
	if f.onTarget == nil {
		return f.onValue(r, values)
	}
	t, err := locatable(values[0])
	t.MapText(func(key, text string) string {
		if mistake := r.env.checkText(key, text, r.source); err == nil {
			err = mistake
		}
		return text
	})
	if err != nil {
		return nil, err
	}
	if r.env.Page == nil {
		return nil, noPage()
	}
	value, err := f.onTarget(r.ctx, r.env.Page, t, values[1:])
	if err == nil && f.isAbsent != nil && f.isAbsent(value) {
		err = r.env.ConfirmAbsent(r.ctx, t, r.source)
	}
	return value, err
}

func noPage() error { return fault.Failed("there is no page to read here") }

func (r *run) pageField(name string) (any, error) {
	switch page := r.env.Page; {
	case page == nil:
		return nil, noPage()
	case name == "url":
		return page.URL(r.ctx)
	case name == "title":
		return page.Title(r.ctx)
	case name == "status":
		return page.Status(r.ctx)
	case name == "dialog":
		return page.Dialog(r.ctx)
	case name == "errors":
		return page.Errors(r.ctx)
	case name == "console":
		return page.Console(r.ctx)
	default:
		return page.Tabs(r.ctx)
	}
}

func readAttribute(ctx context.Context, page Page, t target.Target, rest []any) (any, error) {
	name, ok := rest[0].(string)
	if !ok || name == "" {
		return nil, fault.Failed("attr needs an attribute's name, not %s", describe(rest[0]))
	}
	value, err := page.Attr(ctx, t, name)
	if value == nil {
		return nil, err
	}
	return *value, err
}

func toNumber(r *run, values []any) (any, error) {
	value := values[0]
	if text, ok := value.(string); ok {
		return ReadNumber(text, r.env.Locale)
	}
	if KindOf(value) != Number {
		return nil, fault.Failed("number needs text, not %s", describe(value))
	}
	return value, nil
}

// urlEncode writes a space as %20, which is right in a path as well as in a query.
func urlEncode(_ *run, values []any) (any, error) {
	value := values[0]
	if kind := KindOf(value); kind == Null || kind == List || kind == Record {
		return nil, fault.Failed("urlencode needs text, not %s", kind)
	}
	return strings.ReplaceAll(url.QueryEscape(Format(value)), "+", "%20"), nil
}

// firstMatch gives the pattern's first group, or its whole match where it has no group, or null.
func firstMatch(r *run, values []any) (any, error) {
	text, isText := values[0].(string)
	source, isPattern := values[1].(string)
	if !isText || !isPattern {
		return nil, fault.Failed("match needs a text and a pattern, not %s and %s", describe(values[0]), describe(values[1]))
	}
	pattern, err := r.compilePattern(source)
	if err != nil {
		return nil, err
	}
	spans, group := pattern.FindStringSubmatchIndex(text), min(pattern.NumSubexp(), 1)
	if spans == nil || spans[2*group] < 0 {
		return nil, nil
	}
	return text[spans[2*group]:spans[2*group+1]], nil
}
