package engine_test

import (
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

func TestWhatFinallyKnowsAndWhatSentFalseTakesBack(t *testing.T) {
	const send, refuse = "{log: x, once: true}, ", "{fail: {message: refused, sent: false}}"
	for steps, want := range map[string]struct {
		status result.Status
		error  string
	}{
		"{log: x}":               {result.Passed, ""},
		"{skip: later}":          {result.Skipped, ""},
		send + "{fail: refused}": {result.InDoubt, "refused"},
		send + refuse:            {result.Failed, "refused"},
		send + send + refuse:     {result.InDoubt, "refused"},
		"{for_each: [1, 2], once: true, steps: [goto: /]}, " + refuse: {result.InDoubt, "refused"},
		"{once: true, steps: [goto: /, reload]}, " + refuse:           {result.Failed, "refused"},
	} {
		t.Run(steps, func(t *testing.T) {
			t.Parallel()
			// Older flows may have a variable of the name flow.
			outcome := flowtest.Run(t, flowtest.Serve(t, flowtest.Pages{"/": ""}), "steps: ["+steps+`]
finally:
  - log: '${{ flow.status }}:${{ map([1], flow.error)[0] }}:${{ let flow = {status: "own"}; flow.status }}'
`).Ends(want.status)
			if got := outcome.Steps[len(outcome.Steps)-1].Notes; len(got) != 1 || got[0] != string(want.status)+":"+want.error+":own" {
				t.Errorf("finally logged %q", got)
			}
		})
	}
}
