package fingerprint

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	threshold = 0.4
	margin    = 0.15
	// minLead is how much better a control must fit the original than a look-alike.
	minLead = 0.1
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
	// wholeName has the hint or count that the name in traits may have lost.
	wholeName set
	score     float64
}

// text is all the words around the candidate, of which its traits hold only the first.
func (c candidate) text() set {
	return union(c.traits.text(), setOf(c.control.Near...), setOf(c.control.Scope...))
}

// Choose finds the element among the controls of a page, or refuses. It passes over vetoed controls only while
// the scores stay within the margin of the best: below that, the element is taken to be gone.
func (f Fingerprint) Choose(controls []Control, run Run) Choice {
	o := f.original(run)
	ranked := o.rank(controls)
	if len(ranked) == 0 {
		if len(run.values()) > 0 {
			return Choice{Index: -1, Reason: fmt.Sprintf("nothing like %s bears %q", f, run.values())}
		}
		return Choice{Index: -1, Reason: "the page has nothing like " + f.String()}
	}
	o.page = newPageFacts(controls, o.clean)
	for i, c := range ranked {
		if ranked[0].score-c.score >= margin {
			break
		}
		if o.veto(c) != "" {
			continue
		}
		if reason := o.refusal(c, ranked[i+1:]); reason != "" {
			return Choice{Index: c.index, Reason: reason}
		}
		return Choice{Index: c.index, Healed: true, Reason: fmt.Sprintf("it fits %s with a score of %.2f, and nothing else does", f, c.score)}
	}
	return Choice{Index: ranked[0].index, Reason: o.veto(ranked[0])}
}

// BestMatch is the index of the control that scores highest, or -1. It refuses nothing: it is the benchmark's baseline.
func (f Fingerprint) BestMatch(controls []Control) int {
	if ranked := f.original(Run{}).rank(controls); len(ranked) > 0 {
		return ranked[0].index
	}
	return -1
}

func (o original) rank(controls []Control) []candidate {
	var ranked []candidate
	for i, control := range controls {
		// A control with no text has only the icons of its parts, which follow it in the list.
		onlyHoldsParts := !control.Part && !control.ShowsText && control.Family() == Press && i+1 < len(controls) && controls[i+1].Part
		if !o.mayBecome(control) || control.Part && !o.Part || onlyHoldsParts && o.Part {
			continue
		}
		if _, lacks := o.run.missing(control, o.Values); !lacks {
			c := o.candidate(control)
			c.index = i
			ranked = append(ranked, c)
		}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return ranked
}

// refusal says why the best control that passed the vetoes is still not good enough, or returns "".
func (o original) refusal(best candidate, rest []candidate) string {
	if reason := cmp.Or(o.otherState(best), o.otherSurroundings(best), o.otherSubject(best), o.otherSection(best)); reason != "" {
		return reason
	}
	if best.score < threshold {
		return fmt.Sprintf("too little like %s: it scores %.2f, and a heal needs %.2f", o, best.score, threshold)
	}
	for _, rival := range rest {
		if best.score-rival.score >= margin {
			break
		}
		if o.veto(rival) == "" && !rival.control.leadsWhere(best.control) && !o.isOutranked(rival, best) {
			return fmt.Sprintf("another control, %s, fits about as well", rival.control)
		}
	}
	return ""
}

// isOutranked reports whether a rival with a close score lacks what the best control has kept exactly: the text around
// the original, or its whole name and its tag.
func (o original) isOutranked(rival, best candidate) bool {
	was := o.own
	return was.near.equals(best.traits.near) && was.near.overlap(rival.traits.near) < 0.5 ||
		was.name.equals(best.wholeName) && was.tag == best.traits.tag && was.name.differs(rival.wholeName) && was.tag != rival.traits.tag
}

// veto says why a control is something else than the original, or returns "".
func (o original) veto(c candidate) string {
	for _, check := range []func(candidate) string{
		o.otherMeaning, o.notThePart, o.splitArrow, o.otherWords, o.hiddenNumber, o.otherDialog, o.otherColumn, o.otherRow, o.otherRecord, o.wasThereBefore,
	} {
		if reason := check(c); reason != "" {
			return reason
		}
	}
	return ""
}
