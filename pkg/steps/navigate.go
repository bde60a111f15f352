package steps

import (
	"context"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func gotoVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "goto",
			Summary: "Open a URL. An HTTP error status is no failure: it is in `page.status`.",
			Example: "goto: /login",
			Short:   "url",
			Acts:    true,
			Fields: []spec.Field{
				{
					Name: "url", Place: spec.Bare, Required: true, Format: spec.FormatURL,
					Doc: "The address, absolute or relative to `base_url`.",
				},
			},
		},
		Run: builtin(runGoto),
	}
}

func backVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "back",
			Summary: "Go back in the tab's history.",
			Example: "back",
			Acts:    true,
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
			return nil, s.Page.Navigation.Back(ctx)
		}),
	}
}

func forwardVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "forward",
			Summary: "Go forward in the tab's history.",
			Example: "forward",
			Acts:    true,
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
			return nil, s.Page.Navigation.Forward(ctx)
		}),
	}
}

func reloadVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "reload",
			Summary: "Load the page again.",
			Example: "reload",
			Acts:    true,
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
			return nil, s.Page.Navigation.Reload(ctx)
		}),
	}
}

func runGoto(ctx context.Context, s *stepenv.Step) (any, error) {
	address, err := pageAddress(s, "url")
	if err != nil {
		return nil, err
	}
	return nil, s.Page.Navigation.Goto(ctx, address)
}

// pageAddress takes another scheme than http(s) only from the author, so that a page's link cannot open a local file.
func pageAddress(s *stepenv.Step, field string) (string, error) {
	given := s.Args.Text(field)
	address, err := s.AddressIn(field)
	if err != nil || origin.Of(address) != "" {
		return address, err
	}
	scheme, _, _ := strings.Cut(address, ":")
	authored := strings.HasPrefix(s.Spec.Args.Get(field).Text, scheme+":") || s.Run.Trusted[given] || !strings.HasPrefix(given, scheme+":") && strings.HasPrefix(s.Run.BaseURL, scheme+":")
	if !authored || scheme != "file" && scheme != "about" && scheme != "data" {
		return "", fault.Failed("%q is not an http or https URL", address).WithHint("start it with https://, or with / to use base_url")
	}
	return address, nil
}
