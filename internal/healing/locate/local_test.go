package locate_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

func settings(saveID string) string {
	return `<h1>Settings</h1><form onsubmit="return false"><p>Change your details here.</p>` + button("id="+saveID, "Save") + button("id=help", "Help") + `</form>`
}

var saveAsLink = strings.NewReplacer("<button id=store", "<a href=# id=store", "Save</button>", "Save</a>").Replace(settings("store"))

func TestARenamedIDHealsLocallyAndThenFromTheLock(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	first := a.lock()
	if a.learned().lock() != first || !strings.Contains(first, "name: Save") {
		t.Fatalf("a second run changed the lock, or the first left no fingerprint:\n%s", a.lock())
	}

	step := a.becomes(settings("store")).passesBy(result.ByLocal)
	a.saw("Save")
	if step.Heal.From != `"#save"` || step.Heal.To != "{role: button, name: Save}" || !isMarked(step, "found") {
		t.Errorf("got %+v with pictures %v", step.Heal, step.Pictures)
	}

	// The heal follows base_url to another port.
	a.site, a.seen = flowtest.Serve(t, nil), 0
	a.Options.BaseURL = a.site.URL
	a.becomes(settings("store")).replays()
	a.saw("Save")

	a.becomes(settings("save")).passesBy(result.BySelector)
}

func TestAHealStaysOnItsOrigin(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.becomes(settings("store")).learned()
	other := flowtest.Serve(t, flowtest.Pages{"/": settings("store")})
	a.flow, a.Options.Frozen = strings.Replace(a.flow, "goto: /", "goto: "+other.URL, 1), true
	a.run().Fails("--frozen allows no new heal")
	other.ExpectHits(t)
}

