package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/target"
)

// How many of several matches are described.
const listedMatches = 5

// Among says which matches count.
type Among string

const (
	// Visible elements have an area, as Playwright means it. This is the default.
	Visible Among = "visible"
	// Seen elements are those that a person can see, if need be by scrolling. page/seen.js has the definition.
	Seen Among = "seen"
	// Readable is Seen for extracting data. It adds what is transparent until it is scrolled to and,
	// in a list, the other slides of a carousel.
	Readable Among = "readable"
	// Filled is Visible for reading a field. Where none is visible, it takes the hidden ones that widgets keep their value in.
	Filled Among = "filled"
	// All takes hidden elements too.
	All Among = "all"
)

// Reading is something to read from each match.
type Reading string

// What can be read.
const (
	ReadText     Reading = "text"
	ReadAttr     Reading = "attr"
	ReadValue    Reading = "value"
	ReadSelected Reading = "selected"
	ReadEnabled  Reading = "enabled"
	ReadChecked  Reading = "checked"
)

// Query says what to do with a target's matches. The zero value describes the first few visible ones.
type Query struct {
	Among Among
	// Every gives all matches. When they are read too, they come without their summaries.
	Every bool
	// CountOnly gives no elements.
	CountOnly bool
	Read      Reading
	Attr      string
	// Inside is where the search starts instead of the page. An empty target then means that element itself.
	Inside *Element
	// Scrolled is a box that the step scrolls, so what it clips counts as seen even if it has no scroll bar.
	Scrolled *Element
	// Inspect is given a sole match, and the text that it returns becomes its Inspection.
	Inspect page.Function
	// Early prepares an action on a sole match. Follow it with Perform or Matches.Abandon.
	Early *Early
	// Otherwise is looked for in the same call where nothing matches.
	Otherwise *Alternative
}

// Alternative is a second target, with its own Inspect, and the name that its element must have for Query.Early.
type Alternative struct {
	Target  target.Target
	Inspect page.Function
	Name    string
}

// Matches is what a target matched at one moment.
type Matches struct {
	// Count is after nth, and Counted before it. Hidden is how many more did not count.
	Count, Counted, Hidden int
	Elements               []*Element
	// MissingFrame is the selector of a frame that was not there.
	MissingFrame string
	// Otherwise is nil unless Query.Otherwise was looked for, which takes a valid target in the same frame.
	Otherwise *Matches
	// Idle is set with Otherwise, if no timer, request or load was pending that could change the matches.
	Idle bool
	// Status is set with Otherwise too: the HTTP status of the frame's document, or 0 where it came from no server.
	Status int
}

// Find looks once, and never waits.
func (s *Session) Find(ctx context.Context, t target.Target, query Query) (Matches, error) {
	frame, err := s.MainFrame()
	if err != nil {
		return Matches{}, err
	}
	if query.Inside != nil {
		frame = query.Inside.Frame
	}
	for _, selector := range t.Frames() {
		ownerQuery := Query{Inside: query.Inside}
		if query.Among != All && query.Among != Filled {
			ownerQuery.Among = query.Among
		}
		owners, err := frame.Find(ctx, target.Target{Selector: selector}, ownerQuery)
		if err != nil || owners.Count == 0 {
			return Matches{MissingFrame: selector}, err
		}
		if owners.Count > 1 {
			return Matches{}, fault.Failed("the frame %q matches %d elements", selector, owners.Count).
				WithHint("make it match one, as in %q", selector+" >> nth=0")
		}
		var isFrame bool
		if frame, isFrame, err = owners.Elements[0].Content(ctx); err != nil {
			return Matches{}, err
		}
		if !isFrame {
			return Matches{}, fault.Failed("the frame %q is %s, not an iframe", selector, owners.Elements[0])
		}
		if frame.frame.URL() == "" {
			// A lazy frame loads once it is in view.
			return Matches{MissingFrame: selector}, owners.Elements[0].Reveal(ctx)
		}
		query.Inside = nil
	}
	return frame.Find(ctx, t, query)
}

// Find looks once in this frame, whatever frames the target names.
func (f Frame) Find(ctx context.Context, t target.Target, query Query) (Matches, error) {
	if query.Inside == nil && !t.Locates() {
		return Matches{}, fault.Failed("the target %s names no element", t).
			WithHint("describe alone serves actions only; check too that no value in the target is empty")
	}
	found, err := f.findFrom(ctx, []*Element{query.Inside}, t, query)
	if err != nil {
		return Matches{}, err
	}
	return found[0], nil
}

