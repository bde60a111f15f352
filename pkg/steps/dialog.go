package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func dialogVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "dialog",
			Summary: "Say how to answer the next alert, confirm or prompt. It stands before the step that opens the dialog, and answers that one only.",
			Example: "dialog: accept",
			Short:   "answer",
			OneOf:   []string{"answer", "accept"},
			Fields: []spec.Field{
				{Name: "answer", Place: spec.Bare, Choices: []string{"accept", "dismiss"}, Doc: "The button to press."},
				{Name: "accept", Doc: "The text to give to a prompt.", Example: "Tom"},
			},
		},
		Run: builtin(runDialog),
	}
}

func runDialog(ctx context.Context, s *stepenv.Step) (any, error) {
	answer := browser.Answer{Accept: s.Args.Text("answer") != "dismiss"}
	if s.Args.Has("accept") {
		answer.Text = new(s.Args.Text("accept"))
	}
	return nil, s.Page.Dialogs.Expect(ctx, answer)
}
