package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/flowfile"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const mostPages = 4

// page is a browser context, with the steps that were tried in it.
type page struct {
	*engine.Page
	name string
	// path is that of the flow which the steps are for, and named whether the agent gave it.
	path  string
	named bool
	// header is the top of a new flow. It is nil where the page began with the steps of one that exists.
	header *flowfile.Flow
	folder string
	tried  []*tried
	// onEvent is set while a call runs steps.
	onEvent func(result.Event)
	// seen is the outline as it last was, at seenAt.
	seen   []*node
	seenAt string
}

type openInput struct {
	URL    string         `json:"url,omitempty" jsonschema:"Where a new flow starts: an absolute address, or a path under base_url"`
	Flow   string         `json:"flow,omitempty" jsonschema:"The path of the flow to write or to mend, such as flows/login.yaml. Paths in steps are relative to it."`
	StopAt int            `json:"stop_at,omitempty" jsonschema:"For a flow that exists: stop before the step on this line, or the block that holds it"`
	Inputs map[string]any `json:"inputs,omitempty" jsonschema:"Values for ${{ inputs.NAME }}. In a new flow they become its inputs, with these defaults."`
}

func (s *server) open(ctx context.Context, out *reply, in openInput) error {
	if len(s.pages) == mostPages {
		return fault.BadUsage("%d pages are open, which is the most", mostPages).WithHint("close one, such as %s", s.pages[0].name)
	}
	path, err := s.flowPath(cmp.Or(in.Flow, "flow.yaml"))
	if err != nil {
		return err
	}
	p := &page{path: path, named: in.Flow != ""}
	var flow *spec.Flow
	if p.named && in.URL == "" && safefile.IsFile(path) {
		flow, err = s.loader().Load(path)
	} else if err = s.checkStart(in); err == nil {
		p.header = s.newHeader(path, in)
		start := *p.header
		start.Steps = []flowfile.Step{{Line: "back"}}
		flow, err = s.loader().Parse(path, start.String())
	}
	if err != nil {
		return err
	}
	if err := s.start(ctx, p, flow, in.Inputs); err != nil {
		return err
	}
	out.say("Opened %s. %s\n", p.name, s.describeLimits())
	if p.header == nil {
		err = p.play(ctx, out, flow, in.StopAt)
	} else if in.URL != "" {
		err = s.try(ctx, out, p, []string{"goto: " + flowfile.Text(flowfile.Relative(origin.Of(in.URL), in.URL))})
	}
	return cmp.Or(err, p.sayChanges(ctx, out))
}

func (s *server) checkStart(in openInput) error {
	switch {
	case in.StopAt != 0:
		return fault.BadUsage("stop_at needs a flow that exists, and no url")
	case in.URL == "" && in.Flow != "" && s.baseOrigin(s.dir) == "":
		return fault.BadUsage("there is no flow at %s", in.Flow).WithHint("to start a new one, give url too; validate lists those that exist")
	case in.URL == "" || strings.HasPrefix(in.URL, "/"):
		return nil
	}
	return s.limits.CheckAddress(in.URL)
}

// newHeader leaves to rpa.yaml what it can, so that the flow follows --env.
func (s *server) newHeader(path string, in openInput) *flowfile.Flow {
	header, inherited := &flowfile.Flow{BaseURL: origin.Of(in.URL)}, s.baseOrigin(filepath.Dir(path))
	if header.BaseURL == inherited {
		header.BaseURL = ""
	}
	if sole := s.limits.Origins; header.BaseURL+inherited == "" && len(sole) == 1 && !strings.Contains(sole[0], "*") {
		header.BaseURL = origin.Of(sole[0])
	}
	for i, name := range slices.Sorted(maps.Keys(in.Inputs)) {
		if i == 0 {
			header.Keys = append(header.Keys, "inputs:")
		}
		kind := map[string]string{"float64": "number", "bool": "boolean", "[]interface {}": "list", "map[string]interface {}": "object"}[fmt.Sprintf("%T", in.Inputs[name])]
		if kind != "" {
			kind = "type: " + kind + ", "
		}
		header.Keys = append(header.Keys, fmt.Sprintf("  %s: {%sdefault: %s}", flowfile.Scalar(name), kind, jsonvalue.JSON(in.Inputs[name])))
	}
	return header
}