func TestAFailingFlowWritesNothing(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`, "fail: stop")
	a.run().Fails("stop")
	if a.lock() != "" {
		t.Errorf("the lock holds\n%s", a.lock())
	}
}

func TestTheAuthorsElementWinsWhileThePageIsStillComing(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.becomes(settings("store")).learned()
	a.site.Handle("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(300 * time.Millisecond) })
	a.becomes(settings("store") + `<script>fetch("/slow").then(() => document.body.insertAdjacentHTML("beforeend", "<a id=save onclick=hit('own')>Own</a>"))</script>`)
	a.passesBy(result.BySelector)
	a.saw("own")
}

func TestWhatMayNotHeal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		step, says string
		fallback   locate.Fallback
	}{
		"--fallback off": {`click: "#save"`, "fallback is off", locate.Off},
		"fallback: off":  {`{click: "#save", fallback: off}`, "fallback is off", ""},
		"once":           {`{click: "#save", once: true}`, "a once step does not heal", ""},
		"extract":        {`extract: "#save"`, "nothing visible matched", ""},
		"wait":           {`wait: {selector: "#save"}`, "#save", ""},
		"assert":         {`assert: text("#save") == "Save"`, "nothing visible matches", ""},
		"computed nth":   {`click: {selector: "#save", nth: "${{ 0 }}"}`, "position comes from ${{ }}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, settings("save"), c.step).learned()
			a.withModel()
			a.Options.Fallback = c.fallback
			a.becomes(settings("store")).run().Fails(c.says)
			a.saw()
		})
	}
}

func TestAnOptionalStepIsSkippedAndNotHealed(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `{click: "#save", optional: true}`).learned()
	if status := a.becomes(settings("store")).run().Passes().Steps[1].Status; status != result.Skipped || a.lock() != "" {
		t.Errorf("the step is %s, and the lock holds %q", status, a.lock())
	}
}

func TestOnlyALocatorWithNoMatchHeals(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.withModel()
	a.becomes(settings("save") + button("id=save", "Twin")).run().Fails("2 elements match")
	a.becomes(settings("save disabled") + button("", "Save")).run().Fails("is disabled")
	a.becomes(settings("save") + `<div style="position:fixed;inset:0">Wait</div>`).run().Fails("is covered by")
	a.becomes(settings("store") + `<div style="position:fixed;inset:0">Wait</div>`).run().Fails(`button "Save" is covered by`)
	a.saw()
}

func TestDrift(t *testing.T) {
	t.Parallel()
	a := newApp(t, button("", "Save")+button("", "Delete"), `click: "button:nth-of-type(1)"`).learned()
	step := a.becomes(button("", "Delete")).run().Fails("has drifted", `button "Delete"`, "--forget 3").Steps[1]
	a.saw()
	if len(step.Refusals) != 1 || !isMarked(step, "refused") {
		t.Errorf("got %+v", step)
	}

	field := func(label string) string {
		return `<div><label>` + label + `</label> <input oninput="hit(value)" aria-label=` + label + `></div>`
	}
	form := newApp(t, field("City")+field("Street"), "fill: {role: textbox, nth: 0, value: Oslo}").learned()
	form.becomes(field("Name") + field("City") + field("Street")).run().Fails("has drifted")
	form.saw()

	list := newApp(t, rows("c", "1003", "1004"), "click: {role: button, nth: 0}").learned()
	list.becomes(rows("c", "1005", "1006")).passesBy(result.BySelector)
	list.saw("1005")
}

func TestWordsThatMatchTheirOppositeAreRefused(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"click: {role: button, name: Subscribe}", "click: text=Subscribe", `click: 'button:has-text("subscribe")'`} {
		a := newApp(t, button("", "Unsubscribe"), step)
		a.run().Fails(`matches only button "Unsubscribe"`, "the opposite")
		a.saw()
	}
	a := newApp(t, button("", "Delete"), "click: {role: button, name: Delete}").learned()
	a.becomes(button("", "Delete all")).run().Fails(`matches only button "Delete all"`)
	a.becomes(button("", "Delete draft")).passesBy(result.BySelector)
	a.saw("Delete draft")
}

func TestWordsThatWereAWholeNameAndNowMatchMoreGiveAWarning(t *testing.T) {
	t.Parallel()
	a := newApp(t, button("", "Delete"), "click: {role: button, name: Delete}").learned()
	for name, warnings := range map[string]int{"Delete draft": 1, "Delete": 0, "Delete (3)": 0, "Delete (Ctrl+D)": 0} {
		if got := a.becomes(button("", name)).run().Passes().Warnings; len(got) != warnings || warnings > 0 && !strings.Contains(got[0], name) {
			t.Errorf("%s gave the warnings %q", name, got)
		}
		a.saw(name)
	}
}

func TestATemplatedLocatorHealsForEveryRow(t *testing.T) {
	t.Parallel()
	a := newApp(t, rows("c", "1003", "1004", "1005"), `click: "#c${{ inputs.order }}"`)
	a.flow = "inputs: {order: {type: string}}\n" + a.flow
	order := func(number string) *app { a.Options.Inputs = map[string]any{"order": number}; return a }
	order("1003").learned().becomes(rows("x", "1003", "1004", "1005"))
	order("1004").passesBy(result.ByLocal)
	order("1005").replays()
	a.saw("1004", "1005")
	order("1006").run().Fails(`"1006"`)
	a.saw()
	for _, data := range []string{"1003", "1004", "Ann", "Bob"} {
		if strings.Contains(a.lock(), data) {
			t.Errorf("the lock holds %s:\n%s", data, a.lock())
		}
	}
}

func TestASecondRedesignHealsAgain(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.becomes(settings("store")).learned()
	a.becomes(saveAsLink)
	if to := a.passesBy(result.ByLocal).Heal.To; to != "{role: link, name: Save}" {
		t.Errorf("healed to %s", to)
	}
	a.becomes("<h1>Settings</h1>").run().Fails("the saved {role: link, name: Save} matches nothing")
}

func TestANewHealIsFoundAgainByItsOwnLocator(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.becomes(settings("store")).learned()
	// The heal's picture scrolls to the element, which is between the choice and the click.
	a.becomes(`<div style="height:2000px"></div>` + saveAsLink +
		`<script>addEventListener("scroll", () => { store.replaceWith(store.cloneNode(true)); hit("redrawn") }, {once: true})</script>`)
	a.passesBy(result.ByLocal)
	a.saw("redrawn", "Save")
}

func TestAFailedFingerprintDoesNotFailTheStep(t *testing.T) {
	t.Parallel()
	// A form's field hides the DOM method of the same name, from every script.
	a := newApp(t, strings.Replace(settings("save"), "<p>", "<input type=hidden name=getAttributeNames><p>", 1), `click: "#save"`)
	step := a.passesBy(result.BySelector)
	a.saw("Save")
	if notes := strings.Join(step.Notes, "\n"); !strings.Contains(notes, "no fingerprint was taken") || a.lock() != "" {
		t.Errorf("the notes are %q, and the lock holds %q", notes, a.lock())
	}
}

func TestBothEndsOfADragHeal(t *testing.T) {
	t.Parallel()
	board := func(id string) string {
		return `<h1>Board</h1><p><a href=# id=` + id + `1>Order card</a></p>` +
			`<button id=` + id + `2 ondragover="event.preventDefault()" ondrop="event.preventDefault(); hit('dropped')">Finished work</button>`
	}
	a := newApp(t, board("a"), `drag: {from: "#a1", to: "#a2"}`).learned()
	a.becomes(board("b")).passesBy(result.ByLocal)
	a.replays()
	a.saw("dropped", "dropped")
}

