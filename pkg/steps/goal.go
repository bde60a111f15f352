package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/model/goal"
	"github.com/rpa/rpa/pkg/spec"
)

func goalVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "goal",
			Summary: "Have the model carry out a task given in words. `until` beside it decides success; otherwise the model judges a screenshot.",
			Example: "goal: Open last month's invoice\nuntil: page.url contains \"/invoices/\"",
			Short:   "task",
			Acts:    true,
			Fields: []spec.Field{
				{Name: "task", Place: spec.Bare, Required: true, Doc: "The task, in words."},
				{
					Name: "mode", Place: spec.Beside, Choices: []string{"auto", "plan", "computer"}, Default: "auto", Example: "plan",
					Doc: "`plan` acts through labels and roles, `computer` points at pixels, and `auto` plans first and points where labels do not reach.",
				},
				{
					Name: "max_turns", Type: spec.TypeInteger, Place: spec.Beside, Min: new(1), Default: 20, Example: "10",
					Doc: "The most turns that the model may take.",
				},
				{
					Name: "replay", Type: spec.TypeBoolean, Place: spec.Beside, Default: true, Example: "false",
					Doc: "Save the steps in the lock file, and replay them later with no model.",
				},
			},
		},
		Run: builtin(runGoal, "task"),
	}
}

func runGoal(ctx context.Context, s *stepenv.Step) (any, error) {
	return nil, goal.Run(ctx, s, func(ctx context.Context, download *browser.Download) (string, error) {
		return keepDownload(ctx, s, download, downloadsFolder)
	})
}
