package model_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/flowtest"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
)

// BenchmarkTurn is a goal's own cost for a turn of one click, at 1440x900 on a quiet page with a 30-row table:
// the time from one reply to the next request. The stand-in's own checking of a request is no part of it.
func BenchmarkTurn(b *testing.B) {
	page := `<button style="position: fixed; top: 0; right: 0; width: 200px; height: 90px" onclick="count.textContent++">Add</button>
		<h1 id=count>0</h1><table>` + strings.Repeat("<tr><td><a href=#>PO-1004</a><td>Packing tape<td>$340.00<td><button>Cancel</button>", 30)
	for mode, reply := range map[string]gemini.Reply{
		"plan":     gemini.PlanWith(gemini.Args{"moreStepsNeeded": true}, gemini.Do("click", "button", "Add")),
		"computer": gemini.Call("click", gemini.Args{"x": 950, "y": 50, "intent": "Add one [fixed]"}),
	} {
		b.Run(mode, func(b *testing.B) {
			answered := make(chan time.Time, b.N+1)
			model := gemini.New(b).Always(func(r *gemini.Request) gemini.Response {
				answered <- time.Now()
				return reply(r)
			})
			project := flowtest.NewProject(b, flowtest.Serve(b, flowtest.Pages{"/": page}))
			project.Env = model.Env()
			project.Run(fmt.Sprintf(`vision: {max_calls: %[1]d}
steps:
  - goto: /
  - {goal: Count, mode: %[2]s, max_turns: %[1]d, until: 'text("#count") == "%[1]d"'}`, b.N+1, mode)).Passes()
			var own time.Duration
			for _, request := range model.Requests()[1:] {
				own += request.Arrived.Sub(<-answered)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(own.Milliseconds())/float64(b.N), "ms/turn")
		})
	}
}
