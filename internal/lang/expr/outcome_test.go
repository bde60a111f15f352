package expr_test

import (
	"testing"

	"github.com/rpa/rpa/internal/lang/expr"
)

func TestTheOutcomeIsKnownOnlyInFinally(t *testing.T) {
	for source, want := range map[string]string{
		"flow.status":                         "the flow has not ended here",
		"flow.state":                          `flow has no field "state"`,
		"flow":                                "flow needs one of its fields",
		"let flow = {status: 1}; flow.status": "",
	} {
		got := ""
		if _, problems := expr.Check(source, expr.Names{Unfinished: true}); problems != nil {
			got = problems[0].Message
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
