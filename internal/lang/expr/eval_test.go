package expr_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
)

type record = map[string]any

// page answers each question with the question, and counts them.
type page struct {
	reads int
	err   error
}

func answer[T any](p *page, value T) (T, error) {
	p.reads++
	return value, p.err
}

func (p *page) URL(context.Context) (string, error)    { return answer(p, "https://a.test/x") }
func (p *page) Title(context.Context) (string, error)  { return answer(p, "Home") }
func (p *page) Status(context.Context) (int, error)    { return answer(p, 404) }
func (p *page) Dialog(context.Context) (string, error) { return answer(p, "Sure?") }
func (p *page) Errors(context.Context) ([]any, error)  { return answer(p, []any{}) }
func (p *page) Console(context.Context) ([]any, error) { return answer(p, []any{}) }
func (p *page) Tabs(context.Context) (int, error)      { return answer(p, 2) }

func (p *page) Text(_ context.Context, t target.Target) (string, error) {
	return answer(p, "text of "+t.String())
}

func (p *page) Value(_ context.Context, t target.Target) (string, error) {
	return answer(p, "value of "+t.Selector)
}

func (p *page) Selected(_ context.Context, t target.Target) (string, error) {
	return answer(p, "option of "+t.Selector)
}

func (p *page) Attr(_ context.Context, _ target.Target, name string) (*string, error) {
	return answer(p, map[string]*string{"href": new("/next")}[name])
}

func (p *page) Enabled(context.Context, target.Target) (bool, error) { return answer(p, true) }
func (p *page) Checked(context.Context, target.Target) (bool, error) { return answer(p, false) }

func (p *page) Texts(context.Context, target.Target) ([]string, error) {
	return answer(p, []string{"1", "2"})
}

func (p *page) Elements(_ context.Context, t target.Target) (int, error) {
	return answer(p, strings.Count(t.Selector, "li"))
}

func newEnv() *expr.Env {
	return &expr.Env{
		Inputs:  record{"user": "tom"},
		Secrets: map[string]string{"seed": "jbsw y3dp ehpk 3pxp", "empty": ""},
		Vars: record{
			"five": 5, "text": "5", "none": nil, "yes": true, "odd": `a "b" ${{ 1 }}`, "selector": "ul > li", "blank": " ",
			"order": record{"total": 12.5, "note": nil}, "rows": []any{record{"id": 1}, record{"id": 2}}, "texts": []any{"1", "2"},
		},
		Loop: &expr.Loop{Index: 3},
		Page: &page{},
	}
}

func TestValues(t *testing.T) {
	for source, want := range map[string]any{
		`inputs.user + "!"`: "tom!", `${{ vars.five }}`: 5, `loop.index`: 3, `vars["five"] == 5.0`: true,
		`7 / 2`: 3.5, `6 / 2 % 2`: 1, `5.5 % 2`: 1.5, `round(2.6)`: 3, `vars.rows[4 / 4].id`: 2, `vars.rows[-1].id`: 2, `-vars.five`: -5,
		`1 < vars.five < 9`: true, `1..3`: []any{1, 2, 3}, `vars.texts[1:]`: []any{"2"}, `let n = 2; n * n`: 4, `vars.yes ? "a" : "b"`: "a",
		`vars.order?.tax`: nil, `vars?.unset?.a.b`: nil, `vars.none?.a.b ?? "x"`: "x", `[1, vars.none?.a.b, 3]`: []any{1, nil, 3},
		`vars.order.note == nil`: true, `vars.none != "x"`: true, `"total" in vars.order`: true, `5 in ["a", 5]`: true, `nil in [1]`: false,
		`vars.rows == [{id: 1}, {id: 2}]`: true, `vars.order == {total: 12.5}`: false, `"tom" not matches "^x"`: true,
		`map(filter(vars.rows, .id > 1), .id)`: []any{2}, `sum(vars.rows, .id)`: 3, `uniq([1, "1", 1, [2], [2]])`: []any{1, "1", []any{2}},
		`groupBy(vars.rows, .id)["1"][0].id`: 1, `split("a,b", ",")[1]`: "b", `{1: "a"}`: record{"1": "a"},
		`string(1234567.0) + string(0.1 + 0.2)`: "12345670.3", `fromJSON("[9007199254740993]")`: []any{9007199254740993},
		`date("2026-03-01") - duration("24h")`: "2026-02-28T00:00:00Z", `date("2026-03-01").Format("02.01.")`: "01.03.",
		`number("$1,200.50")`: 1200.5, `number(5)`: 5, `urlencode("a b&c/é")`: "a%20b%26c%2F%C3%A9",
		`[page.url, page.title, page.status, page.dialog, page.tabs]`: []any{"https://a.test/x", "Home", 404, "Sure?", 2},
		`[value("a"), selected("a"), enabled("a"), checked("a")]`:     []any{"value of a", "option of a", true, false},
		`[attr("a", "href"), attr("a", "id"), texts("a")]`:            []any{"/next", nil, []any{"1", "2"}},
		`[elements("li li"), visible("li"), visible("a")]`:            []any{2, true, false},
		`text({role: "row", name: vars.five, nth: -1, within: "ul"})`: `text of {role: row, name: "5", nth: -1, within: "ul"}`,
		`value("#row-" + vars.five + vars.selector)`:                  `value of #row-5ul\20 \3e \20 li`,
		`value({selector: "[id='" + vars.odd + "']"})`:                `value of [id='a \22 b\22  ${{ 1 }}']`,
		`value(vars.selector + " a")`:                                 "value of ul > li a",
	} {
		if have, err := newEnv().Eval(t.Context(), source); err != nil || !reflect.DeepEqual(have, want) {
			t.Errorf("%s gives %#v, %v; want %#v", source, have, err, want)
		}
	}
}

