package goal_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	chat "github.com/rpa/rpa/internal/testing/chattest"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

// onLine is an action on the element whose line in the outline starts with these words.
func onLine(action, line string, more ...args) args {
	step := args{"action": action, "line": line}
	for _, fields := range more {
		maps.Copy(step, fields)
	}
	return step
}

// byRefs is a plan in which each action made by onLine has the ref of its line.
func byRefs(actions ...args) gemini.Reply {
	return func(request *gemini.Request) gemini.Response {
		for _, action := range actions {
			if line, ok := action["line"].(string); ok {
				action["ref"] = gemini.RefOf(request.Newest(), line)
			}
		}
		return gemini.Plan(actions...)(request)
	}
}

func TestAPlanReachesWhatHasNoNameAndEachIsSaved(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<textarea onchange="hit(value)"></textarea>
		<div><label>Date:</label> <input onchange="hit(value)"></div> <div><label>Phone:</label> <input></div>
		<div><label>State</label><select onchange="hit(value)"><option>Ohio<option>Texas</select></div>
		<input aria-label=Year value=2026 onkeyup="value.length == 4 && hit('keys ' + value)">
		<p><input type=checkbox onclick="hit('box')"><label ondblclick="hit('double')">Milk</label></p> <span tabindex=-1 aria-label="May 15" onclick="hit(15)">15</span>
		<div class="note note-editable" contenteditable onblur="hit(textContent)"><p>Old body</p></div>
		<div id=list style="height: 60px; overflow: auto" onscroll="hit(scrollTop)"><p style="height: 900px">Row 0</p></div>
		<div role=dialog><button aria-label=Close onclick="hit('cross')">×</button> <button onclick="hit('close'); out.textContent = 'Saved'">Close</button></div><p id=out></p>`,
		func(request *gemini.Request) gemini.Response {
			_, footer, _ := strings.Cut(request.Newest(), `button "Close"`)
			_, afterDay, _ := strings.Cut(request.Newest(), "May 15")
			return byRefs(
				onLine("fill", "textbox", args{"value": "Hello"}), fill("Date:", "03/15/2027"), gemini.Do("select", "combobox", "State", "Texas"),
				onLine("type", `textbox "Year"`, args{"value": "2027"}), gemini.Do("double_click", "", "Milk"), onLine("click", `clickable "May 15"`),
				args{"action": "fill", "ref": gemini.RefOf(afterDay, "textbox"), "value": "See you"}, gemini.Do("click", "textbox", "Phone"),
				args{"action": "scroll", "label": "Row 0", "value": "down", "pixels": 120}, args{"action": "click", "ref": gemini.RefOf(footer, `button "Close"`)},
			)(request)
		})
	const step = "goal: Write Hello, 03/15/2027, Texas, 2027 and See you\nmode: plan\nmax_turns: 1\n" + untilSaved
	r.run(step).Passes()
	r.frozen(step)
	once := []string{"Hello", "Texas", "03/15/2027", "keys 2027", "double", "15", "See you", "120", "close"}
	r.wantHits(append(once, once...)...)
	wantText(t, r.Read(lockFile), "{text: Close, exact: true}", ".note-editable", "count: 2", "{label: May 15, exact: true}")
}

func TestARefIsNotUsedAgainstItsLabelItsRowOrAChangedPage(t *testing.T) {
	t.Parallel()
	r := newFixture(t, ordersPage+`<script>fetch("/asked").then(() => { document.querySelector("td").textContent = "PO-2000"; fetch("/changed") })</script>`,
		byRefs(onLine("click", "button", args{"label": "Delete"})), byRefs(onLine("click", "button", args{"row": "PO-100"})), gemini.Plan(args{"action": "click", "ref": "e99"}))
	r.model.Script(r.changeDuring(byRefs(onLine("click", "button"))), gemini.PlanWith(args{"impossible": true}))
	r.run("goal: Cancel\nmode: plan\n" + untilSaved).Fails("cannot be reached")
	r.wantTold(4, `its ref is that of button "Cancel"`, "not in a row that holds", `no ref "e99"`, "has changed or left the page")
	r.wantHits()
}

func TestARefSurvivesARedraw(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<input aria-label=Note oninput="box.innerHTML += ''"><div id=box>`+savePage+`</div>`,
		byRefs(onLine("fill", "textbox", args{"value": "a"}), onLine("click", "button")))
	r.run("goal: Save\n" + untilSaved).Passes()
}

