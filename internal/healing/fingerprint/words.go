package fingerprint

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Lock files hold hashes of what split returns, so neither split nor hash may ever change their answers.

// split cuts text into lower-case words, at punctuation, camelCase and between letters and digits. Scripts that
// are written without spaces give a word for each character, and so do signs such as » and +.
func split(text string) []string {
	var words []string
	var word []rune
	flush := func() {
		if len(word) > 0 {
			words = appendWord(words, singular(strings.ToLower(string(word))))
			word = word[:0]
		}
	}
	for _, r := range norm.NFKC.String(text) {
		switch {
		case isSign(r) || isUnspaced(r):
			flush()
			words = append(words, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if len(word) > 0 && startsWord(word[len(word)-1], r) {
				flush()
			}
			word = append(word, r)
		case unicode.IsMark(r) && len(word) > 0:
			word = append(word, r)
		default:
			flush()
		}
	}
	flush()
	return words
}

// Compounds are one word however they are written, so that "Log in" is "Login".
var compounds = strings.Fields("login logout logon logoff signin signout signon signoff signup checkin checkout email username postcode zipcode")

func appendWord(words []string, word string) []string {
	if last := len(words) - 1; last >= 0 && slices.Contains(compounds, words[last]+word) {
		return append(words[:last], words[last]+word)
	}
	return append(words, word)
}

func startsWord(last, r rune) bool {
	return unicode.IsDigit(last) != unicode.IsDigit(r) || unicode.IsLower(last) && unicode.IsUpper(r)
}

func isSign(r rune) bool {
	return strings.ContainsRune("«»‹›<>+−×←→↑↓", r) || r > unicode.MaxLatin1 && unicode.Is(unicode.So, r)
}

func isUnspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func singular(word string) string {
	if len(word) > 3 && word[len(word)-1] == 's' && !strings.ContainsRune("sui", rune(word[len(word)-2])) {
		return word[:len(word)-1]
	}
	return word
}

const hashLength = 5

// hash gives five letters. That hides a word from a reader, though not from someone who tests a guess.
func hash(word string) string {
	digest := fnv.New64a()
	_, _ = digest.Write([]byte(word)) // A hash never fails to write.
	sum := digest.Sum64()
	var letters [hashLength]byte
	for i := range letters {
		letters[i] = byte('a' + sum%26)
		sum /= 26
	}
	return string(letters[:])
}

// set is hashed words, sorted, each once.
type set []string

const maxWords = 64

// setOf hashes the first words of the texts.
func setOf(texts ...string) set { return firstWords(maxWords, texts...) }

func firstWords(limit int, texts ...string) set {
	var words set
	for _, text := range texts {
		for _, word := range split(text) {
			if hashed := hash(word); len(words) < limit && !slices.Contains(words, hashed) {
				words = append(words, hashed)
			}
		}
		if len(words) == limit {
			break
		}
	}
	slices.Sort(words)
	return words
}

func parseSet(stored string) set { return union(strings.Fields(stored)) }

func (s set) String() string { return strings.Join(s, " ") }

func union(sets ...set) set {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

func (s set) has(word string) bool {
	_, found := slices.BinarySearch(s, word)
	return found
}

func (s set) minus(other set) set { return slices.DeleteFunc(slices.Clone(s), other.has) }

func (s set) shared(other set) int {
	count := 0
	for _, word := range s {
		if other.has(word) {
			count++
		}
	}
	return count
}

func (s set) equals(other set) bool { return len(s) > 0 && slices.Equal(s, other) }

// differs reports whether both sets have words, and not the same ones.
func (s set) differs(other set) bool { return len(s) > 0 && len(other) > 0 && !slices.Equal(s, other) }

// conflicts reports whether each set has a word that the other lacks.
func (s set) conflicts(other set) bool { return s.shared(other) < min(len(s), len(other)) }

// within reports whether s has words, and other has them all.
func (s set) within(other set) bool { return len(s) > 0 && s.shared(other) == len(s) }

// overlap is the Dice coefficient.
func (s set) overlap(other set) float64 {
	return 2 * float64(s.shared(other)) / float64(max(len(s)+len(other), 1))
}

// likeness is overlap that does not count it against two sets that one is much larger, as long as they share a few words.
func (s set) likeness(other set) float64 {
	const few = 4
	return max(s.overlap(other), float64(s.shared(other))/float64(max(min(len(s), len(other)), few)))
}

// foundIn is the share of the words that other has.
func (s set) foundIn(other set) float64 {
	return float64(s.shared(other)) / float64(max(len(s), 1))
}

func isNumber(word string) bool { return strings.IndexFunc(word, unicode.IsDigit) == 0 }

// plainWords keeps what is fit to store readably from an id, class or icon: no numbers and no stray letters.
func plainWords(text string) string {
	var words []string
	for _, word := range split(text) {
		if len(word) > 1 && !isNumber(word) && !slices.Contains(words, word) && len(words) < 10 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}
