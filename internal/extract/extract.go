// Package extract reads text, attributes and records from a page for the verb of that name.
package extract

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/eval"
	"github.com/rpa/rpa/internal/fault"
	"github.com/rpa/rpa/internal/inputs"
	"github.com/rpa/rpa/internal/scope"
)

// Records are read a few at a time, since most of a read is waiting for the driver.
const recordsAtOnce = 8

// Run reads what the step's arguments describe. It starts again if the page changes under it,
// so that no list mixes two states of the page.
func Run(ctx context.Context, s *scope.Step) (value any, err error) {
	read, err := s.Await(ctx, func() (done bool, err error) {
		elements, err := topMatches(ctx, s)
		if err == nil {
			value, err = reader{s}.values(ctx, s.Args, elements)
		}
		return true, err
	})
	if err == nil && !read {
		err = browser.ErrPageChanged
	}
	return value, err
}

func topMatches(ctx context.Context, s *scope.Step) ([]*browser.Element, error) {
	wanted, query := s.Args.Target("target").Target, queryFor(s.Args)
	if !s.Args.Bool("all") {
		element, err := s.One(ctx, wanted, query)
		return []*browser.Element{element}, err
	}
	if err := s.SkipIfAbsent(ctx, wanted, query); err != nil {
		return nil, err
	}
	// A list that is still being filled would be read short.
	if err := s.Page.Settle(ctx); err != nil {
		return nil, err
	}
	matches, err := s.Page.Find(ctx, wanted, query)
	return matches.Elements, err
}

func queryFor(args scope.Args) browser.Query {
	query := browser.Query{Read: browser.ReadText, Every: args.Bool("all")}
	if args.Has("attr") {
		query.Read, query.Attr, query.Among = browser.ReadAttr, args.Text("attr"), browser.All
	}
	return query
}

type reader struct{ *scope.Step }

// values gives a list with `all`, and else the one element's value.
func (r reader) values(ctx context.Context, args scope.Args, elements []*browser.Element) (any, error) {
	values := make([]any, len(elements))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(recordsAtOnce)
	for i, element := range elements {
		group.Go(func() (err error) {
			if args.Has("fields") {
				values[i], err = r.record(ctx, scope.Get[[]scope.Named](args, "fields"), element)
			} else {
				values[i], err = r.convert(args, element.Value)
			}
			if err != nil && args.Bool("all") {
				err = fmt.Errorf("match %d: %w", i+1, err)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if args.Bool("all") {
		return values, nil
	}
	return values[0], nil
}

func (r reader) record(ctx context.Context, fields []scope.Named, parent *browser.Element) (map[string]any, error) {
	record := make(map[string]any, len(fields))
	for _, field := range fields {
		value, err := r.field(ctx, field.Args, parent)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		record[field.Name] = value
	}
	return record, nil
}

func (r reader) field(ctx context.Context, args scope.Args, parent *browser.Element) (any, error) {
	wanted, query := args.Target("target").Target, queryFor(args)
	query.Inside = parent
	matches, err := r.Page.Find(ctx, wanted, query)
	if err == nil && matches.Count == 0 {
		// A record that has left the page must not pass for one that lacks the field.
		err = parent.Evaluate(ctx, "() => null", nil, nil)
	}
	switch {
	case err != nil:
		return nil, err
	case args.Bool("all") || matches.Count == 1:
		value, err := r.values(ctx, args, matches.Elements)
		if errors.Is(err, errNoAttribute) && args.Bool("optional") {
			return nil, nil
		}
		return value, err
	case matches.Count > 1:
		return nil, matches.Several(wanted)
	case args.Bool("optional"):
		return nil, nil
	}
	return nil, fault.Failed("nothing visible matches %s", wanted).Cure("if some records lack it, add optional: true to the field")
}

var errNoAttribute = errors.New("the element has no attribute")

func (r reader) convert(args scope.Args, raw any) (any, error) {
	text, present := raw.(string)
	isFlag := args.Has("attr") && args.Text("type") == "boolean" && !args.Has("pattern")
	switch {
	case isFlag && (text == "" || text == args.Text("attr")):
		// HTML's own flags, such as disabled, are true by being there.
		return present, nil
	case !present:
		return nil, fault.Failed("%w %q", errNoAttribute, args.Text("attr"))
	case args.Has("pattern"):
		pattern, err := regexp.Compile(args.Text("pattern"))
		if err != nil {
			return nil, fault.Failed("the pattern is not a regular expression: %w", err)
		}
		groups := pattern.FindStringSubmatch(text)
		if groups == nil {
			return nil, fault.Failed("the pattern %s does not match", pattern).With("text", r.Show(text))
		}
		text = groups[min(1, len(groups)-1)]
	}
	switch args.Text("type") {
	case "number":
		return eval.ReadNumber(text, r.Eval.Locale)
	case "boolean":
		if flag, err := inputs.Typed("boolean", text); err == nil {
			return flag, nil
		}
		return nil, fault.Failed("%s is neither true nor false", r.Show(text))
	}
	return text, nil
}
