package expr_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
)

var goWording = regexp.MustCompile(`interface|%!|float64|reflect|runtime|\[\]any|\*?\b(eval|time|ast)\.[A-Za-z]|<rpa>`)

func TestTemplates(t *testing.T) {
	for template, want := range map[string]any{
		"plain }} {{":                          "plain }} {{",
		"${{ vars.five }}":                     5,
		"${{vars.texts}}":                      []any{"1", "2"},
		" ${{ vars.five }}":                    " 5",
		"${{ 1 }}${{ 2 }}":                     "12",
		"é${{ vars.none }}|${{ vars.rows }}":   `é|[{"id":1},{"id":2}]`,
		"${{ 1e21 }} ${{ 1 / 3e7 }}":           "1000000000000000000000 0.0000000333333333333333",
		`${{ "}}é" + {a: {b: "c"}}.a.b }}!`:    "}}éc!",
		`${{ "${{" }} x }}`:                    "${{ x }}",
		"a value is not read ${{ vars.odd }}.": `a value is not read a "b" ${{ 1 }}.`,
	} {
		if have, err := newEnv().Render(t.Context(), template); err != nil || !reflect.DeepEqual(have, want) {
			t.Errorf("%s gives %#v, %v; want %#v", template, have, err, want)
		}
	}
}

func TestPartsKeepValuesApart(t *testing.T) {
	parts, err := newEnv().RenderParts(t.Context(), "Hé ${{  inputs.user }}!")
	if want := []expr.Part{{Text: "Hé "}, {Expr: "inputs.user", Text: "tom", Offset: 8}, {Text: "!", Offset: 22}}; err != nil || !reflect.DeepEqual(parts, want) {
		t.Errorf("have %+v, %v", parts, err)
	}
}

func TestResolveTarget(t *testing.T) {
	resolved, err := newEnv().ResolveTarget(t.Context(), record{
		"text": "${{ vars.odd }}", "exact": "${{ vars.yes }}", "frame": []any{"#f-${{ inputs.user }}"},
		"within": record{"selector": "li:nth-child(${{ vars.five }})", "nth": "${{ loop.index }}"},
	})
	have := fmt.Sprintln(resolved.Target, resolved.Template.Within, resolved.Values, resolved.ComputedNth, err)
	const want = `{text: "a \"b\" ${{ 1 }}", exact: true, within: {selector: "li:nth-child(5)", nth: 3}, frame: "#f-tom"} ` +
		`{selector: "li:nth-child(${{ vars.five }})", nth: 3} [{vars.odd a "b" ${{ 1 }} 4} {inputs.user tom 7} {vars.five 5 17}] true <nil>` + "\n"
	if have != want {
		t.Errorf("have %swant %s", have, want)
	}
	// An empty has_text would otherwise widen the target to every row.
	for want, written := range map[string]record{
		"has_text is empty":      {"role": "row", "has_text": "${{ vars.none }}"},
		"is not an ARIA role":    {"role": "${{ vars.odd }}"},
		"nth is a whole number":  {"text": "a", "nth": "${{ 1.5 }}"},
		"exact is true or false": {"text": "a", "exact": "${{ 1 }}"},
	} {
		if _, err := newEnv().ResolveTarget(t.Context(), written); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %s", written, err, want)
		}
	}
}

// checkAnyTemplate is what holds for every text: no panic, places inside the text, and no wording of Go's.
func checkAnyTemplate(t *testing.T, template string) {
	t.Helper()
	length := utf8.RuneCountInString(template)
	parts, err := expr.Scan(template)
	if problem, ok := errors.AsType[*fault.Error](err); err != nil && (!ok || problem.Offset < 0 || problem.Offset > length) {
		t.Fatalf("%q gives %#v", template, err)
	}
	for _, part := range parts {
		if utf8.ValidString(template) && !strings.HasPrefix(string([]rune(template)[part.Offset:]), part.Expr+part.Text) {
			t.Errorf("%q has no %+v", template, part)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := newEnv().Render(ctx, template); err != nil {
		if words := goWording.FindString(err.Error()); words != "" && !strings.Contains(template, words) {
			t.Errorf("%q gives: %v", template, err)
		}
	}
}

var operand = regexp.MustCompile("@")

// randomExpression is well formed, and takes no care of kinds.
func randomExpression(random *rand.Rand, depth int) string {
	leaves := strings.Fields(`1 0 -2.5 "a" "é}}" nil true vars.five vars.text vars.none vars.rows vars.texts vars.order vars?.x page.url now() duration("1h")`)
	shapes := strings.Split(`@ + @;@ - @;@ * @;@ % @;@ == @;@ < @;@ in @;@ contains @;@ and @;(@) ?? (@);not (@);-(@);(@)..(@);[@, @];{a: @};(@) ? @ : @;`+
		`(@).id;(@)?.id;(@)[@];(@)?.[@];(@)[@:];(@).Year();(@).Add(@);len(@);sum(@);sort(@);max(@, @);join(@, @);trim(@);int(@);keys(@);first(@);take(@, @);date(@);`+
		`concat(@, @);toJSON(@);map(@, # + @);filter(@, @);sortBy(@, #);groupBy(@, #);text(@);number(@);attr(@, @);mean(@);split(@, @);abs(@);fromPairs(@)`, ";")
	if depth == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	return operand.ReplaceAllStringFunc(shapes[random.IntN(len(shapes))], func(string) string { return randomExpression(random, random.IntN(depth)) })
}

func TestNoTemplatePanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 3000 {
		template := "é ${{ " + randomExpression(random, 3) + " }}"
		if cut := random.IntN(len(template)); round%4 == 0 {
			template = template[:cut] + []string{"", "}}", "${{", `"`, "{", "\\"}[random.IntN(6)] + template[cut+1:]
		}
		checkAnyTemplate(t, template)
	}
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"${{ vars.five }}", `a ${{ {a: "}}"}.a }} b ${{ text("#a" + vars.odd) }}`, "${{ map(vars.rows, .id)?.[0] }}"} {
		f.Add(seed)
	}
	f.Fuzz(checkAnyTemplate)
}
