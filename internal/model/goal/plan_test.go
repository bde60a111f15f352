package goal_test

import (
	"bytes"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/internal/tools/demo"
	"github.com/rpa/rpa/pkg/result"
)

func TestLogInWithThePrintedCredentials(t *testing.T) {
	t.Parallel()
	for until, calls := range map[string]string{"": "plan verdict", "\nuntil: page.url contains \"/orders\"": "plan"} {
		portal := demo.New()
		server := httptest.NewServer(portal)
		defer server.Close()
		r := newFixture(t, "", gemini.Plan(fill("Username", demo.User), fill("Password", demo.Password), click("Log in")), gemini.Yes("Log out"))
		r.Options.BaseURL = server.URL
		outcome := r.run("goal: Log in with the credentials printed on the page" + until).Passes()
		r.wantCalls(calls)
		r.wantTold(0, demo.Password, `textbox "Username"`, `button "Log in"`)
		step := lastStep(outcome)
		if portal.State().Logins != 1 || step.ModelJudged || step.ResolvedBy != result.ByVision || outcome.ModelCalls != len(strings.Fields(calls)) {
			t.Errorf("%d logins after %+v", portal.State().Logins, step)
		}
		for i, call := range step.ModelCalls {
			saved, err := os.ReadFile(filepath.Join(outcome.Out, call.Picture))
			if err != nil || !bytes.Equal(saved, r.model.Requests()[i].Pictures()[0]) {
				t.Errorf("%s is not the picture that the model saw: %v", call.Picture, err)
			}
		}
	}
}

func TestPlansOverSeveralPagesWithEveryAction(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<a href="/form">Open the form</a>`,
		more(gemini.Do("click", "link", "open the form")),
		gemini.Plan(
			gemini.Do("select", "combobox", "Size", "Large"), gemini.Do("check", "checkbox", "Gift"), gemini.Do("uncheck", "checkbox", "News"),
			gemini.Do("hover", "button", "Menu"), gemini.Do("upload", "button", "Receipt", "my receipt.txt"), gemini.Do("scroll", "", "", "down"),
			fill("Name", "Ann"), gemini.Do("press", "textbox", "Name", "return"),
		))
	r.Write("my receipt.txt", "paid")
	r.site.Set("/form", `<form onsubmit="hit(who.value); out.textContent = 'Saved'; return false" style="height: 3000px">
		<label>Size <select onchange="hit(value)"><option>Small<option>Large</select></label>
		<label><input type=checkbox onchange="hit('gift ' + checked)"> Gift</label>
		<label><input type=checkbox checked onchange="hit('news ' + checked)"> News</label>
		<button type=button onmouseenter="hit('hover'); onmouseenter = null">Menu</button>
		<label>Receipt <input type=file onchange="hit(files[0].name)"></label>
		<label>Name: * <input id=who></label></form><p id=out></p>
		<script>addEventListener("scroll", () => hit("scroll"), {once: true})</script>`)
	r.run("goal: Order a large gift with \"my receipt.txt\"\n"+untilSaved, "vision: {context: Gifts are called presents}").Passes()
	r.wantHits("Large", "gift true", "news false", "hover", "my receipt.txt", "scroll", "Ann")
	r.wantTold(1, "done: click link", `options: "Small | Large"`, `checkbox "News" [checked]`)
	wantText(t, r.model.Requests()[1].Text(), "Gifts are called presents")
}

func TestFailureAndNoFeedTheNextPlan(t *testing.T) {
	t.Parallel()
	r := newFixture(t, savePage+`<button onclick="hit('unsubscribe')">Unsubscribe</button><button onclick="hit('preview')">Preview</button>`,
		gemini.Plan(click("Subscribe"), click("Save")), gemini.Plan(click("Preview")), gemini.No("It is only previewed"),
		gemini.Plan(click("Save")), gemini.Yes("saved"))
	r.run("goal: Save").Passes()
	r.wantHits("preview", "save")
	r.wantTold(1, `failed: click button "Subscribe"`, "no visible element has that label")
	r.wantTold(3, "It is only previewed")
}

const ordersPage = `<table>
	<tr><td>PO-1004<td><button onclick="hit('1004'); out.textContent = 'Saved'">Cancel</button>
	<tr><td>PO-100<td><button onclick="hit('100'); out.textContent = 'Saved'">Cancel</button>
	<tr><td>PO-7<td>Shipped</table><p id=out></p>`

func TestRowsTellLikeControlsApart(t *testing.T) {
	t.Parallel()
	inRow := func(row string) gemini.Reply { return gemini.Plan(gemini.Do("click", "button", "Cancel", "", row)) }
	r := newFixture(t, ordersPage, inRow(""), inRow("PO-7"), inRow("PO-100"))
	r.run("goal: Cancel an order\nmode: plan\n" + untilSaved).Passes()
	r.wantHits("100")
	r.wantTold(2, "2 elements fit", "stands in a row")
}

func TestPlansReachIntoFramesAndShadowRoots(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<div id=host></div><iframe src="/inner"></iframe><iframe src="/inner" hidden></iframe>
		<script>host.attachShadow({mode: "open"}).innerHTML = "<div onclick=\"hit('shadow')\">Expand</div>"</script>`,
		gemini.Plan(gemini.Do("click", "clickable", "Expand"), click("Save")), gemini.Yes("Saved"))
	r.site.Set("/inner", savePage)
	if lastStep(r.run("goal: Save").Passes()).ModelJudged {
		t.Error("new text in a frame did not count as evidence")
	}
	r.wantHits("shadow", "save")
}

