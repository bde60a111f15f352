// Package locatorgen writes a locator for a real element, and checks on the page
// that it finds that element and no other.
package locatorgen

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"slices"
	"strconv"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
)

//go:embed page/*.js
var pageFiles embed.FS

var (
	pageModule         = page.Register("locatorgen", pageFiles)
	factsScript        = pageModule.Function("facts")
	countScopesWithout = pageModule.Function("countScopesWithout")
)

// ErrNone means that every locator which the rules allow finds something else, or more.
var ErrNone = errors.New("no locator names it alone")

// Rules say what a locator may hold. With the zero Rules it holds only what stands on the element and names its containers.
type Rules struct {
	// Redactor knows the texts that no locator may hold. It may be nil.
	Redactor *secret.Redactor
	// Values become ${{ Expr }} wherever their Text shows whole. Two with the same Text are not used at all.
	Values []expr.Part
	// AllValues refuses a locator that lacks one of the Values.
	AllValues bool
	// Private are this run's data. A locator that held one would not work for another row.
	Private []string
	// AuthorWords are the author's own words. Text from the element's row, which may be someone's data, is used only
	// where these have it too, unless AnyText is set.
	AuthorWords []string
	AnyText     bool
	// Hidden counts hidden elements too, as an upload does.
	Hidden bool
	// Whole prefers an exact match of the element's own words.
	Whole bool
	// Itself refuses a locator that finds the element's label or its text instead, as a point within it would then be another.
	Itself bool
}

// For gives a locator for a flow or a lock, with ${{ }} for the Values. It tries a test id, a label, role and name and the
// other words; then those within a row or a named container; then CSS; and last a position. It may give browser.ErrPageChanged.
func For(ctx context.Context, element *browser.Element, rules Rules) (target.Target, error) {
	w := newWriter(rules)
	frames, err := w.framesOf(ctx, element.Frame)
	if err != nil {
		return target.Target{}, err
	}
	s, err := w.searchFor(ctx, element)
	if err != nil {
		return target.Target{}, err
	}
	s.needsValues = rules.AllValues
	if rules.Hidden {
		s.among = browser.All
	}
	worded := w.worded(s.facts)
	if rules.Itself {
		s.facts.StandIns, worded = []int64{element.ID}, append(worded, w.byClassAndText(s.facts)...)
	}
	found, err := s.run(ctx, worded, w.css(s.facts))
	if err != nil {
		return target.Target{}, err
	}
	found.Frame = frames
	return w.withExpressions(found), nil
}

// Frames gives a target's frame for the elements of a document.
func Frames(ctx context.Context, frame browser.Frame, rules Rules) ([]string, error) {
	return newWriter(rules).framesOf(ctx, frame)
}

// framesOf gives a selector for each frame around a document, the outermost first.
func (w *writer) framesOf(ctx context.Context, frame browser.Frame) ([]string, error) {
	owner, err := frame.Owner(ctx)
	if err != nil || owner == nil {
		return nil, err
	}
	outer, err := w.framesOf(ctx, owner.Frame)
	if err != nil {
		return nil, err
	}
	s, err := w.searchFor(ctx, owner)
	if err != nil {
		return nil, err
	}
	s.facts.Scopes = nil
	found, err := s.run(ctx, nil, w.css(s.facts))
	if found.Nth != nil {
		found.Selector += " >> visible=true >> nth=" + strconv.Itoa(*found.Nth)
	}
	return append(outer, found.Selector), err
}

// search tries locators for one element.
type search struct {
	*writer
	frame       browser.Frame
	facts       facts
	among       browser.Among
	needsValues bool
}

func (w *writer) searchFor(ctx context.Context, element *browser.Element) (*search, error) {
	s := &search{writer: w, frame: element.Frame}
	return s, element.Call(ctx, factsScript, &s.facts)
}

// scopedTries bounds how many locators that match too much are tried again inside each container.
const scopedTries = 2

func (s *search) run(ctx context.Context, worded, css []target.Target) (target.Target, error) {
	var wide []target.Target
	for _, own := range [][]target.Target{worded, css} {
		found, wider, err := s.first(ctx, own)
		if found == nil && err == nil {
			found, err = s.firstScoped(ctx, wider[:min(len(wider), scopedTries)])
		}
		if err != nil {
			return target.Target{}, err
		}
		if found != nil {
			return *found, nil
		}
		wide = append(wide, wider...)
	}
	// A position says nothing about the next run's values.
	if len(wide) == 0 || s.needsValues && len(s.values) > 0 {
		return target.Target{}, ErrNone
	}
	if found, err := s.byPlaceInRow(ctx, wide[0]); found != nil || err != nil {
		return *cmp.Or(found, &target.Target{}), err
	}
	index, _, err := s.match(ctx, wide[0])
	if err == nil && index < 0 {
		err = browser.ErrPageChanged
	}
	wide[0].Nth = &index
	return wide[0], err
}

