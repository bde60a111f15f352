package fieldtext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// separators are what masks put between the groups of a code.
const separators = " -./():+_"

var typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-", "−", "-", "‐", "-")

// clean evens out what looks alike: kinds of space, quote and dash, and marks that have no width.
func clean(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))
	return strings.Join(strings.Fields(typography.Replace(text)), " ")
}

// fold is clean in small letters. Capitals spell ß as SS.
func fold(text string) string {
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(clean(text))), "ß", "ss")
}

func keepSignificant(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
		return r
	}
	return -1
}

// significant is what no format takes away: the letters and digits.
func significant(text string) string { return strings.Map(keepSignificant, fold(text)) }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isCode tells a card number or a postcode, whose separators are a matter of format, from words, whose punctuation is not.
func isCode(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > 0 && (digits >= letters || !strings.ContainsFunc(text, unicode.IsLower))
}

// split gives the significant characters, and the gaps before, between and after them.
func split(text string) (characters []rune, gaps []string) {
	text = fold(text)
	start := 0
	for at, r := range text {
		if keepSignificant(r) >= 0 {
			characters, gaps = append(characters, r), append(gaps, text[start:at])
			start = at + len(string(r))
		}
	}
	return characters, append(gaps, text[start:])
}

// sameText wants every letter and digit in its order, and the punctuation that carries meaning.
func sameText(asked string, f Field) bool {
	wanted, wantedGaps := split(asked)
	held, heldGaps := split(f.Content)
	before, after, found := strings.Cut(string(held), string(wanted))
	if !found {
		return false
	}
	from := len([]rune(before))
	to := from + len(wanted)
	// An addition must not run on into the text.
	apart := func(at int) bool {
		return at == 0 || at == len(held) || heldGaps[at] != "" || unicode.IsDigit(held[at-1]) != unicode.IsDigit(held[at])
	}
	added := before + after
	completed := f.Suggests && before == "" && !isDigits(string(wanted)) && !strings.Contains(significant(f.Before), after)
	if added != "" && !completed && (len(wanted) == 0 || !apart(from) || !apart(to) || !f.addsOfItself(added, string(wanted))) {
		return false
	}
	return keepsPunctuation(asked, wantedGaps, heldGaps[from:to+1])
}

// addsOfItself reports whether the added letters are the field's own, such as https or INV, and no remains of other text.
func (f Field) addsOfItself(added, wanted string) bool {
	return added == significant(f.Blank) || !hasDigit(added) && !strings.Contains(significant(f.Before), added) && !strings.Contains(added, wanted)
}

func keepsPunctuation(asked string, wanted, held []string) bool {
	code, loneDot := isCode(asked), strings.Count(asked, ".") == 1
	var dropped, added string
	for i, gap := range wanted {
		marks := strings.ReplaceAll(gap, " ", "")
		switch atEnd := i == 0 || i == len(wanted)-1; {
		case gap == "":
			added += held[i]
		case holdsInOrder(held[i], marks) && (held[i] != "" || atEnd):
		case !code || strings.Trim(marks, separators) != "":
			return false
		case i == 0 && strings.ContainsAny(marks, "-."), marks == "." && loneDot && held[i] == "" && !atEnd:
			// A sign or a decimal point.
			return false
		case held[i] == "":
			dropped += marks
		}
	}
	// 1.10.2 is not 11.0.2, although 555-0101 may be 55-50-101.
	return !slices.ContainsFunc([]string{".", ":", "/"}, func(mark string) bool { return strings.Contains(dropped, mark) && strings.Contains(added, mark) })
}

func holdsInOrder(content, text string) bool {
	for _, r := range text {
		var found bool
		if _, content, found = strings.Cut(content, string(r)); !found {
			return false
		}
	}
	return true
}

var (
	dialCodePattern = regexp.MustCompile(`^\(?\+(\d{1,3})(\D|$)`)
	phonePattern    = regexp.MustCompile(`^\(?\+?[\d ()./_-]{7,}$`)
)

// dialCode gives 44 for "+44 20 7946".
func dialCode(text string) string {
	if found := dialCodePattern.FindStringSubmatch(clean(text)); found != nil {
		return found[1]
	}
	return ""
}

// dialCode is the country code that the field comes with.
func (f Field) dialCode() string { return cmp.Or(dialCode(f.Before), dialCode(f.Blank)) }

// samePhone applies where only one side has a country code.
func samePhone(asked string, f Field) (same, applies bool) {
	if !phonePattern.MatchString(asked) || !phonePattern.MatchString(f.Content) || strings.Contains(asked, "+") == strings.Contains(f.Content, "+") {
		return false, false
	}
	wanted, held := significant(asked), significant(f.Content)
	// A national number may begin with a zero that the international one leaves out.
	joins := func(code, national, whole string) bool {
		return code != "" && (code+national == whole || code+strings.TrimPrefix(national, "0") == whole)
	}
	if strings.Contains(asked, "+") {
		same = slices.ContainsFunc(f.Beside, func(text string) bool { return joins(dialCode(text), held, wanted) })
		return same, same
	}
	if wanted == "00"+held {
		return true, true
	}
	// Without its old country code, the field reads the first digits as another.
	if code := dialCode(f.Before); code != "" && !strings.HasPrefix(held, code) {
		return false, true
	}
	same = joins(dialCode(f.Content), wanted, held) || joins(f.dialCode(), wanted, held)
	return same, same
}

func phoneSpellings(asked string, f Field) []string {
	code, digits := f.dialCode(), significant(asked)
	if strings.HasPrefix(asked, "+") {
		return []string{digits, strings.TrimPrefix(digits, code)}
	}
	return []string{digits, "+" + code + digits}
}
