package goal_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

func TestNeverGreenWithoutEvidence(t *testing.T) {
	t.Parallel()
	const page = savePage + `<button>Nothing</button> <p>Unsaved</p> <p hidden>Saved</p> <p style="opacity: 0">Saved</p>
		<p style="position: absolute; left: -9999px">Saved</p> <script>let n = 0</script> <button onclick="textContent = 'Count'; document.body.append(++n)">Count</button>`
	const briefly = "\ntimeout: 200ms\nuntil: visible(\"#out\")"
	inTurn := func(plan, verdict gemini.Reply) gemini.Reply {
		return func(r *gemini.Request) gemini.Response {
			if r.Kind() == "verdict" {
				return verdict(r)
			}
			return plan(r)
		}
	}
	done, nothing := gemini.Say("I have saved it."), gemini.Plan(click("Nothing"))
	for name, test := range map[string]struct {
		keys   string
		always gemini.Reply
		saying []string
	}{
		"plan claims success":      {"mode: plan" + briefly, gemini.Plan(), []string{"the model stopped, but the goal is not reached", "did not hold"}},
		"pointer claims success":   {"mode: computer" + briefly, done, []string{"the model stopped, but", "I have saved it.", "did not hold"}},
		"the verdict is no":        {"mode: computer", inTurn(done, gemini.No("No message shows")), []string{"the verdict was no: No message shows"}},
		"quote is not on page":     {"", inTurn(nothing, gemini.Yes("Saved")), []string{"confirming text is not on the page", `"Saved"`}},
		"empty plan reply":         {"", gemini.Say(""), []string{"answered with nothing"}},
		"empty pointer reply":      {"mode: computer", gemini.Say(""), []string{"answered with nothing"}},
		"empty verdict":            {"", inTurn(gemini.Plan(click("Save")), gemini.Say("")), []string{"answered with nothing"}},
		"plan loops":               {"", more(click("Nothing")), []string{"repeats itself on an unchanged page", `click button "Nothing"`}},
		"pointer loops":            {"mode: computer", gemini.Call("click", args{"x": 900, "y": 900}), []string{"repeats itself on an unchanged page"}},
		"out of turns":             {"max_turns: 3", more(click("Count")), []string{"not reached in 3 turns"}},
		"safety check with no tty": {"mode: computer", gemini.Flagged("It saves.", gemini.Point()), []string{"safety confirmation", "no terminal"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newFixture(t, page)
			r.model.Always(test.always)
			if calls := r.run("goal: Save\n" + test.keys).Fails(test.saying...).ModelCalls; calls > 5 {
				t.Errorf("it took %d calls to stop", calls)
			}
			if name != "empty verdict" {
				r.wantHits()
			}
		})
	}
}

func TestWhatCountsAsModelJudged(t *testing.T) {
	t.Parallel()
	for quote, judged := range map[string]bool{"Saved": false, "": true, "Settings": true, "typed by the model": true} {
		r := newFixture(t, savePage+"<input aria-label=Note>", gemini.Plan(fill("Note", "typed by the model"), click("Save")), gemini.Yes(quote))
		if got := lastStep(r.run("goal: Save").Passes()).ModelJudged; got != judged {
			t.Errorf("with the quote %q, model-judged is %t", quote, got)
		}
	}
}

func TestAWrongQuoteCanBeCorrectedOrLeftOut(t *testing.T) {
	t.Parallel()
	r := newFixture(t, savePage, gemini.Plan(click("Save")), gemini.Yes("All saved!"), gemini.Yes("Saved"))
	r.run("goal: Save\nreplay: false").Passes()
	r.model.Script(gemini.Plan(), gemini.Yes("Saved"), gemini.Yes(""))
	if !lastStep(r.run("goal: Save\nreplay: false").Passes()).ModelJudged {
		t.Error("a yes without a quote is not marked as model-judged")
	}
	r.wantHits("save")
}

func TestUntilThatHeldBeforeConfirmsNothing(t *testing.T) {
	t.Parallel()
	r := newFixture(t, savePage, gemini.Plan(), gemini.No("Not yet"), gemini.Plan(click("Save")), gemini.Yes("Saved"))
	outcome := r.run("goal: Save\nuntil: visible(\"h1\")").Passes()
	r.wantCalls("plan verdict plan verdict")
	wantText(t, strings.Join(outcome.Warnings, "\n"), "held before anything was done")
}