func TestAutoPointsWhereLabelsDoNotReach(t *testing.T) {
	t.Parallel()
	const canvas = `<canvas class=green width=80 height=40 onclick="hit('canvas'); out.textContent = 'Saved'"></canvas><p id=out></p>`
	needsPointer, missing := gemini.PlanWith(gemini.Args{"needsPointer": true}), gemini.Plan(click("Swatch"))
	for calls, plans := range map[string][]gemini.Reply{"plan computer": {needsPointer}, "plan plan computer": {missing, missing}} {
		r := newFixture(t, canvas, append(plans, gemini.Point())...)
		r.run("goal: Pick green\n" + untilSaved).Passes()
		r.wantCalls(calls)
		r.wantHits("canvas")
	}
	newFixture(t, canvas, needsPointer).run("goal: Pick green\nmode: plan\n"+untilSaved).Fails("more than labels can reach", "mode: auto")
}

func TestDialogsDownloadsAndTabsAreReportedToTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	r := newFixture(t, `<button onclick="hit(confirm('Really delete?'))">Delete</button> <a href="/file" download="a.txt">File</a>
		<a href="/help" target=_blank>Help</a>`+savePage,
		more(click("Delete")), more(gemini.Do("accept_dialog", "", ""), click("Delete"), gemini.Do("click", "link", "File")),
		more(gemini.Do("click", "link", "Help")), gemini.Plan(gemini.Do("back", "", ""), click("Save")))
	r.site.Set("/file", "content")
	r.site.Set("/help", "<h1>How to save</h1>")
	r.run("goal: Tidy up\n" + untilSaved).Passes()
	r.wantHits("false", "true", "save")
	r.wantTold(1, `(confirm), which was dismissed: "Really delete?"`)
	r.wantTold(3, `"a.txt" was downloaded`, "a new tab opened", "How to save")
	if _, err := os.Stat(filepath.Join("downloads", "a.txt")); err != nil {
		t.Error(err)
	}
}

func TestHandlersClearTheWayForAGoal(t *testing.T) {
	t.Parallel()
	r := newFixture(t, savePage+`<dialog id=d><button onclick="hit('accept'); d.close()">Accept</button></dialog><script>d.showModal()</script>`, gemini.Point())
	r.run("goal: Save\nmode: computer\n"+untilSaved, `handlers: [{when: dialog, steps: [{click: "dialog button"}]}]`).Passes()
	r.wantHits("accept", "save")
}

func TestOutlineOfALongPageIsThePartInView(t *testing.T) {
	t.Parallel()
	r := newFixture(t, "<p>The top</p>"+strings.Repeat("<p>"+strings.Repeat("filler ", 30), 600)+"<p id=end>The end</p><script>end.scrollIntoView()</script>", gemini.Yes("The top"))
	r.run("verify: It is long").Passes()
	r.wantTold(0, "The end", "more comes before this")
	if told := r.model.Requests()[0].Newest(); len(told) > 50_000 || strings.Contains(told, "The top") {
		t.Errorf("the outline has %d bytes", len(told))
	}
}
