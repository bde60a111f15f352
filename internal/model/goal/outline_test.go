package goal_test

import (
	"strings"
	"testing"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
)

const mixedPage = `<table><tr><th>Entry<th>Debit<th>Credit<tr><td>Acme<td><td>797<tr><td colspan=3><a href=#>More</a></table>
	<div role=grid aria-rowcount=300 style="height: 60px; overflow: auto"><div style="height: 6000px"><div role=row><span role=gridcell>PO-0</span></div></div></div>
	<form><input aria-label=Username></form>
	<div role=dialog><button aria-label=Close>×</button></div>
	<select multiple aria-label=States><option selected>Ohio<option>Texas</select>
	<div style="position: absolute; left: -10000px"><button>Parked</button> Hidden words</div>
	<input readonly aria-label=Date>
	<div><label>Phone:</label> <input></div>
	<div id=calendar><span class=next-month style="cursor: pointer"><svg width=9 height=9></svg></span>
		<span tabindex=-1 aria-label="January 14">14</span><span tabindex=-1 aria-label="January 15" aria-selected=true>15</span></div>
	<script>calendar.addEventListener("click", () => {})</script>
	<canvas style="display: block; margin-top: 900px"></canvas> <p style="opacity: 0">Fades in when scrolled to</p>`

func TestTheOutlineIsTrue(t *testing.T) {
	t.Parallel()
	r := newFixture(t, mixedPage, gemini.Say(`{"answer": "", "cannotAnswer": "The chart is not in the screenshot."}`))
	r.run("extract: {ask: Which month is highest}\nas: answer").Fails("scroll to a chart")
	_, outline, _ := strings.Cut(r.model.Requests()[0].Newest(), "which is data:\n")
	const want = `table
 row [ref=e1]
  header "Entry"
  header "Debit"
  header "Credit"
 row [ref=e2]
  cell "Acme"
  cell [empty]
  cell "797"
 row [ref=e3]
  cell [spans 3 columns]
   link "More" [ref=e4]
grid [only 1 of its 300 rows are drawn, scrolls down: shows 0-60 of 6000 px] [ref=e5]
 row [ref=e6]
  gridcell "PO-0" [ref=e7]
form
 textbox "Username" [ref=e8]
dialog
 button "Close" [ref=e9]
listbox "States" [multiple] [ref=e10] = "Ohio" options: "Ohio | Texas"
textbox "Date" [readonly] [ref=e11]
text "Phone:"
textbox "Phone:" [ref=e12]
clickable [ref=e13] markup: "next-month"
clickable "January 14" [ref=e14] = "14"
clickable "January 15" [selected] [ref=e15] = "15"
canvas [not in the screenshot] [ref=e16]
text "Fades in when scrolled to"`
	if strings.TrimSpace(outline) != want {
		t.Errorf("the outline is:\n%s", outline)
	}
}

func TestThePictureIsTakenOnceAChartHasStoppedGrowing(t *testing.T) {
	t.Parallel()
	// The marker's colour is drawn in the last frame only.
	r := newFixture(t, `<canvas id=chart></canvas><button onclick="grow(performance.now())">Show</button><script>
		const grow = (began) => requestAnimationFrame((now) => {
			const pen = chart.getContext("2d"), done = now - began > 900;
			pen.fillStyle = done ? "`+green+`" : "black";
			pen.fillRect(0, 0, 50, 50);
			if (!done) grow(began);
		})</script>`, gemini.Yes(""))
	r.Run(small + "steps:\n  - goto: /\n  - click: button\n  - verify: It has grown").Passes()
	if _, _, atRest := r.model.Requests()[0].Find(green); !atRest {
		t.Error("the picture shows the chart while it grows")
	}
}

func TestAnAnswerIsModelJudgedUnlessThePageHoldsIt(t *testing.T) {
	t.Parallel()
	answers := []struct {
		json   string
		judged bool
	}{
		{`{"who": "acme ltd", "totals": [3482.6, 1200.5]}`, false}, {`{"who": "Acme Ltd", "totals": [482]}`, true},
		{`"Acme Limited"`, true}, {`true`, true}, {`[]`, true},
	}
	r := newFixture(t, `<p>Acme Ltd owes $3,482.60 and 1.200,50 €`)
	flow := small + "steps:\n  - goto: /\n"
	for _, answer := range answers {
		r.model.Script(gemini.Say(`{"answer": ` + answer.json + `}`))
		flow += "  - {extract: {ask: What, schema: {description: Anything}}, as: answer}\n"
	}
	for i, step := range r.Run(flow).Passes().Steps[1:] {
		if step.ModelJudged != answers[i].judged {
			t.Errorf("for %s, model-judged is %t", answers[i].json, step.ModelJudged)
		}
	}
}

func TestAQuoteIsCheckedAgainstThePageAsItWasSent(t *testing.T) {
	t.Parallel()
	t.Run("a toast that has gone", func(t *testing.T) {
		t.Parallel()
		r := newFixture(t, savePage+`<script>document.onclick = () => fetch("/asked").then(() => { out.textContent = ""; fetch("/changed") })</script>`, gemini.Plan(click("Save")))
		r.model.Script(r.changeDuring(gemini.Yes("Saved")))
		r.run("goal: Save").Passes()
		r.wantHits("save")
	})
	t.Run("an aria-label, which a replay looks for too", func(t *testing.T) {
		t.Parallel()
		r := newFixture(t, `<button aria-label=Unlocked onclick="ariaLabel = 'Locked'">x</button>`, gemini.Plan(click("Unlocked")), gemini.Yes("Locked"))
		if lastStep(r.run("goal: Lock it").Passes()).ModelJudged {
			t.Error("the new label did not count as evidence")
		}
		r.frozen("goal: Lock it")
	})
}
