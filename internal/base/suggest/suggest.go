// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	longestWord = 64
	// mostNames keeps a file with thousands of names and as many typos from costing their product.
	mostNames = 500
	// mostListed is how many names a hint spells out.
	mostListed = 16
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Closest gives the name that word most resembles, or "" where none is close.
func Closest(word string, names []string) string {
	if len(word) > longestWord || len(names) > mostNames {
		return ""
	}
	folded := fold(word)
	best, bestDistance := "", min(utf8.RuneCountInString(folded)/3, 2)+1
	for _, name := range names {
		if len(name) > longestWord {
			continue
		}
		if d := distance(folded, fold(name)); d < bestDistance {
			best, bestDistance = name, d
		}
	}
	return best
}

// Hint is "did you mean" where a name is close, and otherwise lists the names after the words in lead.
func Hint(word string, names []string, lead string) string {
	if name := Closest(word, names); name != "" {
		return "did you mean " + name + "?"
	}
	if len(names) == 0 {
		return ""
	}
	if len(names) > mostListed {
		return lead + " " + strings.Join(names[:mostListed], ", ") + " and more"
	}
	return lead + " " + List(names, "and")
}

// List joins words as a sentence does: "a, b or c".
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// distance counts two swapped letters as one typo.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return d
}
