package goal_test

import (
	"strings"
	"testing"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
)

// todoList shows each row's unnamed delete button only under the mouse.
const todoList = `<style>li {height: 44px} li .green {display: none; float: right} li:hover .green {display: block}</style><ul>
	<li><label>Buy milk</label><button class=green onclick="hit('milk')"></button>
	<li><label class=blue>Walk the dog</label><button class=green onclick="hit('dog'); out.textContent = 'Saved'"></button></ul><p id=out></p>`

func TestAnUnnamedButtonIsSavedByItsRow(t *testing.T) {
	t.Parallel()
	for mode, replies := range map[string][]gemini.Reply{
		"plan":     {gemini.Plan(gemini.Do("hover", "listitem", "", "", "Walk the dog"), gemini.Do("click", "button", "", "", "Walk the dog"))},
		"computer": {gemini.Call("move", args{"at": blue, "intent": "Show it [fixed]"}), gemini.Call("click", args{"at": green, "intent": "Delete [fixed]"})},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			step := "goal: Delete the todo \"Walk the dog\"\nmode: " + mode + "\n" + untilSaved
			r := newFixture(t, todoList, replies...)
			r.run(step).Passes()
			wantText(t, r.Read(lockFile), "click: {role: button, within: {role: listitem, has_text: Walk the dog}}")
			r.frozen(step)
			r.wantHits("dog", "dog")
		})
	}
}

func TestAFailedAttemptThatTypedNothingDoesNotPreventSaving(t *testing.T) {
	t.Parallel()
	const step = "goal: Save the year 2027\ntimeout: 2s\n" + untilSaved
	r := newFixture(t, `<input aria-label=Date readonly><input aria-label=Year>`+savePage, gemini.Plan(fill("Date", "2027-01-01")), gemini.Plan(fill("Year", "2027"), click("Save")))
	r.run(step).Passes()
	r.frozen(step)
}

func TestSelectAllAndTypingIsSavedAsAFill(t *testing.T) {
	t.Parallel()
	const step = "goal: Rename it to Oat milk\nmode: computer\n" + untilSaved
	r := newFixture(t, `<form onsubmit="hit(item.value); out.textContent = 'Saved'; return false"><input id=item class=green aria-label=Item value=Milk></form><p id=out></p>`,
		gemini.Together(gemini.Call("click", args{"at": green, "intent": "Focus [fixed]"}), gemini.Call("hotkey", args{"keys": "ctrl+a", "intent": "Select [fixed]"}),
			gemini.Call("type", args{"text": "Oat milk", "press_enter": true, "intent": "Type [fixed]"})))
	r.run(step).Passes()
	wantText(t, r.Read(lockFile), "fill: {role: textbox, name: Item, exact: true, value: Oat milk}")
	r.frozen(step)
	r.wantHits("Oat milk", "Oat milk")
}

// Earlier releases saved a button with an icon font without exact.
func TestASavedStepWithoutExactStillNeedsTheWholeName(t *testing.T) {
	t.Parallel()
	const step = "goal: Delete the draft\n" + untilSaved
	page := func(name string) string {
		return `<style>i::before {content: "\f1f8"}</style><button onclick="hit(textContent.trim()); out.textContent = 'Saved'"><i></i> ` + name + `</button><p id=out></p>`
	}
	r := newFixture(t, page("Delete"), gemini.Plan(click("Delete")))
	r.run(step).Passes()
	wantText(t, r.Read(lockFile), "name: Delete, exact: true")
	r.Write(lockFile, strings.Replace(r.Read(lockFile), ", exact: true", "", 1))
	r.site.Set("/", page("Delete (3)"))
	r.frozen(step)
	r.site.Set("/", page("Delete account"))
	r.run(step + "\ntimeout: 200ms").Fails("the saved goal broke")
	r.wantHits("Delete", "Delete (3)")
}

func TestWhichFileNamesMayBeUploaded(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<p id=a>.env</p><p id=b>notes.txt</p><p id=c>march</p><p id=d>april.pdf</p>`, gemini.BlockedPrompt("OTHER"))
	for _, name := range []string{".env", "notes.txt", "march.pdf", "invoices/april.pdf", "april.pdf", "given.txt", "my-notes.txt"} {
		r.Write(name, "")
	}
	r.Run(small + `inputs: {file: {default: given.txt}}
steps:
  - goto: /
  - set: {a: '${{ text("#a") }}', b: '${{ text("#b") }}', c: '${{ text("#c") }}', d: '${{ text("#d") }}'}
  - goal: Attach ${{ vars.a }} ${{ vars.b }} ${{ vars.c }}.pdf invoices/${{ vars.d }} ${{ inputs.file }} my-notes.txt`).Fails("blocked")
	r.wantTold(0, "may be uploaded:\n- given.txt\n- invoices/april.pdf\n- march.pdf\n- my-notes.txt\nPage address")
}