// findFrom looks inside each root, where nil is the document. It gives ErrPageChanged if one
// has left the page, so that this cannot pass for an element with no match in it.
func (f Frame) findFrom(ctx context.Context, roots []*Element, t target.Target, query Query) ([]Matches, error) {
	ids := make([]*int64, len(roots))
	for i, root := range roots {
		if root != nil {
			ids[i] = &root.ID
		}
	}
	search, early := query.forPage(t), f.earlyForPage(query.Early)
	if query.Scrolled != nil && query.Scrolled.Frame == f {
		search["scrolled"] = query.Scrolled.ID
	}
	if other := query.Otherwise; other != nil && other.Target.Locates() && slices.Equal(other.Target.Frames(), t.Frames()) {
		alternative := query
		alternative.Inspect = other.Inspect
		search["otherwise"] = alternative.forPage(other.Target)
		if early != nil && !f.session.Network.Busy() {
			early["otherName"] = other.Name
		}
	}
	// A request that ends during the call may have its effect only after it.
	networkIdle := query.Otherwise != nil && !f.session.Network.Busy()
	var answers []struct {
		Matches
		// Invalid is the selector engine's complaint.
		Invalid string
	}
	if err := f.Call(ctx, page.Core("findAndPrepare"), &answers, ids, search, early); err != nil {
		return nil, err
	}
	if len(answers) != len(roots) {
		return nil, ErrPageChanged
	}
	networkIdle = networkIdle && !f.session.Network.Busy()
	found := make([]Matches, len(answers))
	for i, answer := range answers {
		if answer.Invalid != "" {
			return nil, invalidSelector(t, answer.Invalid)
		}
		found[i] = answer.Matches
		found[i].Idle = answer.Idle && networkIdle
		for matches := &found[i]; matches != nil; matches = matches.Otherwise {
			for _, element := range matches.Elements {
				if element == nil {
					return nil, errUnreadableAnswer
				}
				if element.Frame = f; early != nil {
					element.preparedFor = query.Early.Action
				}
			}
		}
	}
	return found, nil
}

func invalidSelector(t target.Target, complaint string) error {
	failure := fault.Failed("the target %s is not a valid selector", t).WithHint("write CSS or XPath, or name the element by its words, as in {text: Log in}")
	// The browser's own complaint says no more than that.
	if strings.HasPrefix(complaint, "SyntaxError") {
		return failure
	}
	return failure.With("cause", complaint)
}

func (q Query) forPage(t target.Target) map[string]any {
	arg := map[string]any{"selector": t.Playwright(), "among": Visible, "nth": t.Nth, "limit": listedMatches, "read": q.Read, "attr": q.Attr, "inspect": q.Inspect}
	if q.Among != "" {
		arg["among"] = q.Among
	}
	if t.HasText != "" && !t.IsRegex("has_text") {
		arg["words"] = t.HasText
	} else if !t.IsRegex("text") {
		arg["words"] = t.Text
	}
	if q.Every {
		arg["limit"] = -1
	} else if q.CountOnly {
		arg["limit"] = 0
	}
	return arg
}

// ErrSeveral is the cause of the error that Several gives.
var ErrSeveral = errors.New("it needs exactly one")

// Several is the error for a target that should have matched once.
func (m Matches) Several(t target.Target) *fault.Error {
	lines := make([]string, 0, len(m.Elements)+1)
	for i, element := range m.Elements {
		lines = append(lines, fmt.Sprintf("nth: %d  %s", i, element))
	}
	if more := m.Count - len(m.Elements); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return fault.Failed("%d elements match %s, and %w", m.Count, t, ErrSeveral).With("matches", strings.Join(lines, "\n")).
		WithHint("narrow the target with exact, has_text, within or nth")
}

// WhyNone says what is known of a target that matched nothing, or nothing.
func (m Matches) WhyNone() string {
	switch {
	case m.MissingFrame != "":
		return fmt.Sprintf("no visible frame matches %q", m.MissingFrame)
	case m.Counted > 0:
		return fmt.Sprintf("nth is beyond the %d that match", m.Counted)
	case m.Hidden == 1:
		return "1 element matches, but it is hidden"
	case m.Hidden > 1:
		return fmt.Sprintf("%d elements match, but they are hidden", m.Hidden)
	}
	return ""
}
