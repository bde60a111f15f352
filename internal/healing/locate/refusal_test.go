package locate_test

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

func refusedBy(step result.Step, method result.Rung) bool {
	return slices.ContainsFunc(step.Refusals, func(r result.Refusal) bool { return r.Rung == method && r.Reason != "" })
}

func TestAControlThatIsGoneIsNotReplacedByItsNeighbour(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after, step string }{
		"Delete stands where Save was": {button("id=save", "Save"), button("mark id=delete", "Delete"), `click: "#save"`},
		"the next row has the button":  {rows("order", "1004", "1005", "1006"), rows("order", "1005", "1006"), `click: "#order1004"`},
		"only the next row is left": {
			rows("c", "1004", "1005"), rows("c", "1005"), "click: {role: button, name: Cancel, within: {role: row, has_text: Ann Lee}}",
		},
		"Previous remains": {button("", "Previous") + button("", "Next"), button("mark", "Previous"), "click: {role: button, name: Next}"},
		"another number":   {button("", "Page 2"), button("mark", "Page 3"), "click: {text: Page 2}"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, c.before, c.step).learned().becomes(c.after)
			before := a.lock()
			if step := a.run().Fails("GEMINI_API_KEY would allow one more try").Steps[1]; !refusedBy(step, result.ByLocal) || !isMarked(step, "refused") {
				t.Errorf("with no key: %+v", step)
			}
			a.withModel(geminitest.Point())
			if step := a.run().Fails("vision:", "refused button").Steps[1]; !refusedBy(step, result.ByVision) {
				t.Errorf("with the model: %+v", step)
			}
			a.saw()
			if a.lock() != before {
				t.Error("the lock changed")
			}

			unlearned := newApp(t, c.after, c.step)
			unlearned.withModel(geminitest.Point())
			unlearned.run().Fails("refused button")
			unlearned.saw()
		})
	}
}

func TestAnErrorPageRulesOutEveryMethod(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.becomes(settings("store")).learned()
	a.site.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		flowtest.WritePage(w, http.StatusServiceUnavailable, marking+settings("store mark"))
	})
	a.run().Fails("error page (HTTP 503)")
	gemini := a.withModel().Always(geminitest.Point())
	a.run().Fails("error page (HTTP 503)")
	a.saw()
	if calls := len(gemini.Requests()); calls > 0 {
		t.Errorf("%d model calls", calls)
	}
}

func TestAnErrorPageAfterAGoodOneIsNoticed(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`, "reload", `click: "#save"`).learned()
	a.becomes(settings("store")).learned()
	var loads atomic.Int32
	a.site.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		flowtest.WritePage(w, map[bool]int{true: http.StatusOK, false: http.StatusServiceUnavailable}[loads.Add(1) == 1], settings("store"))
	})
	a.run().Fails("flow.yaml:5", "error page (HTTP 503)")
	a.saw("Save")
}

func TestAnErrorPageThatSays200IsRefusedToo(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.becomes(`<h1>Something went wrong</h1><p>We could not load this page.</p>` + button("mark", "Try again"))
	a.withModel().Always(geminitest.Point())
	a.run().Fails(`error page (it says "Something went wrong")`)
	a.saw()
	a.becomes("<title>Error log</title>" + settings("store")).passesBy(result.ByLocal)
}

func TestTwoEquallyGoodCandidatesAreRefused(t *testing.T) {
	t.Parallel()
	a := newApp(t, button("id=save", "Save"), `click: "#save"`).learned()
	a.becomes(button("id=a", "Save") + button("id=b", "Save")).run().Fails("fits about as well")
	a.saw()
}

func TestTheSearchEndsWhenTheModelFindsNothing(t *testing.T) {
	t.Parallel()
	for says, reply := range map[string]geminitest.Reply{
		`it is not there: "only a heading"`:                geminitest.NotFound("only a heading"),
		`refused heading "Log in": it is nothing to click`: geminitest.Point(),
		"confirmation": geminitest.Flagged("this buys something", geminitest.Point()),
	} {
		a := newApp(t, `<h1 mark>Log in</h1><script>onclick = () => hit("page")</script>`, `click: "#login-button"`)
		a.withModel(reply)
		a.run().Fails(says)
		a.saw()
	}
}

func TestThePointMustSuitTheVerb(t *testing.T) {
	t.Parallel()
	for _, step := range []string{`fill: {selector: "#city", value: x}`, `select: {selector: "#city", option: x}`, `check: "#city"`} {
		a := newApp(t, button("mark", "City"), step)
		a.withModel(geminitest.Point())
		a.run().Fails("it is nothing to")
		a.saw()
	}
}

func TestTheModelIsNotAskedWithoutWordsOrPermission(t *testing.T) {
	t.Parallel()
	for step, says := range map[string]string{
		`click: "div > :nth-child(3)"`:      "nothing says what the element is",
		`{click: "#save", fallback: local}`: "fallback is local",
		"click: {text: Save, nth: 1}":       "the locator still matches",
	} {
		a := newApp(t, button("mark", "Save"), step)
		a.withModel()
		a.run().Fails(says)
	}
}

func TestOneOfSeveralTwinsNeedsWordsThatTellIt(t *testing.T) {
	t.Parallel()
	a := newApp(t, rows("c", "1003", "1005"), `click: "#cancel-ann"`)
	a.withModel().Always(geminitest.Point())
	a.run().Fails("nothing in the step says which is meant")
	a.becomes(rows("c", "1004", "1005")).passesBy(result.ByVision)
	a.saw("1004")
}
