package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/lang/target"
)

// A pass is one state of a case's page.
type pass string

const (
	learn   pass = "learn"   // The old page, where the selector matches.
	heal    pass = "heal"    // The new page.
	removed pass = "removed" // The new page without the right elements.
)

// An outcome is which element was chosen.
type outcome string

const (
	right   outcome = "right"
	wrong   outcome = "wrong"
	refused outcome = "refused"
)

type attempt struct {
	outcome outcome
	reason  string
}

// attempts are how one way of healing did in the passes heal and removed.
type attempts map[pass]attempt

type caseResult struct {
	testCase
	pair pagePair
	// bestMatch takes the highest score with no veto. oldLock is today's scorer with a version 1 fingerprint.
	ours, bestMatch, oldLock attempts
	releaseHealed            bool
}

// score runs the scorer on captured pages. It needs no browser.
func score(stored string, pairs []pagePair, captures map[string]*capture) ([]caseResult, error) {
	var released map[string]releasedCase
	if err := readStored(stored, "released", &released); err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	byPair := make([][]caseResult, len(pairs))
	for i, p := range pairs {
		group.Go(func() error {
			for _, c := range p.Cases {
				r, err := scoreCase(c, captures[p.app.name], released[c.ID])
				if err != nil {
					return fmt.Errorf("%s: %w", c.ID, err)
				}
				r.pair = p
				byPair[i] = append(byPair[i], r)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(byPair...), nil
}

func scoreCase(c testCase, pages *capture, released releasedCase) (caseResult, error) {
	captured := pages.Cases[c.ID]
	if captured == nil {
		return caseResult{}, errors.New("it was never captured: run make bench-healing ARGS=-save")
	}
	// A later run has the fingerprint as read back from the lock file.
	var current, old fingerprint.Fingerprint
	text, err := yaml.Marshal(fingerprint.New(captured.Old, fingerprint.Run{}))
	if err != nil {
		return caseResult{}, err
	}
	if err := yaml.Unmarshal(text, &current); err != nil {
		return caseResult{}, err
	}
	if err := yaml.Unmarshal([]byte(released.Fingerprint), &old); err != nil {
		return caseResult{}, err
	}
	r := caseResult{testCase: c, ours: attempts{}, bestMatch: attempts{}, oldLock: attempts{}, releaseHealed: released.Healed}
	for now, list := range map[pass][]placed{heal: captured.New, removed: captured.Removed} {
		controls := pages.unpack(list)
		judge := func(choice fingerprint.Choice) attempt {
			a := attempt{wrong, choice.Reason}
			if choice.Index >= 0 {
				a.reason = controls[choice.Index].String() + ": " + a.reason
			}
			if !choice.Healed {
				a.outcome = refused
			} else if now == heal && slices.Contains(captured.Right, choice.Index) {
				a.outcome = right
			}
			return a
		}
		r.ours[now] = judge(current.Choose(controls, fingerprint.Run{}))
		best := current.BestMatch(controls)
		r.bestMatch[now] = judge(fingerprint.Choice{Index: best, Healed: best >= 0})
		if released.Fingerprint != "" {
			choice := old.Choose(controls, fingerprint.Run{})
			if choice.Healed {
				if reason := old.CheckOutdatedPart(target.Target{Selector: c.Old}, controls[choice.Index]); reason != "" {
					choice.Healed, choice.Reason = false, reason
				}
			}
			r.oldLock[now] = judge(choice)
		}
	}
	return r, nil
}
