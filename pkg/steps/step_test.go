package steps_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

func TestACustomVerbWorksThroughStep(t *testing.T) {
	site := flowtest.Serve(t, flowtest.Pages{"/terms": `<input type="checkbox" onchange="hit('agreed'); out.textContent = 'token-4711'"><p id="out">none</p>`})
	effects := 0
	project := flowtest.NewProject(t, site)
	project.Options.Verbs = []steps.Verb{{
		Def: spec.VerbDef{Name: "agree", Summary: "Agree to the terms.", Example: "agree: input", Fields: []spec.Field{spec.TargetField("The box.")}},
		Run: steps.Func(func(ctx context.Context, step steps.Step) (any, error) {
			if step.Goto(ctx, "file:///nothing.html") == nil || step.Act(ctx, "target", steps.Action{Verb: "drop"}) == nil {
				t.Error("a local file or an unknown action was accepted")
			}
			err := errors.Join(step.Goto(ctx, "/terms"), step.Act(ctx, "target", steps.Action{Verb: "check"}), step.Expect(ctx, `text("#out") != "none"`))
			if err != nil {
				return nil, err
			}
			token, err := step.Eval(ctx, `text("#out")`)
			step.Hide(token.(string))
			step.Log("got " + token.(string))
			return nil, err
		}),
	}, {
		Def: spec.VerbDef{Name: "book", Summary: "Write to the books.", Example: "book:"},
		Run: steps.Func(func(ctx context.Context, step steps.Step) (any, error) {
			return nil, step.Effect(ctx, func() error { effects++; return errors.New("the database went away") })
		}),
	}}
	outcome := project.Run("steps:\n- agree: input\n- book:\n  retry: 2").Fails("the database went away")
	site.ExpectHits(t, "agreed")
	if notes := strings.Join(outcome.Steps[0].Notes, " "); notes != "got ***" || effects != 1 {
		t.Errorf("the notes are %q, and the effect ran %d times", notes, effects)
	}
}