func TestAnImpossibleGoalCostsTwoCalls(t *testing.T) {
	t.Parallel()
	impossible := gemini.PlanWith(args{"impossible": true, "rationale": "Nothing deletes it."}, click("Save"))
	r := newFixture(t, savePage, impossible, gemini.No("It is still there"), impossible, gemini.Yes(""))
	r.run("goal: Delete this page").Fails("cannot be reached", "Nothing deletes it.")
	r.run("goal: Delete this page").Fails("cannot be reached")
	r.wantCalls("plan verdict plan verdict")
	r.wantHits()
}

func TestASecretCanBeChosenAsAnOption(t *testing.T) {
	t.Parallel()
	const step = "goal: Choose ${{ secrets.pin }}\n" + untilSaved
	r := newFixture(t, `<select aria-label=Account onchange="hit(value); out.textContent = 'Saved'"><option>None<option>pin-4711</select><p id=out></p>`,
		gemini.Plan(gemini.Do("select", "combobox", "Account", "***")), gemini.Plan(gemini.Do("select", "combobox", "Account", "${{ secrets.pin }}"))).withSecrets()
	r.run(step, twoSecrets).Passes()
	r.run(step, twoSecrets).Passes()
	r.frozen(step, twoSecrets)
	r.wantHits("pin-4711", "pin-4711", "pin-4711")
	r.wantUnsent("pin-4711")
}

func TestEveryStepWorksWithTheOtherProviders(t *testing.T) {
	t.Parallel()
	const page = `<input aria-label=Password onchange="hit(value)"><div style="height: 900px"></div><button onclick="hit('apply'); out.textContent = 'Saved'">Apply</button><p id=out></p>`
	answer := func(format, line string) chat.Reply {
		return func(request *chat.Request) chat.Response {
			return chat.Response{Text: fmt.Sprintf(format, gemini.RefOf(request.Text, line))}
		}
	}
	for i, service := range chat.Services {
		t.Run(service.Model, func(t *testing.T) {
			t.Parallel()
			server := service.Start(t,
				answer(`{"actions": [{"action": "replace_text", "ref": %q, "value": "${{ secrets.password }}"}]}`, "textbox"),
				answer(`{"actions": [{"action": "click", "ref": %q}]}`, "button"),
				answer(`{"answer": "found", "ref": %q}`, "button"),
				answer(`{"actions": [{"action": "click", "ref": %q}]}`, "button"), chat.Say(gemini.Yes("Saved").Text()),
				chat.Say(gemini.Yes("Saved").Text()), chat.Say(`{"answer": "Saved"}`), chat.Respond(chat.Response{Status: 402}))
			r := newFixture(t, page)
			r.Env, r.Options.Model = server.Env(), service.Model
			images := i == 0
			r.withSecrets().Run(fmt.Sprintf(`%s%s
vision: {images: %t}
steps:
  - goto: /
  - {goal: "Enter ${{ secrets.password }}", mode: computer, until: 'visible("text=Saved")'}
  - click: {describe: the Apply button}
  - goal: Apply again
  - verify: It is saved
  - {extract: {ask: What is it}, as: state}
  - verify: It is still saved`, small, twoSecrets, images)).Ends(result.Errored, "no credit")
			r.wantHits(password, "apply", "apply", "apply")
			for _, request := range server.Requests() {
				if strings.Contains(request.Text, "s3cret") || (request.PNG != nil) != images {
					t.Errorf("a request holds the secret, or has the wrong number of pictures:\n%s", request.Text)
				}
			}
		})
	}
}
