package goal_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/testing/flowtest"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

const lockFile = "flow.yaml.lock"

// frozen runs a step as CI would, and wants it to pass from the lock alone.
func (r *fixture) frozen(step string, topLevel ...string) {
	r.t.Helper()
	r.dropKey()
	r.Options.Frozen = true
	outcome := r.run(step, topLevel...).Passes()
	if by := lastStep(outcome).ResolvedBy; by != result.ByLock || outcome.Healed {
		r.t.Errorf("the goal was resolved by %q, and healed is %t", by, outcome.Healed)
	}
}

const orderForm = `<label>Customer <input id=who></label> <label>Note <input id=note></label> <label>Key <input id=key type=password></label>
	<label>Size <select id=size><option>Small<option>Large</select></label>
	<button onclick="if (confirm('Sure?')) { hit([who.value, note.value, key.value, size.value]); out.textContent = 'Ordered for ' + who.value }">Order</button><p id=out></p>`

func TestASavedGoalReplaysWithOtherInputsAndNoModel(t *testing.T) {
	t.Parallel()
	const step = "goal: Order a Large one for ${{ inputs.name }} with the note by Friday and the key ${{ secrets.password }}"
	top := []string{twoSecrets, "inputs: {name: {default: Ann}}"}
	r := newFixture(t, orderForm, gemini.Plan(
		fill("Customer", "Ann"), fill("Note", "by Friday"), fill("Key", "${{ secrets.password }}"),
		gemini.Do("select", "combobox", "Size", "Large"), gemini.Do("accept_dialog", "", ""), click("Order"),
	), gemini.Yes("Ordered for Ann")).withSecrets()
	r.run(step, top...).Passes()
	lock := r.Read(lockFile)
	wantText(t, lock, `- fill: {label: Customer, exact: true, value: "${{ inputs.name }}"}`, "- dialog: accept", "confirming_text: Ordered for ${{ inputs.name }}")
	if strings.Contains(lock, "s3cret") || strings.Contains(lock, "Ann") {
		t.Errorf("the lock holds this run's values:\n%s", lock)
	}
	r.run(step, top...).Passes()
	if r.Read(lockFile) != lock {
		t.Error("a replay changed the lock")
	}
	r.Options.Inputs = map[string]any{"name": `Bo "${{ 1 }}"`}
	r.frozen(step, top...)
	r.wantCalls("plan verdict")
	rest := ",by Friday," + password + ",Large"
	r.wantHits("Ann"+rest, "Ann"+rest, `Bo "${{ 1 }}"`+rest)
}

func TestPointerActionsAreSavedAsSteps(t *testing.T) {
	t.Parallel()
	const step = "goal: Search for socks\nmode: computer\n" + untilSaved
	r := newFixture(t, `<a class=blue href="/search" target=_blank>Search</a>`,
		gemini.Call("click", args{"at": blue, "intent": "Open it [fixed]"}),
		gemini.Call("type_text_at", args{"at": green, "text": "socks", "press_enter": true, "intent": "Search [fixed]"}))
	r.site.Set("/search", paint+`<form onsubmit="hit(q.value); out.textContent = 'Saved'; return false"><input id=q class=green aria-label=Query></form><p id=out></p>`)
	r.run(step).Passes()
	r.frozen(step)
	r.wantHits("socks", "socks")
}

func TestAClickOnABoxIsSavedAsWhatItMeant(t *testing.T) {
	t.Parallel()
	const step = "goal: Subscribe\n" + untilSaved
	page := `<label><input type=checkbox id=box> News</label><button onclick="hit(box.checked); out.textContent = 'Saved'">Save</button><p id=out></p>`
	r := newFixture(t, page, gemini.Plan(gemini.Do("click", "checkbox", "News"), click("Save")))
	r.run(step).Passes()
	r.site.Set("/", strings.Replace(page, "id=box", "id=box checked", 1))
	r.frozen(step)
	r.wantHits("true", "true")
}

func TestAnAnswerServesOneActionOnly(t *testing.T) {
	t.Parallel()
	const step = "goal: Agree and save\n" + untilSaved
	asks := strings.Replace(savePage, "hit('save')", "hit(confirm('Also delete all?'))", 1)
	plan := gemini.Plan(gemini.Do("accept_dialog", "", ""), click("Agree"), click("Save"))
	r := newFixture(t, agreement+asks, plan, plan)
	r.run(step + "\nreplay: false").Passes()
	r.site.Set("/", agreement+savePage)
	r.run(step).Passes()
	r.site.Set("/", agreement+asks)
	r.run(step).Fails("unexpected confirm")
	r.wantHits("agree", "false", "agree", "save", "agree", "false")
}

