package goal_test

import (
	"testing"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
)

func TestTypingStopsWhenThePageTakesTheFocus(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<input class=green aria-label=Code oninput="value.length === 2 && other.focus()"><input id=other oninput="hit(value)">`,
		gemini.Call("type_text_at", args{"at": green, "text": "abcdef"}), gemini.Say("Done"))
	r.run("goal: Enter the code\nmode: computer\nuntil: value('.green') == 'ab'").Passes()
	r.site.ExpectHits(t)
}
