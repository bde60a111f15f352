package main

import (
	"fmt"
	"io"
	"strings"
)

// A tally counts the outcomes of one way of healing.
type tally struct {
	surviving, right, wrong int
	gone, goneYetHealed     int
	removedYetHealed        int
}

func (t *tally) add(c testCase, a attempts) {
	if !c.survives() {
		t.gone++
		t.goneYetHealed += oneIf(a[heal].outcome == wrong)
		return
	}
	t.surviving++
	t.right += oneIf(a[heal].outcome == right)
	t.wrong += oneIf(a[heal].outcome == wrong)
	t.removedYetHealed += oneIf(a[removed].outcome == wrong)
}

func (t *tally) allWrong() int { return t.wrong + t.goneYetHealed + t.removedYetHealed }

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// totals are one line of the table.
type totals struct {
	ours, bestMatch, oldLock tally
	releaseHealed            int
}

func total(results []caseResult, among func(pagePair) bool) totals {
	var t totals
	for _, r := range results {
		if among(r.pair) {
			t.ours.add(r.testCase, r.ours)
			t.bestMatch.add(r.testCase, r.bestMatch)
			t.oldLock.add(r.testCase, r.oldLock)
			t.releaseHealed += oneIf(r.releaseHealed)
		}
	}
	return t
}

func isTuned(p pagePair) bool    { return p.mutation == "" && !p.app.setAside }
func isSetAside(p pagePair) bool { return p.mutation == "" && p.app.setAside }
func isMutation(p pagePair) bool { return p.mutation != "" }

const header = `| Cases | Surviving | Right | Wrong | Gone, yet healed | Removed, yet healed | Version 1 lock: right, then and now | Best match: right, wrong |
|---|--:|--:|--:|--:|--:|--:|--:|
`

// printResults writes a Markdown table, and fails if any heal was wrong.
func printResults(w io.Writer, results []caseResult, verbose bool) error {
	var out strings.Builder
	out.WriteString(header)
	line := func(title string, among func(pagePair) bool) {
		t := total(results, among)
		if t.ours.surviving == 0 {
			return
		}
		oldLock := ""
		if t.releaseHealed+t.oldLock.right > 0 {
			oldLock = fmt.Sprintf("%d, %d", t.releaseHealed, t.oldLock.right)
		}
		fmt.Fprintf(&out, "| %s | %d | %d (%d%%) | %d | %d of %d | %d | %s | %d, %d |\n", title, t.ours.surviving,
			t.ours.right, 100*t.ours.right/t.ours.surviving, t.ours.wrong, t.ours.goneYetHealed, t.ours.gone,
			t.ours.removedYetHealed, oldLock, t.bestMatch.right, t.bestMatch.allWrong())
	}
	group := func(title string, among func(pagePair) bool) {
		for _, a := range apps {
			line(a.title, func(p pagePair) bool { return among(p) && p.app == a })
		}
		line(title, among)
	}
	group("**Tuned on**", isTuned)
	group("**Set aside**", isSetAside)
	for _, mutation := range mutations {
		line("Mutation: "+mutation, func(p pagePair) bool { return p.mutation == mutation })
	}
	line("**All mutations**", isMutation)
	out.WriteString(details(results, verbose))
	if _, err := io.WriteString(w, out.String()); err != nil {
		return err
	}
	all := total(results, func(pagePair) bool { return true })
	if count := all.ours.allWrong() + all.oldLock.allWrong(); count > 0 {
		return fmt.Errorf("wrong heals: %d", count)
	}
	return nil
}

// details lists each wrong heal and, if verbose, each refusal of a surviving control.
func details(results []caseResult, verbose bool) string {
	var out strings.Builder
	for _, r := range results {
		for _, now := range []pass{heal, removed} {
			explained := verbose && now == heal && r.survives()
			if a := r.ours[now]; a.outcome == wrong || explained && a.outcome == refused {
				fmt.Fprintf(&out, "\n%s %s, pass %s: %s", a.outcome, r.ID, now, a.reason)
			}
			if a := r.oldLock[now]; a.outcome == wrong || explained && a.outcome == refused && r.releaseHealed {
				fmt.Fprintf(&out, "\n%s %s with a version 1 lock, pass %s: %s", a.outcome, r.ID, now, a.reason)
			}
		}
	}
	return out.String() + "\n"
}
