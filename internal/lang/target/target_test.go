package target_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rpa/rpa/internal/lang/target"
)

func TestARegularExpressionIsRefusedWhereWordsBelong(t *testing.T) {
	for words, want := range map[string]string{
		"/^Error/i": "'(?i)^Error'", "/error/i": "'(?i)error'", `/\d+ items/`: `'\d+ items'`, "/failed$/": "'failed$'", "/Err.*r/g": "'Err.*r'",
		"/home/": "", "/api/v1/": "", "/Users/": "", "/docs/ui": "", "/a/b/i": "", "/users/{id}/": "", "/$HOME/": "", "and/or": "", "/": "", "/etc/.*/": "",
	} {
		for _, key := range target.WordKeys {
			err := target.CheckWords(key, words)
			if (err == nil) != (want == "") || err != nil && err.Hint != "write "+key+": {regex: "+want+"}" {
				t.Errorf("%s: %s gives %+v, want the pattern %q", key, words, err, want)
			}
		}
	}
	for selector, refused := range map[string]bool{
		`p:has-text("/^Error/i")`: true, `text='/^Error/'`: true, `role=alert[name="/error/i"]`: true,
		`text=/^Error/i`: false, `a:has-text("/home/")`: false, `input[pattern="/^a/"]`: false,
	} {
		if err := target.CheckWords("selector", selector); (err != nil) != refused {
			t.Errorf("%s gives %v", selector, err)
		}
	}
}

func TestNoPatternCanLeaveItsSelector(t *testing.T) {
	literal := regexp.MustCompile("^internal:text=/[^/\"'`> ]*/u$")
	pieces := []string{"a", "é", "/", `"`, "'", "`", ">>", " ", `\d`, `\/`, ".", "*", "|", "^", "$", "(", ")", "[^/]", "(?i)", "{2}"}
	rapid.Check(t, func(t *rapid.T) {
		pattern := "x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
		if selector := (target.Target{Text: pattern, Regex: []string{"text"}}).Playwright(); !literal.MatchString(selector) {
			t.Fatalf("%s gives %s", pattern, selector)
		}
	})
}
