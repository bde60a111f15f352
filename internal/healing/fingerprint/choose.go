package fingerprint

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	threshold = 0.45
	margin    = 0.15
	// clearly is by how much one fit must beat another to tell them apart.
	clearly = 0.1
)

// Choice is the outcome of looking for a fingerprint among a page's controls.
type Choice struct {
	// Index is the best control's, refused or not, and -1 where none came into question.
	Index int
	// Healed says that the control at Index may be acted on.
	Healed bool
	// Reason says why, or why not. It does not name the control at Index.
	Reason string
}

type candidate struct {
	index   int
	control Control
	traits  traits
	text    set // All the words around it, of which traits holds only the first.
	score   float64
}

// Choose finds the element among the controls of a page, or refuses. It never moves down the list: where the
// best control is vetoed, the element is taken to be gone.
func (f Fingerprint) Choose(controls []Control, run Run) Choice {
	o := f.original(run)
	ranked := o.rank(controls, run)
	if len(ranked) == 0 {
		if len(run.values()) > 0 {
			return Choice{Index: -1, Reason: fmt.Sprintf("nothing like %s bears %q", f, run.values())}
		}
		return Choice{Index: -1, Reason: "the page has nothing like " + f.String()}
	}
	best := ranked[0]
	choice := Choice{Index: best.index, Reason: o.refusal(best, ranked[1:], controls)}
	if choice.Reason == "" {
		choice.Healed, choice.Reason = true, fmt.Sprintf("it fits %s with a score of %.2f, and nothing else does", f, best.score)
	}
	return choice
}

// BestMatch is the index of the control that scores highest, or -1. It refuses nothing: it is the benchmark's baseline.
func (f Fingerprint) BestMatch(controls []Control) int {
	if ranked := f.original(Run{}).rank(controls, Run{}); len(ranked) > 0 {
		return ranked[0].index
	}
	return -1
}

func (o original) rank(controls []Control, run Run) []candidate {
	var ranked []candidate
	for i, control := range controls {
		if control.Family() != o.own.family {
			continue
		}
		if _, lacks := run.missing(control, o.Values); !lacks {
			c := o.candidate(control, run)
			c.index = i
			ranked = append(ranked, c)
		}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return ranked
}

func (o original) refusal(best candidate, rest []candidate, page []Control) string {
	if reason := cmp.Or(o.otherState(best), o.veto(best), o.otherSetting(best, page), o.otherSection(best, page)); reason != "" {
		return reason
	}
	if best.score < threshold {
		return fmt.Sprintf("too little like %s: it scores %.2f, and a heal needs %.2f", o, best.score, threshold)
	}
	for _, rival := range rest {
		if best.score-rival.score >= margin {
			break
		}
		if o.veto(rival) == "" {
			return fmt.Sprintf("another control, %s, fits about as well", rival.control)
		}
	}
	return ""
}

func (o original) veto(c candidate) string {
	return cmp.Or(o.otherMeaning(c), o.otherWords(c), o.otherRow(c), o.otherRecord(c), o.wasThereBefore(c))
}
