package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/target"
)

const (
	nearestListed = 3
	// leastLikeness lets a typo or an added word through, and not another word of the same length.
	leastLikeness = 0.6
	// sameRoleBonus orders elements that are alike. It makes none alike.
	sameRoleBonus = 0.2
)

// Suggestions finds what an author may have meant by a target that matched nothing.
type Suggestions struct{ session *Session }

// Explain adds to a failure the elements that are most like a target that matched nothing.
func (sg *Suggestions) Explain(ctx context.Context, failure *fault.Error, t target.Target, matches Matches) *fault.Error {
	return sg.ExplainFor(ctx, "", failure, t, matches)
}

// ExplainFor is Explain for an action, and offers only elements that the action suits.
func (sg *Suggestions) ExplainFor(ctx context.Context, kind Kind, failure *fault.Error, t target.Target, matches Matches) *fault.Error {
	failure = failure.With("target", t.String())
	if (kind == Click || kind == Check || kind == Uncheck) && matches.Counted == 0 {
		if role, label := sg.labelInstead(ctx, t); role != "" {
			return failure.With("found", "a "+role+" that the page hides, and draws its label in place of").WithHint("act on the label: %s", label)
		}
	}
	if why := matches.WhyNone(); why != "" {
		return failure.With("found", why)
	}
	if nearest := sg.nearest(ctx, kind, t); len(nearest) > 0 {
		return failure.With("nearest", strings.Join(nearest, "\n"))
	}
	return failure
}

// styledToggle is a hidden radio button or checkbox, with the words and a selector of its label.
type styledToggle struct {
	Input           Summary
	Words, Selector string
}

// labelInstead gives the role of the one hidden toggle that a target means, and a target that was seen to match its label.
func (sg *Suggestions) labelInstead(ctx context.Context, t target.Target) (role string, label target.Target) {
	frame, toggle := sg.toggleMeant(ctx, t)
	if toggle == nil {
		return "", label
	}
	for _, label := range []target.Target{{Text: toggle.Words, Exact: true}, {Selector: toggle.Selector}} {
		label.Within, label.Frame = t.Within, t.Frame
		var works bool
		if found, err := sg.session.Find(ctx, label, Query{}); err == nil && found.Count == 1 && found.Elements[0].Frame.frame == frame.frame &&
			found.Elements[0].Call(ctx, page.Core("worksControl"), &works, toggle.Input.ID) == nil && works {
			return toggle.Input.Role, label
		}
	}
	return "", label
}

func (sg *Suggestions) toggleMeant(ctx context.Context, t target.Target) (Frame, *styledToggle) {
	// No role matches an element that is not displayed, so such a target is matched by its name below.
	inputs := t
	if t.Role == "radio" || t.Role == "checkbox" {
		inputs = target.Target{Selector: "input[type=" + t.Role + "]", Within: t.Within, Frame: t.Frame}
	}
	found, err := sg.session.Find(ctx, inputs, Query{Among: All, Every: true})
	var toggles []styledToggle
	if err != nil || found.Count == 0 || found.Elements[0].Frame.Call(ctx, page.Core("styledToggles"), &toggles) != nil {
		return Frame{}, nil
	}
	toggles = slices.DeleteFunc(toggles, func(toggle styledToggle) bool {
		return !strings.Contains(strings.ToLower(toggle.Input.Name), strings.ToLower(t.Name)) || t.Exact && t.Name != "" && t.Name != toggle.Input.Name ||
			!slices.ContainsFunc(found.Elements, func(element *Element) bool { return element.ID == toggle.Input.ID })
	})
	if len(toggles) != 1 {
		return Frame{}, nil
	}
	return found.Elements[0].Frame, &toggles[0]
}

// nearest is for people to read, and is never acted on.
func (sg *Suggestions) nearest(ctx context.Context, kind Kind, t target.Target) []string {
	type ranked struct {
		line     string
		likeness float64
	}
	wanted := letters(t.OwnWords() + t.TestID + t.HasText + t.Selector)
	frames, _ := sg.session.Frames()
	var found []ranked
	for i, frame := range frames {
		var landmarks []Summary
		if frame.Call(ctx, page.Core("landmarks"), &landmarks, kind) != nil {
			break
		}
		for _, landmark := range landmarks {
			score := max(likeness(wanted, letters(landmark.Name)), likeness(wanted, letters(landmark.DOMID)))
			if score < leastLikeness {
				continue
			}
			if t.Role != "" && t.Role == landmark.Role {
				score += sameRoleBonus
			}
			line := sg.session.describe(landmark)
			if landmark.DOMID != "" && !strings.Contains(line, "#"+landmark.DOMID) {
				line += " #" + landmark.DOMID
			}
			if i > 0 {
				line += " (in a frame)"
			}
			found = append(found, ranked{line, score})
		}
	}
	slices.SortStableFunc(found, func(a, b ranked) int { return cmp.Compare(b.likeness, a.likeness) })
	var lines []string
	for _, candidate := range found {
		if len(lines) < nearestListed && !slices.Contains(lines, candidate.line) {
			lines = append(lines, candidate.line)
		}
	}
	return lines
}

func letters(text string) []rune {
	kept := slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return kept[:min(len(kept), longestName)]
}

func likeness(a, b []rune) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	score := 1 - float64(levenshtein.ComputeDistance(string(a), string(b)))/float64(max(len(a), len(b)))
	// A short word turns up inside many long names that have nothing to do with it.
	short, long := min(len(a), len(b)), max(len(a), len(b))
	if short > 2 && 3*short >= long && (strings.Contains(string(a), string(b)) || strings.Contains(string(b), string(a))) {
		return max(score, leastLikeness)
	}
	return score
}
