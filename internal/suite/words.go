package suite

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/rpa/rpa/internal/table"
)

// nearest is the name that word most likely is a slip for, or "".
func nearest(word string, names []string) string {
	word = table.Fold(word)
	length := utf8.RuneCountInString(word)
	best, least := "", 1+min(length/3, 2)
	for _, name := range names {
		if folded := table.Fold(name); abs(utf8.RuneCountInString(folded)-length) < least {
			if distance := slips(word, folded); distance < least {
				best, least = name, distance
			}
		}
	}
	return best
}

// slips is the edit distance, with two swapped neighbours as one edit.
func slips(a, b string) int {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] && a[:i]+a[i+1:i+2]+a[i:i+1]+a[i+2:] == b {
			return 1
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

func abs(n int) int { return max(n, -n) }

// some lists the first few of many names.
func some(names []string) string {
	const most = 8
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