// Each of these would hold, or quietly not hold, in plain expr.
func TestATypoNeverPasses(t *testing.T) {
	for source, want := range map[string]string{
		`vars.text`:                          `vars.text is the text "5", not true or false`,
		`vars.none`:                          "vars.none is null, not true or false",
		`not vars.none`:                      "vars.none is null, not true or false",
		`vars.yes and vars.five`:             "vars.five is the number 5, not true or false",
		`vars.order.totl != 1`:               `vars.order has no field "totl"`,
		`vars.order["totl"] != 1`:            `vars.order has no field "totl"`,
		`vars?.order.totl != 1`:              `has no field "totl"`,
		`(vars.order.totl ?? 1) == 1`:        `has no field "totl"`,
		`vars.order.note.text != "x"`:        `vars.order.note is null, so it has no "text"`,
		`none(vars.rows, .di == 1)`:          `has no field "di"`,
		`none(vars.rows, .id)`:               "is the number 1, not true or false",
		`none(vars.text, # == 1)`:            `none needs a list, but vars.text is the text "5"`,
		`vars.unset != 1`:                    "vars.unset is not set yet",
		`secrets.token != ""`:                "secrets.token has no value",
		`vars.rows[2] != nil`:                "vars.rows has no item 2: its length is 2",
		`vars.texts.length > 0`:              `vars.texts is a list, which has no field "length"`,
		`vars.text != 5`:                     `cannot compare the text "5" with the number 5`,
		`vars.five < vars.text`:              `cannot compare the number 5 with the text "5"`,
		`vars.yes != "true"`:                 `cannot compare true with the text "true"`,
		`1 not in vars.texts`:                `cannot compare the number 1 with the text "1"`,
		`vars.texts != [1, 2]`:               `cannot compare the text "1" with the number 1`,
		`vars.rows[0] != {id: "1"}`:          `cannot compare the number 1 with the text "1"`,
		`none(vars.texts, # == 1)`:           `cannot compare the text "1" with the number 1`,
		`vars.none not contains "x"`:         `contains cannot take null and the text "x"`,
		`attr("a", "id") not startsWith "x"`: "startsWith cannot take null",
		`vars.five not contains "5"`:         "contains cannot take the number 5",
		`"x" not in vars.none`:               "in cannot take",
		`vars.text + 1 == 6`:                 `+ cannot take the text "5" and the number 1`,
		`1 / (vars.five - 5) > 0`:            "cannot divide 1 by zero",
		`10 ** 400 > 0`:                      "no finite number",
		`"a" not matches vars.odd + "("`:     "not a regular expression",
		`not visible({text: vars.blank})`:    "the target's text is empty",
		`not visible({role: vars.text})`:     `"5" is not an ARIA role`,
		`number(vars.none) == 0`:             "number needs text, not null",
		`totp(secrets.empty) != ""`:          "totp needs the account's secret key",
		`upper(vars.five) != ""`:             "upper cannot take the number 5",
		`len(vars.none) == 0`:                "len cannot take null",
		`sum(vars.texts) > 0`:                "cannot compute text + a number",
		`$env != nil`:                        `unknown name "$env"`,
		`let f = text; f("a") != ""`:         "text is a function",
	} {
		verdict, err := newEnv().Condition(t.Context(), source)
		failure, ok := errors.AsType[*fault.Error](err)
		if !ok || verdict.Holds || !strings.Contains(failure.Message, want) || goWording.MatchString(failure.Message) {
			t.Errorf("%s gives %v, %v; want the error %s", source, verdict.Holds, err, want)
		}
	}
}

