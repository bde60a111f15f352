// Command library runs flows from Go, with a verb of its own.
//
//	go run ./examples/library examples/library/testdata/pay.yaml
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

// fillIBAN enters an account number in groups of four, and gives what it entered.
var fillIBAN = steps.Verb{
	Def: spec.VerbDef{
		Name:    "fill_iban",
		Summary: "Fill a field with an IBAN, in groups of four.",
		Example: "fill_iban: {label: Account, iban: NO9386011117947}",
		Result:  "the text that was entered",
		Acts:    true,
		Fields: []spec.Field{
			spec.TargetField("The field."),
			{Name: "iban", Required: true, Doc: "The account number.", Example: "NO9386011117947"},
		},
	},
	Run: func(ctx context.Context, env steps.Env) (any, error) {
		args, err := env.Args(ctx)
		if err != nil {
			return nil, err
		}
		var grouped strings.Builder
		for i, character := range strings.ReplaceAll(args["iban"].(string), " ", "") {
			if i > 0 && i%4 == 0 {
				grouped.WriteByte(' ')
			}
			grouped.WriteRune(character)
		}
		return grouped.String(), env.Fill(ctx, "target", grouped.String())
	},
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(paths []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	outcome, err := runner.Run(ctx, paths, runner.Options{
		Verbs: []steps.Verb{fillIBAN},
		OnEvent: func(event runner.Event) {
			if event.Type == result.StepFinished {
				fmt.Println(event.Step.Verb, event.Step.Status)
			}
		},
	})
	if err != nil {
		return err
	}
	for _, flow := range outcome.Flows {
		if flow.Error != nil {
			return fmt.Errorf("%s:%d: %s", flow.File, flow.Error.Line, flow.Error.Message)
		}
		fmt.Println(flow.Name, flow.Outputs)
	}
	if outcome.Status != result.Passed {
		return fmt.Errorf("the run ended as %s", outcome.Status)
	}
	return nil
}
