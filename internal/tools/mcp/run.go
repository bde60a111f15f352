package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	mostExplained = 3
	mostListed    = 60
)

type validateInput struct {
	Flow string `json:"flow,omitempty" jsonschema:"The path of a flow or a folder. By default, the whole project."`
}

func (s *server) validate(_ context.Context, out *reply, in validateInput) error {
	path, err := s.path(in.Flow)
	if err != nil {
		return err
	}
	flows, err := s.flowsAt(path)
	if _, notAFlow := s.flowPath(path); notAFlow == nil && safefile.IsFile(path) {
		if text, err := readFlow(path); err == nil && stepsKey().MatchString(text) {
			out.sayFlow(text, 0)
		}
	}
	for _, flow := range flows[:min(len(flows), mostListed)] {
		out.say("valid: %s (%s)", flow.File, out.short(flow.Name, longestText))
		for _, warning := range flow.Warnings {
			out.say("  warning: %s", warning.Message)
		}
	}
	if more := len(flows) - mostListed; more > 0 {
		out.say("and %d more valid flows", more)
	}
	return err
}

// flowsAt gives the valid flows at a path, and the mistakes of the others.
func (s *server) flowsAt(path string) ([]*spec.Flow, error) {
	flows, err := discover.FlowsBy(s.loader(), []string{path}, s.verbs)
	mistakes, _ := errors.AsType[spec.Diagnostics](err)
	flows = slices.DeleteFunc(flows, func(flow *spec.Flow) bool {
		refused := s.checkFiles(flow)
		if refused != nil {
			mistakes = append(mistakes, spec.Diagnostic{File: flow.File, Message: refused.Error(), Hint: fault.From(refused).Hint})
		}
		return refused != nil
	})
	if mistakes != nil {
		return flows, mistakes
	}
	return flows, err
}

type runInput struct {
	Flow    string         `json:"flow" jsonschema:"The path of a flow or a folder"`
	Inputs  map[string]any `json:"inputs,omitempty" jsonschema:"Values for the flow's inputs"`
	Picture bool           `json:"picture,omitempty" jsonschema:"Add a screenshot of the first failure"`
	Again   bool           `json:"again,omitempty" jsonschema:"The command's --again: start over although an earlier run was cut short, or has sent steps that are marked once"`
}

func (s *server) run(ctx context.Context, out *reply, in runInput) error {
	path, err := s.path(in.Flow)
	if err != nil {
		return err
	}
	flows, err := s.flowsAt(path)
	if err != nil {
		return err
	}
	// A folder for each path keeps one flow's journal from being replaced by another's.
	folder, err := s.results("run-" + outfile.SafeName(strings.NewReplacer("/", "-", ".", "-").Replace(safefile.Within(s.dir, path))))
	if err != nil {
		return err
	}
	watch := &runWatch{out: out, events: map[string][]result.Event{}, pages: map[string]string{}}
	request := runner.Request{
		Dir: s.dir, Out: folder, Reports: true, Environment: s.environment, Inputs: in.Inputs, Again: in.Again, Workers: 1,
		Getenv: noVariables, MaxModelCalls: -1, Fallback: string(locate.Local), OnEvent: func(event result.Event) { watch.event(ctx, event) },
	}
	for _, flow := range flows {
		request.Paths = append(request.Paths, flow.File)
		for _, input := range flow.Inputs {
			if _, given := in.Inputs[input.Name]; input.Env != "" && !given {
				out.say("The input %s is not read from %s here: give it in inputs.", input.Name, input.Env)
			}
		}
	}
	s.local.OnFailedPage = func(brief context.Context, page *browser.Session, redactor *secret.Redactor) {
		watch.readPage(ctx, brief, page, redactor)
	}
	defer func() { s.local.OnFailedPage = nil }()
	outcome, err := s.runner.Run(ctx, request)
	if outcome == nil {
		return err
	}
	return cmp.Or(err, watch.explain(outcome, flows, folder, in.Picture))
}

// runWatch keeps what results.json lacks. Its run has one worker, so an event belongs to the flow in progress.
type runWatch struct {
	out *reply
	// events are those worth telling, by each flow's folder. Those of the flow in progress are in current.
	events  map[string][]result.Event
	current []result.Event
	// pages has the outline at a failure, by the failure's screenshot and place. One whose step has not ended yet is in pending.
	pages   map[string]string
	pending string
}