func TestAConditionKeepsWhatItSaw(t *testing.T) {
	seen := &page{}
	env := newEnv()
	env.Page = seen
	verdict, err := env.Condition(t.Context(), `page.status - 4 == vars.order.total or any(vars.texts, # == "3") or (false and visible("a"))`)
	want := `{false [{page.status 404} {page.status - 4 400} {vars.order.total 12.5} {vars.texts [1 2]} {any(vars.texts, # == "3") false}]}`
	if have := fmt.Sprint(verdict); err != nil || have != want || seen.reads != 1 {
		t.Errorf("have %s, %v after %d reads of the page; want %s after 1", have, err, seen.reads, want)
	}
}

func TestThePagesErrorsSurvive(t *testing.T) {
	gone := errors.New("gone")
	for _, source := range []string{`page.url == ""`, `all([1], text("a") == "")`, `attr("a", "b") == nil`, `not visible("a")`} {
		if _, err := (&expr.Env{Page: &page{err: gone}}).Condition(t.Context(), source); !errors.Is(err, gone) {
			t.Errorf("%s gives %v", source, err)
		}
	}
	for source, want := range map[string]string{"page.url": "no page", `text("a")`: "no page", "loop.index": "no loop"} {
		if _, err := new(expr.Env).Eval(t.Context(), source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", source, err)
		}
	}
}

func TestReadsPage(t *testing.T) {
	for source, want := range map[string]bool{
		`page.url == ""`: true, `${{ any(vars.a, visible(#)) }}`: true, `"a" | text() == ""`: true,
		`vars.page == vars.text`: false, `"page.url" == ""`: false, `number(vars.a) > 1`: false,
	} {
		if expr.ReadsPage(source) != want {
			t.Errorf("ReadsPage(%s) is not %v", source, want)
		}
	}
}

func TestACodeIsMadeKnownAsASecret(t *testing.T) {
	env, told := newEnv(), ""
	env.OnSecret = func(code string, _ time.Time) { told = code }
	code, err := env.RenderText(t.Context(), "${{ totp(secrets.seed) }}")
	if err != nil || code != told || !totp.Validate(code, "JBSWY3DPEHPK3PXP") {
		t.Errorf("the code is %q, %v, and the hook was told %q", code, err, told)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	const big = `let s = repeat("a", 900000); `
	doubled := `let a0 = ["a"]; `
	for i := range 60 {
		doubled += fmt.Sprintf("let a%d = [a%d, a%[2]d]; ", i+1, i)
	}
	for _, source := range []string{
		`1..1000000000`, `map(1..100000, 1..100000)`, `repeat("abcdefgh", 1000000000)`, `reduce(1..100, #acc + #acc, "a")`,
		`reduce(1..100, [#acc, #acc], 1)`, `reduce(1..100, concat(#acc, #acc), [1])`, doubled + "a60",
		big + `map(1..100000, upper(s))`, big + `map(1..100000, s)`, big + `replace(s, "a", s)`, big + `join(split(s, ""), s)`,
		big + `reduce(1..100, toJSON([#acc, #acc]), s)`, big + `map(1..1000, split(s, ""))`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := newEnv().Eval(t.Context(), source)
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), "too much memory") || allocated > 200 {
			t.Errorf("%.70s gives %v after %d MB", source, err, allocated)
		}
	}
}

func TestAnExpressionEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := newEnv().Eval(ctx, `let n = 1..100000; count(n, count(n, count(n, true) > 0) > 0)`)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("it ended with %v", err)
	}
}

func TestProgramsAreSharedSafely(t *testing.T) {
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			verdict, err := (&expr.Env{Vars: record{"n": i}}).Condition(t.Context(), `string(vars.n) matches "^[0-3]$"`)
			if err != nil || verdict.Holds != (i < 4) || verdict.Operands[0].Value != i {
				t.Errorf("run %d gives %v, %v", i, verdict, err)
			}
		})
	}
	runs.Wait()
}
