package main

import (
	"regexp"
	"testing"
)

// The counts are those of docs/healing-benchmark.md. Update them when the scorer improves.
func TestTheScorerOnStoredPages(t *testing.T) {
	pairs, err := loadPairs(regexp.MustCompile(""))
	if err != nil {
		t.Fatal(err)
	}
	results, err := scoreStored("testdata", pairs)
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range []struct {
		name  string
		among func(pagePair) bool
		right int
	}{{"tuned", isTuned, 911}, {"set aside", isSetAside, 343}, {"mutations", isMutation, 465}} {
		got := total(results, group.among)
		if got.ours.allWrong()+got.oldLock.allWrong() > 0 {
			t.Errorf("%s: wrong heals:%s", group.name, details(results, false))
		}
		if got.ours.right < group.right {
			t.Errorf("%s: %d right, and before there were %d", group.name, got.ours.right, group.right)
		}
	}
	for _, r := range results {
		// docs/healing-benchmark.md says why this one is refused.
		if r.releaseHealed && r.oldLock[heal].outcome != right && r.ID != "bstable-columns" {
			t.Errorf("%s: its own release healed the lock of version 1, and now: %s", r.ID, r.oldLock[heal].reason)
		}
	}
}