func TestUntilIsWaitedForSoThatNothingIsSentTwice(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<button onclick="hit('save'); setTimeout(() => out.textContent = 'Saved', 1200)">Save</button><p id=out></p>`, gemini.Plan(click("Save")))
	r.run("goal: Save\n" + untilSaved).Passes()
	r.wantHits("save")
}

func TestAServiceErrorIsNoVerdict(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"goal: Save", "verify: It is saved", "extract: {ask: What is saved}\nas: answer"} {
		r := newFixture(t, savePage)
		r.model.Always(gemini.Busy(503, time.Millisecond))
		r.run(step).Ends(result.Errored, "Gemini is unavailable")
		r.run(step, "vision: {max_calls: 0}").Ends(result.Errored, "vision.max_calls is 0")
		r.dropKey()
		r.run(step).Ends(result.Errored, "no API key", "GEMINI_API_KEY")
		r.Options.Frozen = true
		r.run(step).Fails("--frozen")
	}
}

func TestVerify(t *testing.T) {
	t.Parallel()
	r := newFixture(t, savePage, gemini.Yes("Settings"), gemini.Yes(""), gemini.No("It shows settings"), gemini.Yes("Invoices"), gemini.Yes("Invoices"))
	if lastStep(r.run("verify: This is the settings page").Passes()).ModelJudged || !lastStep(r.run("verify: The button is green").Passes()).ModelJudged {
		t.Error("only the verdict without a quote rests on the model's word")
	}
	r.run("verify: This is an invoice").Fails("judged the claim to be false", "It shows settings")
	r.run("verify: This is an invoice").Fails("confirming text is not on the page")
	r.wantTold(0, "This is the settings page")
}

func TestExtractByAsking(t *testing.T) {
	t.Parallel()
	const step = "extract: {ask: What is due, schema: {type: object, required: [total], properties: {total: {type: number, minimum: 0}}}}\nas: due"
	r := newFixture(t, "<p>Total: 12.00</p>", gemini.Say(`{"total": 12.0}`))
	outcome := r.run(step, "outputs: {due: '${{ vars.due }}'}").Passes()
	if want := map[string]any{"total": 12}; !reflect.DeepEqual(outcome.Outputs["due"], want) {
		t.Errorf("got %#v", outcome.Outputs)
	}
	r.wantTold(0, "What is due", "Total: 12.00")
	r.model.Always(gemini.Say(`{"total": "twelve"}`))
	r.run(step).Fails("does not fit the schema: at total")
}

// The list that is still loading holds another order, which was cancelled long ago.
func TestUntilThatComesToHoldByItselfConfirmsNothing(t *testing.T) {
	t.Parallel()
	const page = `<button class=green>Help</button><script>fetch("/asked").then(() => { document.body.append("PO-1 Cancelled"); fetch("/changed") })</script>`
	for name, test := range map[string]struct {
		mode  string
		first gemini.Reply
	}{
		"after a wait":     {"plan", more(gemini.Do("wait", "", ""))},
		"with no action":   {"plan", gemini.Plan()},
		"before a click":   {"plan", gemini.Plan(click("Help"))},
		"under a new look": {"computer", gemini.Call("take_screenshot", nil)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newFixture(t, page)
			r.model.Script(r.changeDuring(test.first))
			r.model.Always(gemini.No("PO-2 is still open"))
			outcome := r.run("goal: Cancel PO-2\nmax_turns: 1\nuntil: visible(\"text=Cancelled\")\nmode: " + test.mode).Fails("not reached")
			wantText(t, strings.Join(outcome.Warnings, "\n"), "held before anything was done")
		})
	}
}

func TestAnActionThatMayHaveTakenEffectIsNotLeftToTheModel(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<label><input type=checkbox onclick="hit('toggled'); return false"> Renew</label>`)
	r.model.Always(gemini.Plan(gemini.Do("check", "checkbox", "Renew")))
	r.run("goal: Renew\n"+untilSaved).Fails("did not change", "may have taken effect")
	r.wantCalls("plan")
	r.wantHits("toggled")
}
