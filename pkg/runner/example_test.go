package runner_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

// project gives a flow on the disk, and options for a site of one page.
func project(flow string) (paths []string, options runner.Options, remove func()) {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	path := filepath.Join(dir, "flow.yaml")
	if err := os.WriteFile(path, []byte(flow), 0o644); err != nil {
		panic(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<h1>Hello</h1><label>Name <input></label>
			<button onclick="document.querySelector('h1').append(', ', document.querySelector('input').value)">Greet</button>`)
	}))
	return []string{path}, runner.Options{BaseURL: site.URL, Out: filepath.Join(dir, "results")}, func() {
		site.Close()
		_ = os.RemoveAll(dir)
	}
}

func ExampleValidate() {
	paths, options, remove := project("steps:\n  - clik: button")
	defer remove()

	if mistakes, invalid := errors.AsType[spec.Diagnostics](runner.Validate(paths, options)); invalid {
		for _, mistake := range mistakes {
			fmt.Printf("%d:%d: %s\n", mistake.Line, mistake.Col, mistake.Hint)
		}
	}
	// Output: 2:5: did you mean click?
}

func ExampleRun() {
	paths, options, remove := project(`
inputs: {name: {}}
steps:
  - goto: /
  - fill: {label: Name, value: "${{ inputs.name }}"}
  - click: {role: button, name: Greet}
outputs:
  greeting: ${{ text("h1") }}`)
	defer remove()

	options.Inputs = map[string]any{"name": "Tom"}
	options.OnEvent = func(event runner.Event) {
		if event.Type == result.StepFinished {
			fmt.Println(event.Step.Verb, event.Step.Status)
		}
	}
	run, err := runner.Run(context.Background(), paths, options)
	if err != nil {
		panic(err)
	}
	fmt.Println(run.Status, run.Flows[0].Outputs["greeting"])
	// Output:
	// goto passed
	// fill passed
	// click passed
	// passed Hello, Tom
}

func ExampleRun_cancel() {
	paths, options, remove := project("steps: [{wait: 10m}]\nfinally: [{log: cleaning up}]")
	defer remove()

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	options.OnEvent = func(event runner.Event) {
		switch {
		case event.Type == result.StepStarted && event.Step.Verb == "wait":
			cancel()
		case event.Type == result.Logged:
			fmt.Println(event.Message)
		}
	}
	run, err := runner.Run(ctx, paths, options)
	if err != nil {
		panic(err)
	}
	fmt.Println(run.Status)
	// Output:
	// cleaning up
	// interrupted
}

func ExampleRun_customVerb() {
	paths, options, remove := project(`
steps:
  - goto: /
  - shout: {role: heading, times: 2}
    as: loud
  - shout: h1
    until: vars.loud == "hello"`)
	defer remove()

	options.Verbs = []steps.Verb{{
		Def: spec.VerbDef{
			Name: "shout", Summary: "Read an element in capitals.", Example: "shout: h1", Result: "the text",
			Fields: []spec.Field{
				spec.TargetField("The element to read."),
				{Name: "times", Type: spec.TypeInteger, Default: 1, Doc: "How many exclamation marks.", Example: "2"},
			},
		},
		Run: func(ctx context.Context, env steps.Env) (any, error) {
			args, err := env.Args(ctx)
			if err != nil {
				return nil, err
			}
			text, err := env.Text(ctx, "target")
			return strings.ToUpper(text) + strings.Repeat("!", args["times"].(int)), err
		},
	}}
	run, err := runner.Run(context.Background(), paths, options)
	if err != nil {
		panic(err)
	}
	// A flow that fails is no error: the result says how.
	failure := run.Flows[0].Error
	fmt.Println(run.Status, "at line", failure.Line)
	fmt.Println(failure.Details[1].Text)
	// Output:
	// failed at line 7
	// vars.loud = "HELLO!!"
}
