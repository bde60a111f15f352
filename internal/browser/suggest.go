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
	leastLikeness = 0.4
)

// Suggestions finds what an author may have meant by a target that matched nothing.
type Suggestions struct{ session *Session }

// Explain adds to a failure the elements that are most like a target that matched nothing.
func (sg *Suggestions) Explain(ctx context.Context, failure *fault.Error, t target.Target, matches Matches) *fault.Error {
	failure = failure.With("target", t.String())
	if why := matches.WhyNone(); why != "" {
		return failure.With("found", why)
	}
	if nearest := sg.nearest(ctx, t); len(nearest) > 0 {
		return failure.With("nearest", strings.Join(nearest, "\n"))
	}
	return failure
}

// nearest is for people to read, and is never acted on.
func (sg *Suggestions) nearest(ctx context.Context, t target.Target) []string {
	type ranked struct {
		line     string
		likeness float64
	}
	wanted := letters(t.OwnWords() + t.TestID + t.HasText + t.Selector)
	frames, _ := sg.session.Frames()
	var found []ranked
	for i, frame := range frames {
		var landmarks []Summary
		if frame.Call(ctx, page.Core("landmarks"), &landmarks) != nil {
			break
		}
		for _, landmark := range landmarks {
			score := max(likeness(wanted, letters(landmark.Name)), likeness(wanted, letters(landmark.DOMID)))
			if t.Role != "" && t.Role == landmark.Role {
				score += leastLikeness
			}
			line := sg.session.describe(landmark)
			if landmark.DOMID != "" && !strings.Contains(line, "#"+landmark.DOMID) {
				line += " #" + landmark.DOMID
			}
			if i > 0 {
				line += " (in a frame)"
			}
			if score >= leastLikeness {
				found = append(found, ranked{line, score})
			}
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
	if min(len(a), len(b)) > 2 && (strings.Contains(string(a), string(b)) || strings.Contains(string(b), string(a))) {
		return max(score, 0.6)
	}
	return score
}
