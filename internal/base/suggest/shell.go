package suggest

import (
	"regexp"
	"strings"
)

var bareWord = regexp.MustCompile(`^[\pL\pN_@.:/+-]+$`)

// ShellWord quotes a word for a hint, so that it is safe to paste into a shell.
func ShellWord(word string) string {
	if bareWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
