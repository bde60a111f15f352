package browser

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/target"
)

const (
	// elementsPerCall keeps one call well inside a step's timeout.
	elementsPerCall = 1000
	callsAtOnce     = 8
)

// A selector that captures with * or enters a frame means something else inside another.
var unchainable = regexp.MustCompile(`(^|>>)\s*(\*[\w:-]+\s*=|internal:control)`)

// FindInEach is Find inside each of these elements. It gives ErrPageChanged if one of them has left the page,
// so that this cannot pass for an element with no match in it.
func (s *Session) FindInEach(ctx context.Context, parents []*Element, t target.Target, query Query) ([]Matches, error) {
	all := make([]Matches, 0, len(parents))
	for some := range slices.Chunk(parents, elementsPerCall) {
		find := s.findAtOnce
		if len(t.Frames()) > 0 || unchainable.MatchString(t.Playwright()) ||
			slices.ContainsFunc(some, func(parent *Element) bool { return parent.Frame != some[0].Frame }) {
			find = s.findOneByOne
		}
		found, err := find(ctx, some, t, query)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// findAtOnce has Playwright run the selector from each parent in turn, between the two words that page/find.js listens for.
func (s *Session) findAtOnce(ctx context.Context, parents []*Element, t target.Target, query Query) ([]Matches, error) {
	ids := make([]json.Number, len(parents))
	spelled := make([]string, len(parents))
	for i, parent := range parents {
		spelled[i] = strconv.FormatInt(parent.ID, 10)
		ids[i] = json.Number(spelled[i])
	}
	parts := slices.DeleteFunc([]string{heldEngine + "=from", t.Playwright(), heldEngine + "=match"}, func(part string) bool { return part == "" })
	chain, err := json.Marshal(strings.Join(parts, " >> "))
	if err != nil {
		return nil, err
	}
	frame, selector := parents[0].Frame, heldEngine+"="+strings.Join(spelled, ",")+" >> internal:chain="+string(chain)
	var found []Matches
	err = inPage(ctx, s, frame.frame, selector, "rpa.findGathered(arg.ids, arg.query)", map[string]any{"ids": ids, "query": query.forPage(t)}, &found)
	if _, refused := errors.AsType[*driverError](err); refused {
		// That way says what is wrong in the author's own selector.
		return s.findOneByOne(ctx, parents, t, query)
	}
	if err == nil && found == nil {
		return nil, ErrPageChanged
	}
	for _, matches := range found {
		for _, element := range matches.Elements {
			element.Frame = frame
		}
	}
	return found, err
}

func (s *Session) findOneByOne(ctx context.Context, parents []*Element, t target.Target, query Query) ([]Matches, error) {
	found := make([]Matches, len(parents))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(callsAtOnce)
	for i, parent := range parents {
		group.Go(func() (err error) {
			own := query
			own.Inside = parent
			if found[i], err = s.Find(ctx, t, own); err == nil && found[i].Count == 0 {
				err = parent.Evaluate(ctx, "() => null", nil, nil)
			}
			return err
		})
	}
	return found, group.Wait()
}
