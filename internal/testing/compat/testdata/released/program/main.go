// Command program uses the library as a user of the release does: it has a verb of its own, tries that verb on a
// fake steps.Env, and then runs a flow with it.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

var shout = steps.Verb{
	Def: spec.VerbDef{
		Name: "shout", Summary: "Fill a field in capitals.", Example: "shout: {label: Word, word: hello}", Result: "the field's value", Acts: true,
		Fields: []spec.Field{spec.TargetField("The field."), {Name: "word", Required: true, Doc: "What to enter.", Example: "hello"}},
	},
	Run: func(ctx context.Context, env steps.Env) (any, error) {
		args, err := env.Args(ctx)
		if err != nil {
			return nil, err
		}
		if err := env.Fill(ctx, "target", strings.ToUpper(args["word"].(string))); err != nil {
			return nil, err
		}
		env.Log("on " + env.URL())
		return env.Script(ctx, "(tag) => document.querySelector(tag).value", "input")
	},
}

// fakeEnv stops compiling if steps.Env gains a method.
type fakeEnv struct{ filled string }

func (*fakeEnv) Args(context.Context) (map[string]any, error) {
	return map[string]any{"word": "fake"}, nil
}
func (*fakeEnv) Click(context.Context, string) error                { return nil }
func (f *fakeEnv) Fill(_ context.Context, _, text string) error     { f.filled = text; return nil }
func (*fakeEnv) Text(context.Context, string) (string, error)       { return "", nil }
func (f *fakeEnv) Script(context.Context, string, any) (any, error) { return f.filled, nil }
func (*fakeEnv) URL() string                                        { return "no page" }
func (*fakeEnv) Log(message string)                                 { fmt.Println(message) }

func main() {
	ctx := context.Background()
	fmt.Println(shout.Run(ctx, &fakeEnv{}))

	paths := []string{"shout.yaml"}
	var mistakes spec.Diagnostics
	if errors.As(runner.Validate(paths, runner.Options{}), &mistakes) {
		fmt.Println("without the verb: line", mistakes[0].Line)
	}
	run, err := runner.Run(ctx, paths, runner.Options{
		Verbs: []steps.Verb{shout}, Inputs: map[string]any{"word": "real"}, Getenv: os.Getenv, Out: os.Args[1], Timeout: time.Minute, Workers: 1, Frozen: true,
		OnEvent: func(event runner.Event) {
			if event.Type == result.StepFinished {
				fmt.Println(event.Step.Verb, event.Step.Status, event.Step.Notes)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Status, run.Flows[0].Outputs)
}
