package expr

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/target"
)

// function is one that flows have beside expr's own. It has either onTarget or onValue.
type function struct {
	arguments int
	result    Kind
	example   string
	onTarget  func(ctx context.Context, page Page, t target.Target, rest []any) (any, error)
	onValue   func(env *Env, value any) (any, error)
}

var functions = map[string]*function{
	"text":     reader(Text, `text("h1")`, Page.Text),
	"value":    reader(Text, `value("#email")`, Page.Value),
	"selected": reader(Text, `selected("#country")`, Page.Selected),
	"enabled":  reader(Boolean, `enabled("#save")`, Page.Enabled),
	"checked":  reader(Boolean, `checked("#terms")`, Page.Checked),
	"elements": reader(Number, `elements(".row")`, Page.Elements),
	"texts": reader(List, `texts(".row")`, func(page Page, ctx context.Context, t target.Target) (any, error) {
		texts, err := page.Texts(ctx, t)
		return Normalize(texts), err
	}),
	"visible": reader(Boolean, `visible(".banner")`, func(page Page, ctx context.Context, t target.Target) (bool, error) {
		count, err := page.Elements(ctx, t)
		return count > 0, err
	}),
	"attr":      {arguments: 2, example: `attr("a.next", "href")`, onTarget: readAttribute},
	"number":    {arguments: 1, result: Number, example: `number(text(".total"))`, onValue: toNumber},
	"urlencode": {arguments: 1, result: Text, example: "urlencode(inputs.query)", onValue: urlEncode},
	"totp":      {arguments: 1, result: Text, example: "totp(secrets.seed)", onValue: oneTimeCode},
}

func reader[T any](result Kind, example string, read func(Page, context.Context, target.Target) (T, error)) *function {
	return &function{
		arguments: 1, result: result, example: example,
		onTarget: func(ctx context.Context, page Page, t target.Target, _ []any) (any, error) { return read(page, ctx, t) },
	}
}

func (f *function) call(r *run, values []any) (any, error) {
	if f.onTarget == nil {
		return f.onValue(r.env, values[0])
	}
	t, err := locatable(values[0])
	if err != nil {
		return nil, err
	}
	if r.env.Page == nil {
		return nil, noPage()
	}
	return f.onTarget(r.ctx, r.env.Page, t, values[1:])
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

func toNumber(env *Env, value any) (any, error) {
	if text, ok := value.(string); ok {
		return ReadNumber(text, env.Locale)
	}
	if KindOf(value) != Number {
		return nil, fault.Failed("number needs text, not %s", describe(value))
	}
	return value, nil
}

// urlEncode writes a space as %20, which is right in a path as well as in a query.
func urlEncode(_ *Env, value any) (any, error) {
	if kind := KindOf(value); kind == Null || kind == List || kind == Record {
		return nil, fault.Failed("urlencode needs text, not %s", kind)
	}
	return strings.ReplaceAll(url.QueryEscape(Format(value)), "+", "%20"), nil
}

func oneTimeCode(env *Env, value any) (any, error) {
	text, _ := value.(string)
	seed := strings.Join(strings.Fields(strings.ReplaceAll(text, "-", " ")), "")
	code, err := totp.GenerateCode(seed, time.Now())
	if seed == "" || err != nil {
		return nil, fault.Failed("totp needs the account's secret key in base32").
			WithHint("take the key that the site shows beside its QR code: letters and the digits 2 to 7")
	}
	if env.OnSecret != nil {
		env.OnSecret(code)
	}
	return code, nil
}
