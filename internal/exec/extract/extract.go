// Package extract reads text, attributes and records from a page for the verb of that name.
package extract

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/inputs"
)

// Run reads what the step's arguments describe. It starts again if the page changes under it,
// so that no list mixes two states of the page.
func Run(ctx context.Context, s *stepenv.Step) (value any, err error) {
	read, err := s.Await(ctx, func() (done bool, err error) {
		elements, err := topMatches(ctx, s)
		if err != nil {
			return false, err
		}
		var outcomes []outcome
		if s.Args.Bool("scroll") && s.Args.Bool("all") {
			outcomes, err = reader{Step: s}.scrollThrough(ctx, elements)
		} else {
			outcomes, err = reader{Step: s}.read(ctx, s.Args, elements)
		}
		if err == nil {
			value, err = gather(s.Args, outcomes)
		}
		return true, err
	})
	if err == nil && !read {
		err = browser.ErrPageChanged
	}
	return value, err
}

func topMatches(ctx context.Context, s *stepenv.Step) ([]*browser.Element, error) {
	wanted, query := s.Args.Target("target").Target, reader{Step: s}.query(s.Args)
	if !s.Args.Bool("all") {
		element, err := s.One(ctx, wanted, query)
		return []*browser.Element{element}, err
	}
	if err := s.SkipIfAbsent(ctx, wanted, query); err != nil {
		return nil, err
	}
	// Wait first, or a list that is still loading would be read incomplete.
	if err := s.Page.Settle(ctx); err != nil {
		return nil, err
	}
	matches, err := s.Page.Find(ctx, wanted, query)
	return matches.Elements, err
}

func (r reader) query(args stepenv.Args) browser.Query {
	query := browser.Query{Read: browser.ReadText, Among: browser.Readable, Every: args.Bool("all"), Scrolled: r.box}
	if args.Has("attr") {
		query.Read, query.Attr, query.Among = browser.ReadAttr, args.Text("attr"), browser.All
	}
	return query
}

// outcome is the value read from one element, or the error.
type outcome struct {
	value any
	err   error
}

type reader struct {
	*stepenv.Step
	// box is what scrolls the list, if the step scrolls.
	box *browser.Element
}

// read gives each element's value or record. Records are read a field at a time, which takes one call for them all.
func (r reader) read(ctx context.Context, args stepenv.Args, elements []*browser.Element) ([]outcome, error) {
	outcomes := make([]outcome, len(elements))
	if !args.Has("fields") {
		pattern, err := regexp.Compile(args.Text("pattern"))
		if err != nil {
			return nil, fault.Failed("the pattern is not a regular expression: %w", err)
		}
		for i, element := range elements {
			outcomes[i].value, outcomes[i].err = r.convert(args, pattern, element.Value)
		}
		return outcomes, nil
	}
	for i := range outcomes {
		outcomes[i].value = map[string]any{}
	}
	for _, field := range stepenv.Get[[]stepenv.Named](args, "fields") {
		column, err := r.column(ctx, field.Args, elements)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		for i, cell := range column {
			outcomes[i].value.(map[string]any)[field.Name] = cell.value
			if cell.err != nil && outcomes[i].err == nil {
				outcomes[i].err = fmt.Errorf("field %s: %w", field.Name, cell.err)
			}
		}
	}
	return outcomes, nil
}

// column reads one field of each parent.
func (r reader) column(ctx context.Context, args stepenv.Args, parents []*browser.Element) ([]outcome, error) {
	found, err := r.Page.FindInEach(ctx, parents, args.Target("target").Target, r.query(args))
	if err != nil {
		return nil, err
	}
	var elements []*browser.Element
	for _, matches := range found {
		elements = append(elements, matches.Elements...)
	}
	outcomes, err := r.read(ctx, args, elements)
	if err != nil {
		return nil, err
	}
	column := make([]outcome, len(found))
	for i, matches := range found {
		column[i].value, column[i].err = fieldValue(args, matches, outcomes[:len(matches.Elements)])
		outcomes = outcomes[len(matches.Elements):]
	}
	return column, nil
}

func fieldValue(args stepenv.Args, matches browser.Matches, outcomes []outcome) (any, error) {
	wanted := args.Target("target").Target
	switch {
	case args.Bool("all") || matches.Count == 1:
		value, err := gather(args, outcomes)
		if errors.Is(err, errNoAttribute) && args.Bool("optional") {
			return nil, nil
		}
		return value, err
	case matches.Count > 1:
		return nil, matches.Several(wanted)
	case args.Bool("optional"):
		return nil, nil
	}
	return nil, fault.Failed("nothing visible matches %s", wanted).WithHint("if some records lack it, add optional: true to the field")
}

// gather gives a list if `all` is set, and otherwise the one element's value.
func gather(args stepenv.Args, outcomes []outcome) (any, error) {
	if !args.Bool("all") {
		return outcomes[0].value, outcomes[0].err
	}
	values := make([]any, len(outcomes))
	for i, got := range outcomes {
		if values[i] = got.value; got.err != nil {
			return nil, fmt.Errorf("match %d: %w", i+1, got.err)
		}
	}
	return values, nil
}

var errNoAttribute = errors.New("the element has no attribute")

func (r reader) convert(args stepenv.Args, pattern *regexp.Regexp, raw any) (any, error) {
	text, present := raw.(string)
	isFlag := args.Has("attr") && args.Text("type") == "boolean" && !args.Has("pattern")
	switch {
	case isFlag && (text == "" || text == args.Text("attr")):
		// A boolean attribute, such as disabled, is true whenever it is present.
		return present, nil
	case !present:
		return nil, fault.Failed("%w %q", errNoAttribute, args.Text("attr"))
	case args.Has("pattern"):
		groups := pattern.FindStringSubmatch(text)
		if groups == nil {
			return nil, fault.Failed("the pattern %s does not match", pattern).With("text", r.Run.Show(text))
		}
		text = groups[min(1, len(groups)-1)]
	}
	switch args.Text("type") {
	case "number":
		return expr.ReadNumber(text, r.Eval.Locale)
	case "boolean":
		if flag, err := inputs.Typed("boolean", text); err == nil {
			return flag, nil
		}
		return nil, fault.Failed("%s is neither true nor false", r.Run.Show(text))
	}
	return text, nil
}
