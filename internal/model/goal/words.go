package goal

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold drops case, spacing, invisible marks and icon glyphs.
func fold(text string) string {
	text = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Co) {
			return -1
		}
		return r
	}, text)
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}

// hasWords finds words whatever their case and spacing, but never inside others: Unsaved does not hold Saved.
func hasWords(text, words string) bool {
	return strings.ContainsFunc(words, isWordCharacter) && len(placesOf(fold(text), fold(words))) > 0
}

func isWordCharacter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsSymbol(r)
}

// placesOf gives the offsets at which the text holds exactly these words, whole.
func placesOf(text, words string) (places []int) {
	first, _ := utf8.DecodeRuneInString(words)
	last, _ := utf8.DecodeLastRuneInString(words)
	for from := 0; words != ""; {
		next := strings.Index(text[from:], words)
		if next < 0 {
			break
		}
		start, end := from+next, from+next+len(words)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if from = start + 1; !joined(before, first) && !joined(last, after) {
			places, from = append(places, start), end
		}
	}
	return places
}

// joined reports whether two characters belong to one word. In scripts that are written without spaces they never do.
func joined(a, b rune) bool {
	inWord := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsNumber(r)) &&
			!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	return inWord(a) && inWord(b)
}
