package stepenv

import (
	"context"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

var (
	absoluteGlob = lazy.Regexp(`^(\*|[\w{},*]+://)`)
	bareOrigin   = lazy.Regexp(`^\w+://[^/*]+$`)
)

// URLPattern reads a glob for addresses, which may be relative to base_url. A ${{ }} in it is plain text, unless it is the whole glob.
func (f *Flow) URLPattern(ctx context.Context, written *spec.Value) (browser.URLPattern, error) {
	glob, err := f.glob(ctx, written.Text)
	if err != nil {
		return browser.URLPattern{}, place(written, err)
	}
	pattern, err := browser.ParseURLPattern(glob)
	return pattern, place(written, err)
}

func (f *Flow) glob(ctx context.Context, template string) (glob string, err error) {
	parts, err := f.Eval.RenderParts(ctx, template)
	if err != nil {
		return "", err
	}
	parts = slices.DeleteFunc(parts, func(part expr.Part) bool { return part.Expr == "" && part.Text == "" })
	for _, part := range parts {
		if part.Expr != "" && len(parts) > 1 {
			part.Text = browser.QuoteGlob(part.Text)
		}
		glob += part.Text
	}
	switch glob = strings.TrimSpace(glob); {
	case glob == "":
		return "", fault.Failed("the pattern for the address is empty").WithHint(`for every address, write "**"`)
	case bareOrigin().MatchString(glob):
		return glob + "/", nil
	case absoluteGlob().MatchString(glob):
		return glob, nil
	case f.Run.BaseURL == "":
		return "", fault.Failed("%q is relative, and there is no base_url", glob).WithHint(`for any host, start it with "**/"`)
	}
	folder := "./"
	if strings.HasPrefix(glob, "/") {
		folder = "/"
	}
	base, err := f.Run.Address(folder)
	return browser.QuoteGlob(base) + strings.TrimPrefix(glob, folder), err
}
