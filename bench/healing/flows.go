package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

// The probe marks the element as "wanted" on the old page only, so the selector breaks in every case.
const flowText = `name: %[1]s
timeout: 60s
browser:
  viewport: {width: 1280, height: 900}
steps:
  - goto: /case/%[1]s
  - script: window.staged
  - %[2]s
    timeout: ${{ inputs.patience }}
    fallback: local
inputs:
  patience: {}
`

var actions = map[string]string{"click": `click: "[wanted]"`, "fill": `fill: {selector: "[wanted]", value: "42"}`}

type bench struct {
	options
	site     *site
	url, dir string
	log      io.Writer
}

// An attempt is how one case ended in one pass, for the runner and for the baseline.
type attempt struct {
	ours, baseline outcome
	reason         string
}

type caseResult struct {
	testCase
	attempts map[pass]attempt
}

// measure records each case's fingerprint, and then runs the two passes that count, each from those same locks.
// A case whose page or flow broke down is left out of the results and is in the error.
func (b bench) measure(ctx context.Context, cases []testCase) ([]caseResult, error) {
	recorded, flows, err := b.runPass(ctx, record, cases)
	if err != nil {
		return nil, err
	}
	var results []caseResult
	var broken []error
	for _, c := range cases {
		if flow := flows[c.ID]; flow.Status != result.Passed || recorded[c.ID].Acted != right {
			broken = append(broken, fmt.Errorf("%s did not pass on its old page: %s", c.ID, failureOf(flow)))
			continue
		}
		results = append(results, caseResult{c, map[pass]attempt{}})
	}
	for _, now := range []pass{heal, removed} {
		due := dueIn(now, results)
		reports, flows, err := b.runPass(ctx, now, due)
		if err != nil {
			return nil, err
		}
		results = slices.DeleteFunc(results, func(r caseResult) bool {
			flow, ran := flows[r.ID]
			if !ran {
				return false
			}
			if r.attempts[now], err = judge(recorded[r.ID].Sighting, reports[r.ID], flow); err != nil {
				broken = append(broken, fmt.Errorf("%s, pass %s: %w", r.ID, now, err))
			}
			return err != nil
		})
	}
	return results, errors.Join(broken...)
}

func dueIn(now pass, results []caseResult) []testCase {
	var due []testCase
	for _, r := range results {
		if now == heal || r.survives() {
			due = append(due, r.testCase)
		}
	}
	return due
}

func (b bench) runPass(ctx context.Context, now pass, cases []testCase) (map[string]*report, map[string]result.Flow, error) {
	reports, flows := b.site.begin(now), map[string]result.Flow{}
	if len(cases) == 0 {
		return reports, flows, nil
	}
	_, _ = fmt.Fprintf(b.log, "%s: %d flows\n", now, len(cases))
	paths, err := b.writeFlows(now, cases)
	if err != nil {
		return nil, nil, err
	}
	patience := b.timeout.String()
	if now == record {
		patience = "60s"
	}
	run, err := runner.Run(ctx, paths, runner.Options{
		BaseURL: b.url, Workers: b.workers, Out: filepath.Join(b.dir, "results"),
		Inputs: map[string]any{"patience": patience}, Getenv: func(string) string { return "" },
	})
	if err != nil {
		return nil, nil, err
	}
	for _, flow := range run.Flows {
		flows[flow.Name] = flow
	}
	return reports, flows, ctx.Err()
}

// writeFlows gives each pass a folder of its own, so that no heal of one pass is in the locks of the next.
func (b bench) writeFlows(now pass, cases []testCase) ([]string, error) {
	dir := filepath.Join(b.dir, string(now))
	if now != record {
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(b.dir, string(record)))); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	var paths []string
	for _, c := range cases {
		path := filepath.Join(dir, c.ID+".yaml")
		if err := os.WriteFile(path, fmt.Appendf(nil, flowText, c.ID, actions[c.Action]), 0o600); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// judge goes by what the page saw. The runner's result only has to show that healing had its turn.
func judge(before fingerprint.Sighting, page *report, flow result.Flow) (attempt, error) {
	a := attempt{ours: page.Acted, baseline: refused}
	if best := fingerprint.New(before, fingerprint.Run{}).BestMatch(page.Controls); best >= 0 {
		a.baseline = wrong
		if page.Right[best] {
			a.baseline = right
		}
	}
	for _, step := range flow.Steps {
		for _, refusal := range step.Refusals {
			a.reason = refusal.Element + ": " + refusal.Reason
		}
		if step.Heal != nil {
			a.reason = step.Heal.To + ": " + step.Heal.Reason
		}
	}
	if page.Controls == nil || a.ours == refused && (len(flow.Steps) == 0 || len(flow.Steps[len(flow.Steps)-1].Refusals) == 0) {
		return a, fmt.Errorf("nothing was acted on and nothing refused: %s", failureOf(flow))
	}
	return a, nil
}

func failureOf(flow result.Flow) string {
	if flow.Error == nil {
		return "the flow " + string(flow.Status)
	}
	return flow.Error.Message
}