// firstScoped tries locators that match too much inside the containers that hold none of their other matches.
// Each try is a call to the page, and a grid or a notebook has many containers that cannot help.
func (s *search) firstScoped(ctx context.Context, wide []target.Target) (*target.Target, error) {
	if len(s.facts.Scopes) == 0 {
		return nil, nil
	}
	for _, inner := range wide {
		matches, err := s.find(ctx, inner)
		if err != nil {
			return nil, err
		}
		ids := map[string][]int64{"rivals": {}}
		for _, scope := range s.facts.Scopes {
			ids["scopes"] = append(ids["scopes"], scope.ID)
		}
		for _, match := range matches.Elements {
			if !s.isIt(match) {
				ids["rivals"] = append(ids["rivals"], match.ID)
			}
		}
		var useful int
		if err := s.frame.Call(ctx, countScopesWithout, &useful, ids); err != nil {
			return nil, err
		}
		if found, _, err := s.first(ctx, s.scoped(s.facts.Scopes[:useful], inner)); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// byPlaceInRow counts within the element's row, as for an empty cell. That holds when other rows come and go.
func (s *search) byPlaceInRow(ctx context.Context, own target.Target) (*target.Target, error) {
	for _, scope := range s.facts.Scopes {
		if !s.AnyText || !scope.Item {
			continue
		}
		for _, row := range s.byRowText(scope) {
			own.Within = &row
			_, rows, err := s.match(ctx, row)
			index := -1
			if err == nil && rows == 1 {
				index, _, err = s.match(ctx, own)
			}
			if err != nil {
				return nil, err
			}
			if index >= 0 {
				own.Nth = &index
				return &own, nil
			}
		}
	}
	return nil, nil
}

// first gives the first candidate that matches the element alone, or else those that match it among others.
func (s *search) first(ctx context.Context, candidates []target.Target) (found *target.Target, wide []target.Target, err error) {
	for _, candidate := range candidates {
		index, count, err := s.matchBestForm(ctx, &candidate)
		switch {
		case err != nil:
			return nil, nil, err
		case index < 0:
		case count == 1 && (!s.needsValues || s.holdsValues(candidate)):
			return &candidate, nil, nil
		default:
			wide = append(wide, candidate)
		}
	}
	return nil, wide, nil
}

// matchBestForm makes the candidate exact where the rules prefer that, or where it then matches less.
func (s *search) matchBestForm(ctx context.Context, candidate *target.Target) (index, count int, err error) {
	exact := *candidate
	exact.Exact = true
	if s.Whole && exact.OwnWords() != "" {
		if index, count, err = s.match(ctx, exact); err != nil || index >= 0 {
			*candidate = exact
			return index, count, err
		}
		return s.match(ctx, *candidate)
	}
	index, count, err = s.match(ctx, *candidate)
	if err == nil && index >= 0 && count > 1 && !candidate.Exact && exact.OwnWords()+exact.HasText != "" {
		if i, n, err := s.match(ctx, exact); err == nil && i >= 0 && n < count {
			*candidate, count = exact, n
		}
	}
	return index, count, err
}

// match says which of a candidate's matches is the element, or -1, and how many there are.
func (s *search) match(ctx context.Context, candidate target.Target) (index, count int, err error) {
	matches, err := s.find(ctx, candidate)
	return slices.IndexFunc(matches.Elements, s.isIt), matches.Count, err
}

func (s *search) isIt(match *browser.Element) bool {
	return slices.Contains(s.facts.StandIns, match.ID)
}

func (s *search) find(ctx context.Context, candidate target.Target) (browser.Matches, error) {
	resolved, err := s.env.RenderTarget(ctx, candidate)
	if err != nil {
		return browser.Matches{}, nil //nolint:nilerr // A value that has no place in this candidate rules only it out.
	}
	// With Read set, the page skips the summary of each match, which is slow.
	matches, err := s.frame.Find(ctx, resolved.Target, browser.Query{Among: s.among, Every: true, Read: browser.ReadChecked})
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Blame == fault.Flow && !errors.Is(err, browser.ErrUnresponsive) {
		return browser.Matches{}, nil
	}
	return matches, err
}
