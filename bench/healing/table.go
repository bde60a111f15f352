package main

import (
	"fmt"
	"io"
	"strings"
)

// An outcome is which element the page saw acted on.
type outcome string

const (
	right   outcome = "right"
	wrong   outcome = "wrong"
	refused outcome = "refused"
)

// A tally counts one method's outcomes over some cases.
type tally struct {
	surviving           map[outcome]int
	total               int
	gone, goneYetHealed int
	removedYetHealed    int
}

func count(results []caseResult, among func(testCase) bool, method func(attempt) outcome) tally {
	t := tally{surviving: map[outcome]int{}}
	for _, r := range results {
		first := method(r.attempts[heal])
		switch {
		case !among(r.testCase):
		case r.survives():
			t.total++
			t.surviving[first]++
			if method(r.attempts[removed]) != refused {
				t.removedYetHealed++
			}
		default:
			t.gone++
			if first != refused {
				t.goneYetHealed++
			}
		}
	}
	return t
}

func (t tally) allWrong() int { return t.surviving[wrong] + t.goneYetHealed + t.removedYetHealed }

func ours(a attempt) outcome     { return a.ours }
func baseline(a attempt) outcome { return a.baseline }

const header = `| Cases | Surviving | Right | Refused | Wrong | Gone, yet healed | Removed, yet healed | Best match: right | Best match: wrong, in all |
|---|--:|--:|--:|--:|--:|--:|--:|--:|
`

// printResults writes a Markdown table, and fails where any heal was wrong.
func printResults(w io.Writer, results []caseResult, verbose bool) error {
	var out strings.Builder
	out.WriteString(header)
	line := func(title string, among func(testCase) bool) {
		if t, base := count(results, among, ours), count(results, among, baseline); t.total+t.gone > 0 {
			fmt.Fprintf(&out, "| %s | %d | %d (%d%%) | %d | %d | %d of %d | %d of %d | %d | %d |\n", title, t.total,
				t.surviving[right], 100*t.surviving[right]/max(t.total, 1), t.surviving[refused], t.surviving[wrong],
				t.goneYetHealed, t.gone, t.removedYetHealed, t.total, base.surviving[right], base.allWrong())
		}
	}
	for _, redesign := range redesigns {
		title := redesign.title
		if redesign.heldOut {
			title += " (held out)"
		}
		line(title, func(c testCase) bool { return c.mutation == "" && c.app == redesign.app })
	}
	line("**All real redesigns**", func(c testCase) bool { return c.mutation == "" })
	for _, mutation := range mutations {
		line("Mutation: "+mutation, func(c testCase) bool { return c.mutation == mutation })
	}
	line("**All mutations**", func(c testCase) bool { return c.mutation != "" })
	out.WriteString(details(results, verbose))
	if _, err := io.WriteString(w, out.String()); err != nil {
		return err
	}
	if wrongs := count(results, func(testCase) bool { return true }, ours).allWrong(); wrongs > 0 {
		return fmt.Errorf("wrong heals: %d", wrongs)
	}
	return nil
}

func details(results []caseResult, verbose bool) string {
	var out strings.Builder
	for _, r := range results {
		for _, now := range []pass{heal, removed} {
			if a := r.attempts[now]; a.ours == wrong || verbose && a.ours == refused && now == heal && r.survives() {
				fmt.Fprintf(&out, "\n%s %s, pass %s: %s", a.ours, r.ID, now, a.reason)
			}
		}
	}
	return out.String() + "\n"
}
