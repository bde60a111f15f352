package expr_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/lang/target"
)

func TestMatch(t *testing.T) {
	for source, want := range map[string]any{
		"match('PO-17', `\\d+`)": "17", "match('a=1;b=2', `b=(\\d)`)": "2", "match('abc', `\\d`)": nil,
		"match('b', `(a)?b`)": nil, "match('b', `(a?)b`)": "", "let match = 2; match + 1": 3,
	} {
		if have, err := newEnv().Eval(t.Context(), source); err != nil || have != want {
			t.Errorf("%s gives %#v, %v; want %#v", source, have, err, want)
		}
	}
}

// patternPage has a match for every regular expression, and none for words.
type patternPage struct{ page }

func (*patternPage) Elements(_ context.Context, t target.Target) (int, error) {
	return strings.Count(t.String(), "regex:"), nil
}

func TestWordsBetweenSlashesAreNeverSilentlyText(t *testing.T) {
	for source, want := range map[string]string{
		`visible({text: "/^Error/i"})`:                       "error: /^Error/i looks like a regular expression",
		`visible({role: "alert", name: vars.written})`:       "error: /^Error/i looks like a regular expression",
		`elements({text: "a", within: {text: "/Error/"}})`:   "error: /Error/ looks like a regular expression",
		`visible({text: "/Error|Failed/"})`:                  "error: /Error|Failed/ looks like a regular expression",
		`visible({text: {regex: "/^Error/i"}})`:              "error: a regular expression has no slashes",
		`visible({text: {regex: vars.broken}})`:              "error: the pattern is not a regular expression",
		`visible({text: {rgx: "a"}})`:                        "error: text takes words, or a map with the one key regex",
		`page.title not matches "/^Error/i"`:                 "error: a regular expression has no slashes",
		`page.title not contains "/^Error/i"`:                "error: /^Error/i looks like a regular expression",
		`visible({text: "/home/"})`:                          "false warned",
		`visible({text: "/api/v1/"})`:                        "false warned",
		`visible({text: inputs.cell})`:                       "false warned",
		`visible({text: "Error"})`:                           "false",
		`visible({text: {regex: "^Error"}})`:                 "true",
		`page.url matches "/x/?" and page.url contains "/x"`: "true",
		`text({text: {regex: "^a" + vars.broken}})`:          `text of {text: {regex: '^a(?:\()'}}`,
	} {
		env, warned := newEnv(), ""
		env.Vars["written"], env.Vars["broken"], env.Inputs["cell"] = "/^Error/i", "(", "/^Fault/i"
		env.Page, env.Trusted, env.OnWarning = &patternPage{}, map[string]bool{"/^Error/i": true}, func(string) { warned = " warned" }
		value, err := env.Eval(t.Context(), source)
		if have := fmt.Sprint(value, warned); err == nil && have != want || err != nil && !strings.HasPrefix("error: "+err.Error(), want) {
			t.Errorf("%s gives %s, %v; want %s", source, have, err, want)
		}
	}
}

func TestValuesInATargetsPattern(t *testing.T) {
	env := newEnv()
	env.Vars["written"], env.Vars["price"], env.Inputs["cell"], env.Trusted = "/^Error/i", "1.5", "/^Fault/i", map[string]bool{"/^Error/i": true}
	for _, c := range []struct {
		written any
		want    string
	}{
		{record{"text": record{"regex": "^${{ vars.price }}$"}}, `{text: {regex: '^(?:1\.5)$'}}`},
		{record{"text": record{"regex": "${{ vars.price }}"}}, `{text: {regex: '1.5'}}`},
		{record{"text": "${{ inputs.cell }}"}, `{text: "/^Fault/i"}`},
		{record{"text": "${{ vars.written }}"}, "looks like a regular expression"},
		{"text=${{ vars.written }}", "looks like a regular expression"},
		{record{"text": record{"regex": "${{ vars.blank }}"}}, "is empty"},
	} {
		if resolved, err := env.ResolveTarget(t.Context(), c.written); !strings.Contains(fmt.Sprint(resolved.Target, err), c.want) {
			t.Errorf("%v gives %s, %v; want %s", c.written, resolved.Target, err, c.want)
		}
	}
}
