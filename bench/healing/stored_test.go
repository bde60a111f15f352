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
	}{{"tuned", isTuned, 203}, {"set aside", isSetAside, 103}, {"mutations", isMutation, 135}} {
		got := total(results, group.among)
		if got.ours.allWrong()+got.oldLock.allWrong() > 0 {
			t.Errorf("%s: wrong heals:%s", group.name, details(results, false))
		}
		if got.ours.right < group.right {
			t.Errorf("%s: %d right, and before there were %d", group.name, got.ours.right, group.right)
		}
		if got.oldLock.right < got.releaseHealed {
			t.Errorf("%s: locks of version 1 heal %d, and their own release healed %d", group.name, got.oldLock.right, got.releaseHealed)
		}
	}
}