func (s *server) start(ctx context.Context, p *page, flow *spec.Flow, given map[string]any) error {
	if err := s.checkFiles(flow); err != nil {
		return err
	}
	for name := range given {
		if !slices.ContainsFunc(flow.Inputs, func(input spec.Input) bool { return input.Name == name }) {
			return fault.BadUsage("the flow has no input %q", name)
		}
	}
	inputs, bad := job.BindInputs(flow, given, noVariables)
	if bad != nil {
		return fault.BadUsage("the input %s: %w", bad.Name, bad.Cause)
	}
	inputs = job.WithDefaults(flow, inputs)
	if missing := job.MissingInputs(flow, inputs); len(missing) > 0 {
		return fault.BadUsage("the flow needs the input %s", missing[0].Name).WithHint("give it in inputs")
	}
	s.offerSecrets(flow)
	s.opened++
	p.name = fmt.Sprint("p", s.opened)
	folder, err := s.results(fmt.Sprintf("page-%d-%s", os.Getpid(), p.name))
	if err != nil {
		return err
	}
	p.folder = folder
	p.Page, err = s.local.NewEngine(engine.Options{
		Dir: s.dir, Out: folder, Inputs: given, Getenv: noVariables, MaxModelCalls: -1, Fallback: locate.Local,
		OnEvent: func(event result.Event) {
			if p.onEvent != nil {
				p.onEvent(event)
			}
		},
	}).Open(ctx, job.Job{Flow: flow, Inputs: inputs})
	if err != nil {
		_ = os.RemoveAll(folder)
		return err
	}
	s.pages = append(s.pages, p)
	return nil
}

// offerSecrets lets tried steps name each allowed secret. It takes away the optional ones that would be typed as empty text.
func (s *server) offerSecrets(flow *spec.Flow) {
	flow.Secrets = slices.DeleteFunc(flow.Secrets, func(declared spec.Secret) bool {
		allowed, _ := s.limits.SecretFrom(declared.Env, declared.File)
		return declared.Optional && allowed.Value == ""
	})
	for _, allowed := range s.limits.Secrets {
		if allowed.Value != "" && !slices.ContainsFunc(flow.Secrets, func(declared spec.Secret) bool { return declared.Name == allowed.Name }) {
			flow.Secrets = append(flow.Secrets, spec.Secret{Name: allowed.Name, Env: allowed.Env, File: allowed.File})
		}
	}
}

// play runs the flow's steps up to a line or a failure. It has no journal, and so stops before a step that must be sent only once.
func (p *page) play(ctx context.Context, out *reply, flow *spec.Flow, stopAt int) error {
	text, err := readFlow(flow.File)
	if err != nil {
		return err
	}
	var events []result.Event
	p.onEvent = func(event result.Event) { events = append(events, event) }
	defer func() { p.onEvent = nil }()
	outcome, line := "All of its steps have passed.", 0
	for _, step := range flow.Steps {
		if line = step.Pos.Line; stopAt > 0 && lastLine(step) >= stopAt {
			outcome = fmt.Sprintf("Stopped before line %d.", line)
			break
		}
		if sendsOnce(step) {
			outcome = fmt.Sprintf("Stopped before line %d, which has a step that is marked once.", line)
			break
		}
		out.progress(ctx, step.Pos.Snippet())
		if err = p.Play(ctx, step); err != nil {
			outcome = fmt.Sprintf("Stopped at line %d. Try the right steps from here, and save them with lines.", line)
			break
		}
	}
	out.sayFlow(text, line)
	out.sayEvents(events, true)
	if skip, skipped := errors.AsType[*stepenv.Skip](err); skipped {
		outcome = fmt.Sprintf("The flow skipped itself at line %d: %s", line, p.Redactor().Text(skip.Reason))
	} else if err != nil {
		out.sayFailure(p.Failure(err), "")
	}
	out.say("%s", outcome)
	return nil
}

// lastLine is that of the last step in a block, so that a stop inside it comes before all of it.
func lastLine(step *spec.Step) (line int) {
	(&spec.Flow{Steps: []*spec.Step{step}}).Walk(func(inner *spec.Step) { line = max(line, inner.Pos.Line) })
	return line
}

func sendsOnce(step *spec.Step) (once bool) {
	for _, file := range job.WithUsed(&spec.Flow{Steps: []*spec.Step{step}}) {
		file.Walk(func(inner *spec.Step) { once = once || inner.Once })
	}
	return once
}

// page gives the page of that name, or with none, the one that was used last.
func (s *server) page(name string) (*page, error) {
	if len(s.pages) == 0 {
		return nil, fault.BadUsage("no page is open").WithHint("call open first")
	}
	i := len(s.pages) - 1
	if name != "" {
		if i = slices.IndexFunc(s.pages, func(p *page) bool { return p.name == name }); i < 0 {
			return nil, fault.BadUsage("no page %q is open", name).WithHint("the last one used is %s", s.pages[len(s.pages)-1].name)
		}
	}
	p := s.pages[i]
	s.pages = append(slices.Delete(s.pages, i, i+1), p)
	return p, nil
}

type closeInput struct {
	Page string `json:"page,omitempty" jsonschema:"The page's name from open. By default, the one used last."`
}

func (s *server) close(ctx context.Context, out *reply, in closeInput) error {
	p, err := s.page(in.Page)
	if err == nil {
		s.closePage(ctx, p)
		out.say("Closed %s.", p.name)
	}
	return err
}

func (s *server) closePage(ctx context.Context, p *page) {
	s.pages = slices.DeleteFunc(s.pages, func(other *page) bool { return other == p })
	p.Close(context.WithoutCancel(ctx))
	_ = os.RemoveAll(p.folder) // What is left lies among the results, where it does no harm.
}