func TestASavedStepStaysWithItsRow(t *testing.T) {
	t.Parallel()
	const step, inputs = "goal: Cancel ${{ inputs.order }}\n" + untilSaved, "inputs: {order: {default: PO-9}}"
	// There is one Cancel button when the goal is saved, and the model names no row.
	r := newFixture(t, `<table><tr><td>PO-9<td><button onclick="hit(9); out.textContent = 'Saved'">Cancel</button></table><p id=out></p>`, gemini.Plan(click("Cancel")))
	r.run(step, inputs).Passes()
	r.site.Set("/", ordersPage)
	r.Options.Inputs = map[string]any{"order": "PO-100"}
	r.frozen(step, inputs)
	r.Options.Inputs = map[string]any{"order": "PO-10"}
	r.run(step+"\ntimeout: 200ms", inputs).Fails("the saved goal broke")
	r.wantHits("9", "100")
}

func TestGoalsThatAreNotSaved(t *testing.T) {
	t.Parallel()
	const page = savePage + `<input aria-label=Note> <input aria-label=Key type=password> <input aria-label="Line 2">
		<canvas class=blue width=80 height=40 onclick="out.textContent = 'Saved'"></canvas> <button onclick="out.textContent = 'Saved as 1024'">Send</button>`
	saving := func(first ...gemini.Args) gemini.Reply { return gemini.Plan(append(first, click("Save"))...) }
	type replies = []gemini.Reply
	for name, test := range map[string]struct {
		step    string
		replies replies
		why     string
	}{
		"rests on data":      {"Save", replies{gemini.PlanWith(args{"dependsOnData": true}, click("Save")), gemini.Yes("Saved")}, "right on any day"},
		"pointer is silent":  {"Save\nmode: computer\n" + untilSaved, replies{gemini.Point()}, "right on any day"},
		"no postcondition":   {"Save", replies{saving(), gemini.Yes("Settings")}, "no postcondition"},
		"a number confirms":  {"Send", replies{gemini.Plan(click("Send")), gemini.Yes("Saved as 1024")}, "holds a number"},
		"typed from a page":  {"Save", replies{saving(fill("Note", "Settings")), gemini.Yes("Saved")}, "neither an input, a secret nor words from the goal"},
		"literal password":   {"Save with key abc", replies{saving(fill("Key", "abc")), gemini.Yes("Saved")}, "password field"},
		"input unused":       {"Save for ${{ inputs.a }}", replies{saving(), gemini.Yes("Saved")}, "no step uses ${{ inputs.a }}"},
		"inputs alike":       {"Save ${{ inputs.a }} of ${{ inputs.b }}", replies{saving(fill("Note", "2")), gemini.Yes("Saved")}, "twice"},
		"input in its label": {"Save ${{ inputs.a }}", replies{saving(fill("Line 2", "2")), gemini.Yes("Saved")}, "in part, or in another form"},
		"canvas":             {"Pick\nmode: computer\n" + untilSaved, replies{gemini.Call("click", args{"at": blue, "intent": "Pick [fixed]"})}, "canvas"},
		"replay is false":    {"Save\nreplay: false", replies{saving(), gemini.Yes("Saved")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newFixture(t, page, test.replies...)
			outcome := r.run("goal: "+test.step, "inputs: {a: {default: '2'}, b: {default: '2'}}").Passes()
			wantText(t, strings.Join(lastStep(outcome).Notes, "\n"), test.why)
			if _, err := os.Stat(filepath.Join(r.Dir, lockFile)); err == nil {
				t.Errorf("it was saved:\n%s", r.Read(lockFile))
			}
		})
	}
}

const (
	twoSteps  = "goal: Agree and save\n" + untilSaved + "\ntimeout: 300ms"
	agreement = `<button onclick="hit('agree')">Agree</button>`
)

// afterOneRun has run twoSteps once, and now serves another page.
func afterOneRun(t *testing.T, later string) *fixture {
	t.Helper()
	r := newFixture(t, agreement+savePage, gemini.Plan(click("Agree"), click("Save")))
	r.run(strings.Replace(twoSteps, "300ms", "10s", 1)).Passes()
	r.site.Set("/", later)
	return r
}

var renamed = agreement + strings.Replace(savePage, ">Save<", ">Apply<", 1)

func TestTheModelTakesOverWhereATargetIsGone(t *testing.T) {
	t.Parallel()
	r := afterOneRun(t, renamed)
	r.model.Script(gemini.Plan(click("Apply")))
	if outcome := r.run(twoSteps).Passes(); !outcome.Healed || lastStep(outcome).ResolvedBy != result.ByVision {
		t.Errorf("the take-over is not reported as a heal: %+v", lastStep(outcome))
	}
	r.wantTold(1, "replayed: click: {role: button, name: Agree, exact: true}", "no longer there")
	r.frozen(twoSteps)
	r.wantHits("agree", "save", "agree", "save", "agree", "save")
}