func TestASavedHealIsChecked(t *testing.T) {
	t.Parallel()
	a := newApp(t, rows("c", "1003", "1004"), `click: "#c1004"`).learned()
	a.becomes(rows("x", "1004")).passesBy(result.ByLocal)
	a.saw("1004")
	a.Options.Frozen = true
	a.becomes(rows("x", "1005")).run().Fails("lock:", `refused button "Cancel"`)
	a.saw()
}

func TestASavedHealIsNotTrustedByItsNameAlone(t *testing.T) {
	t.Parallel()
	section := func(title, text, control string) string {
		return `<section id=` + title + ` style="height: 600px"><h2>` + title + `</h2><p>` + text + `</p>` + control + `</section>`
	}
	team := func(name string) string {
		return section("team", "Colleagues may change everything", button(`id=staff class=wide`, name))
	}
	guests := func(id string) string { return section("guests", "Visitors can only read", button(`id=`+id, "Invite")) }
	a := newApp(t, guests("a")+team("Enrol"), `click: "#a"`).learned()
	a.becomes(guests("visitor") + team("Enrol")).passesBy(result.ByLocal)
	a.saw("Invite")
	a.Options.Frozen = true
	a.becomes(section("guests", "Closed", "")+team("Invite")).run().Fails("lock:", "it is another control")
	a.saw()
}

func TestABrokenHealIsNotBlamedOnTheAuthorsTarget(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), `click: "#save"`).learned()
	a.becomes(settings("store")).learned()
	a.Write("flow.yaml.lock", regexp.MustCompile(`to: .*`).ReplaceAllString(a.lock(), `to: {selector: "button["}`))
	a.Options.Frozen = true
	a.run().Fails("nothing visible matched", "lock:", "button[")
	a.becomes(settings("save")).passesBy(result.BySelector)
}

func TestASavedHealDoesNotMatchALongerNumber(t *testing.T) {
	t.Parallel()
	list := func(id, number string) string {
		return `<h1>Invoices</h1><ul><li><a href=# id=` + id + number + ` onclick="hit('` + number + `')">Invoice ` + number + ` for Ann Lee</a> due</ul>`
	}
	a := newApp(t, list("a", "12"), `click: "#a${{ inputs.n }}"`)
	a.flow, a.Options.Inputs = "inputs: {n: {type: string}}\n"+a.flow, map[string]any{"n": "12"}
	a.learned().becomes(list("b", "12")).passesBy(result.ByLocal)
	a.becomes(list("b", "123")).run().Fails("lock:", `does not bear "12"`)
	a.saw("12")
}

func TestStepsOfAUsedFlowHealInTheCallersLock(t *testing.T) {
	t.Parallel()
	a := newApp(t, settings("save"), "use: lib/save.yaml")
	a.Write("lib/save.yaml", `steps: [click: "#save"]`)
	if outcome := a.learned().becomes(settings("store")).run().Passes(); !outcome.Healed || !strings.Contains(a.lock(), "in: lib/save.yaml") {
		t.Errorf("healed: %v, and the lock holds\n%s", outcome.Healed, a.lock())
	}
}

func TestTheLockHoldsNoSecretAndNothingFromAField(t *testing.T) {
	t.Parallel()
	page := func(id string) string {
		return `<p>Signed in as Ann Lee</p><label>Note <input id=` + id + `1 value=prefilled></label>` + button("id="+id+"2 data-key=hunter2", "Send as hunter2")
	}
	a := newApp(t, page("a"), `fill: {selector: "#a1", value: typed}`, `click: "#a2"`)
	a.flow, a.Env = "secrets: {key: {env: KEY}}\n"+a.flow, map[string]string{"KEY": "hunter2"}
	a.learned().becomes(page("b")).passesBy(result.ByLocal)
	for _, private := range []string{"hunter", "prefilled", "typed", "Ann"} {
		if strings.Contains(a.lock(), private) {
			t.Errorf("the lock holds %s:\n%s", private, a.lock())
		}
	}
}
