package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

const flowStart = `name: %s
inputs:
  address: {}
  timeout: {}
timeout: 60s
browser:
  viewport: {width: 1280, height: 900}
steps:
  - goto: /pair/%[1]s/${{ inputs.address }}
`

// The probe marks the element as "wanted" on the old page only, so the selector breaks in every case.
const caseSteps = `  - script: prepare(%[1]q)
  - %[2]s
    id: case_%[3]d
    timeout: ${{ inputs.timeout }}
    fallback: local
    continue_on_error: true
`

var actions = map[string]string{"click": `click: "[wanted]"`, "fill": `fill: {selector: "[wanted]", value: "42"}`}

// runFlows repeats each heal as a step of a real flow, and replaces its outcome with what the page saw.
// A refusal needs no such check, since nothing is sent. A heal that is wrong in either counts as wrong.
func (b bench) runFlows(ctx context.Context, results []caseResult) error {
	r, err := runner.New(runner.Config{})
	if err != nil {
		return err
	}
	defer r.Close()
	var broken []error
	for _, now := range []pass{heal, removed} {
		due := slices.DeleteFunc(slices.Clone(results), func(r caseResult) bool { return r.ours[now].outcome == refused })
		if len(due) == 0 {
			continue
		}
		paths, err := writeFlows(filepath.Join(b.dir, string(now)), due)
		if err != nil {
			return err
		}
		learned, err := b.runPass(ctx, r, learn, paths, due)
		if err != nil {
			return err
		}
		healed, err := b.runPass(ctx, r, now, paths, due)
		if err != nil {
			return err
		}
		for _, c := range due {
			if first := learned[c.ID]; first.outcome != right {
				broken = append(broken, fmt.Errorf("%s did not pass on its old page: %s", c.ID, first.reason))
			}
			if c.ours[now].outcome != wrong {
				c.ours[now] = healed[c.ID]
			}
		}
	}
	return errors.Join(broken...)
}

// writeFlows writes one flow for each pair of pages. A step's id holds the index of its case.
func writeFlows(dir string, cases []caseResult) ([]string, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	var paths []string
	texts := map[string]string{}
	for i, c := range cases {
		path := filepath.Join(dir, c.pair.name+".yaml")
		if texts[path] == "" {
			paths, texts[path] = append(paths, path), fmt.Sprintf(flowStart, c.pair.name)
		}
		texts[path] += fmt.Sprintf(caseSteps, c.ID, actions[c.Action], i)
	}
	for path, text := range texts {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func (b bench) runPass(ctx context.Context, r *runner.Runner, now pass, paths []string, cases []caseResult) (map[string]attempt, error) {
	_, _ = fmt.Fprintf(b.log, "%s: %d steps in %d flows\n", now, len(cases), len(paths))
	timeout := b.timeout.String()
	if now == learn {
		timeout = "20s"
	}
	run, err := r.Run(ctx, runner.Request{
		Paths: paths, BaseURL: b.url, Workers: b.workers, Out: filepath.Join(b.dir, "results"),
		Inputs: map[string]any{"address": string(now), "timeout": timeout}, Getenv: func(string) string { return "" },
	})
	if err != nil {
		return nil, err
	}
	reasons := map[string]string{}
	for _, flow := range run.Flows {
		for _, step := range flow.Steps {
			reasons[step.ID] = reasonOf(step)
		}
	}
	acted, attempts := b.site.takeOutcomes(), map[string]attempt{}
	for i, c := range cases {
		a := attempt{refused, "in a flow: " + reasons[fmt.Sprintf("case_%d", i)]}
		if seen, ok := acted[c.ID]; ok {
			a.outcome = seen
		}
		attempts[c.ID] = a
	}
	return attempts, ctx.Err()
}

func reasonOf(step result.Step) string {
	var reasons []string
	if step.Heal != nil {
		reasons = append(reasons, step.Heal.To+": "+step.Heal.Reason)
	}
	for _, refusal := range step.Refusals {
		reasons = append(reasons, refusal.Element+": "+refusal.Reason)
	}
	if step.Error != nil {
		reasons = append(reasons, step.Error.Message)
	}
	return strings.Join(reasons, "; ")
}