func placeOf(failure *result.Failure) string {
	return fmt.Sprint(failure.Screenshot, filepath.Base(failure.File), failure.Line)
}

func (w *runWatch) event(ctx context.Context, event result.Event) {
	switch {
	case event.Type == result.StepStarted:
		w.out.progress(ctx, event.Step.Source)
	case event.Type == result.StepFinished && event.Step.Error != nil && w.pending != "":
		w.pages[placeOf(event.Step.Error)], w.pending = w.pending, ""
	case event.Type == result.FlowFinished:
		w.events[event.Result.Dir], w.current = w.current, nil
	case describeEvent(event) != "":
		w.current = append(w.current, event)
	}
}

// readPage has only the brief context for a page that may hang. One that answers gets the time that its targets take.
func (w *runWatch) readPage(ctx, brief context.Context, page *browser.Session, redactor *secret.Redactor) {
	var ignored error
	defer recoverInto(&ignored)
	if len(w.pages) >= mostExplained {
		return
	}
	if lines, err := page.Outline.Lines(brief, nil); err == nil {
		w.pending = view{redactor: redactor, budget: briefOutline}.write(ctx, treeOf(lines))
	}
}

func (w *runWatch) explain(run *result.Run, flows []*spec.Flow, folder string, withPicture bool) error {
	out, counts := w.out, map[result.Status]int{}
	var good, bad []result.Flow
	for _, flow := range run.Flows {
		if counts[flow.Status]++; flow.Error == nil {
			good = append(good, flow)
		} else {
			bad = append(bad, flow)
		}
	}
	out.say("The run's status is %s: %d of %d passed. Its report is %s.", run.Status, counts[result.Passed], len(run.Flows), filepath.Join(folder, "report.html"))
	if run.Error != nil {
		out.sayFailure(*run.Error, folder)
	}
	for _, warning := range run.Warnings[:min(len(run.Warnings), mostEvents)] {
		out.say("warning: %s", out.short(warning, longestPart))
	}
	for i, flow := range append(bad, good...)[:min(len(run.Flows), mostListed)] {
		w.sayFlow(flow, folder, i < mostExplained || flow.Healed)
	}
	if len(bad) == 0 || bad[0].Error.Screenshot == "" {
		return nil
	}
	first := bad[0].Error
	if page := w.pages[placeOf(first)]; page != "" {
		out.say("\nThe page when line %d failed:\n%s", first.Line, page)
	}
	out.say("\nTo mend it, call open with flow: %s. It plays up to the failure, and you can try steps there. A check that fails may have found a fault of the site, so do not just weaken it.", cmp.Or(sessionAt(flows, first.File), bad[0].File))
	if !withPicture {
		return nil
	}
	picture, err := os.ReadFile(filepath.Join(folder, filepath.FromSlash(first.Screenshot)))
	if err != nil {
		return err
	}
	return out.show(picture)
}

// sessionAt gives the file if it is a flow's session, without which that flow's page would not open.
func sessionAt(flows []*spec.Flow, file string) string {
	if slices.ContainsFunc(flows, func(flow *spec.Flow) bool { return flow.Session != nil && flow.Session.File == file }) {
		return file
	}
	return ""
}

func (w *runWatch) sayFlow(flow result.Flow, folder string, inFull bool) {
	out, name := w.out, flow.File
	if flow.Row != nil {
		name += fmt.Sprint(" row ", *flow.Row)
	}
	out.say("\n%s: %s (%d steps ran) %s", flow.Status, name, len(flow.Steps), out.short(flow.SkipReason, longestText))
	if !inFull {
		if flow.Error != nil {
			out.say("  line %d: %s", flow.Error.Line, out.short(firstLine(flow.Error.Message), longestText))
		}
		return
	}
	out.sayEvents(w.events[flow.Dir], true)
	if flow.Error != nil {
		out.sayFailure(*flow.Error, folder)
	}
	if len(flow.Outputs) > 0 {
		out.sayValue("outputs", flow.Outputs)
	}
}