func TestBrokenReplaysThatTheModelLeavesAlone(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		page   string
		change func(*fixture)
		saying string
	}{
		"frozen":          {renamed, func(r *fixture) { r.Options.Frozen = true }, "not tried under --frozen"},
		"no key":          {renamed, (*fixture).dropKey, "GEMINI_API_KEY would let the model take over"},
		"fallback is off": {renamed, func(r *fixture) { r.Options.Fallback = locate.Off }, "fallback is off"},
		"no effect":       {agreement + "<button>Save</button>", func(*fixture) {}, "its postcondition does not hold"},
		"disabled":        {agreement + "<button disabled>Save</button>", func(*fixture) {}, "is disabled"},
		"error page": {"", func(r *fixture) {
			r.site.Handle("/", func(w http.ResponseWriter, _ *http.Request) { flowtest.WritePage(w, http.StatusBadGateway, "Down") })
		}, "error page"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := afterOneRun(t, test.page)
			test.change(r)
			r.run(twoSteps).Fails(test.saying)
			r.wantCalls("plan")
		})
	}
}

func TestABrokenReplayFirstWaitsForThePostcondition(t *testing.T) {
	t.Parallel()
	r := afterOneRun(t, `<button onclick="out.textContent = 'Saved'">Agree</button><p id=out></p>`)
	r.frozen(twoSteps)
}

func TestAReplayProvesNothingWhereItsPostconditionHeldBefore(t *testing.T) {
	t.Parallel()
	r := afterOneRun(t, agreement+"<button>Save</button> Saved")
	r.model.Script(gemini.No("That message is old"))
	r.run(twoSteps).Fails("That message is old")
	r.Options.Frozen = true
	r.run(twoSteps).Fails("holds before anything is done", "--frozen")
}

func TestReplayIsHeldToTheGuards(t *testing.T) {
	t.Parallel()
	other, requests := otherSite(t, "Saved")
	r := afterOneRun(t, agreement+`<button onclick="location = '`+other.URL+`'">Save</button><input aria-label=Note oninput="hit('typed')">`).withSecrets()
	r.run(twoSteps).Fails("leave the allowed origins")
	lock := r.Read(lockFile)
	for step, saying := range map[string]string{
		`fill: {label: Note, value: "${{ secrets.pin }}"}`: "which its goal does not name",
		`dialog: {accept: "${{ secrets.pin }}"}`:           "which its goal does not name",
		`upload: {label: Note, files: flow.yaml}`:          "not a file that the goal names",
		`script: hit('script')`:                            "cannot be replayed",
	} {
		r.Write(lockFile, strings.Replace(lock, "click: {role: button, name: Agree, exact: true}", step, 1))
		r.run(twoSteps, twoSecrets).Fails(saying)
	}
	if r.wantHits("agree", "save", "agree"); requests.Load() > 0 {
		t.Error("a request reached the other origin")
	}
}

func TestAReplayDoesNotSettleForALongerName(t *testing.T) {
	t.Parallel()
	const saves = ` onclick="hit('clicked'); out.textContent = 'Saved'">`
	row := func(order, cell string) string { return "<tr><td>Order " + order + "<td>" + cell }
	for name, test := range map[string]struct {
		goal, before, after string
		action              gemini.Args
	}{
		"of the control": {"Delete the draft", "<button" + saves + "Delete</button>", "<button" + saves + "Delete account</button>", click("Delete")},
		"of the field": {
			"Enter Ann", `<label>Name: <input oninput="hit('clicked'); out.textContent = 'Saved'"></label>`,
			`<label>Company name: <input oninput="hit('clicked'); out.textContent = 'Saved'"></label>`, fill("Name", "Ann"),
		},
		"of the row": {
			"Cancel PO-100", "<table>" + row("PO-100", "<button"+saves+"Cancel</button>") + "</table>",
			"<table>" + row("PO-100", "Shipped") + row("PO-1004", "<button"+saves+"Cancel</button>") + "</table>", click("Cancel"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			step := "goal: " + test.goal + "\n" + untilSaved
			r := newFixture(t, test.before+"<p id=out></p>", gemini.Plan(test.action))
			r.run(step).Passes()
			r.frozen(step)
			r.site.Set("/", test.after+"<p id=out></p>")
			r.run(step+"\ntimeout: 200ms").Fails("the saved goal broke", "not tried under --frozen")
			r.wantHits("clicked", "clicked")
		})
	}
}

func TestAReplayThatDidNothingProvesNothing(t *testing.T) {
	t.Parallel()
	// The message comes after the goal has begun, and before its first target is given up.
	r := afterOneRun(t, `<script>setTimeout(() => document.body.append("Saved"), 1000)</script>`)
	r.Options.Frozen = true
	r.run(strings.Replace(twoSteps, "300ms", "1500ms", 1)).Fails("--frozen")
}
