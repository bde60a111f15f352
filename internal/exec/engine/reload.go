package engine

import (
	"reflect"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/graph"
	"github.com/rpa/rpa/pkg/spec"
)

// A paused flow may go on as its files now have it, if the steps above the failed one are unchanged. The run is
// then one that the edited flow could have had, with no step left out or run twice.

// edit is a paused flow, read again.
type edit struct {
	lock *lockfile.Changes
	// places has one for each of the run's walkers.
	places []place
}

// place is where a walker stands in an edited file.
type place struct {
	file *spec.Flow
	// nodes are the blocks around the step, the outermost first, and then the step.
	nodes []*graph.Node
}

// Reloaded says where an edited flow would go on.
type Reloaded struct {
	At spec.Pos
	// SameAction is whether the step there has the failed step's verb and value.
	SameAction bool
}

const runAgainHint = "undo that edit and reload, or quit and run the flow again"

// Reload reads a paused flow and those that it uses again. Retry, Skip and Continue then apply to the step that
// stands where the failed one stood. After an error the flow is as it was when it paused.
func (p *Page) Reload() (Reloaded, error) {
	p.edit = nil
	r := p.walker.run
	if r.inHandler {
		return Reloaded{}, fault.Failed("a flow cannot be read again while one of its handlers runs").WithHint("retry or skip this step, or quit and run the flow again")
	}
	loader, err := r.engine.loader()
	if err != nil {
		return Reloaded{}, err
	}
	old := r.walkers[0].flow.File
	// This is a new loader, which has none of the files in memory.
	file, err := loader.InEnvironment(r.engine.options.Environment).Load(old.File)
	if err != nil {
		return Reloaded{}, err
	}
	if key := changedSetting(old, file, old.File == r.jobRun.job.Flow.File); key != "" {
		return Reloaded{}, fault.Failed("the edit changes %s, which is set before a flow starts", key).WithHint(runAgainHint)
	}
	file.Session = old.Session
	e := &edit{}
	if e.lock, err = r.engine.locks.Open(file); err != nil {
		return Reloaded{}, err
	}
	var step *spec.Step
	for _, w := range r.walkers {
		found, err := w.placeIn(file)
		if err != nil {
			return Reloaded{}, err
		}
		step = found.nodes[len(found.nodes)-1].Step
		e.places, file = append(e.places, found), step.Use
	}
	p.edit = e
	return Reloaded{At: step.Pos, SameAction: step.Hash == p.walker.current.Step.Hash}, nil
}

// apply moves the run into the edited flow. Later rows and tries of that flow get it too.
func (e *edit) apply(r *flowRun) {
	r.engine.edited.Store(r.walkers[0].flow.File, e.places[0].file)
	r.shared.Lock, r.handlers = e.lock, nil
	for i, w := range r.walkers {
		to := e.places[i]
		w.flow.File, w.current = to.file, to.nodes[len(to.nodes)-1]
		for depth, block := range w.blocks {
			block.node = to.nodes[depth]
		}
		r.addHandlers(w, r.engine.graphOf(to.file).Handlers)
	}
}

// latest gives a flow as it was last read.
func (e *Engine) latest(flow *spec.Flow) *spec.Flow {
	if edited, found := e.edited.Load(flow); found {
		return e.latest(edited.(*spec.Flow))
	}
	return flow
}

// placeIn finds the walker's step in an edited copy of its file, by its position in each list around it.
func (w *walker) placeIn(file *spec.Flow) (place, error) {
	var path []*spec.Step
	for node := w.current; node != nil; node = node.Parent {
		path = slices.Insert(path, 0, node.Step)
	}
	old, edited := w.flow.File.Steps, file.Steps
	if !slices.Contains(old, path[0]) {
		if at := w.run.firstChange(old, edited); at != nil {
			return place{}, changedAbove(*at)
		}
		old, edited = w.flow.File.Finally, file.Finally
	}
	found, nodes := place{file: file}, w.engine.graphOf(file).Nodes
	for depth, step := range path {
		index := slices.Index(old, step)
		if at := w.run.firstChange(old[:index], edited[:min(index, len(edited))]); at != nil {
			return place{}, changedAbove(*at)
		}
		if index == len(edited) {
			return place{}, fault.Failed("no step stands where the one at %s stood", step.Pos).WithHint("skip goes on without it, in the flow as it was")
		}
		now := edited[index]
		// The blocks and the use steps around the failed step have begun.
		isFailed := depth == len(path)-1 && w == w.run.walkers[len(w.run.walkers)-1]
		if !isFailed && !sameOwnKeys(step, now) {
			return place{}, changedAbove(now.Pos)
		}
		found.nodes = append(found.nodes, nodes[slices.IndexFunc(nodes, func(node *graph.Node) bool { return node.Step == now && node.Kind != graph.BlockEnd })])
		if old, edited = step.Steps, now.Steps; depth+1 < len(path) && !slices.Contains(old, path[depth+1]) {
			old, edited = step.Else, now.Else
		}
	}
	return found, nil
}

func changedAbove(at spec.Pos) error {
	return fault.Failed("the flow differs at %s, which this run has passed already", at).WithHint(runAgainHint)
}

// firstChange gives the place where two lists of steps first differ, in them or in the flows that they use, or nil.
func (r *flowRun) firstChange(old, edited []*spec.Step) *spec.Pos {
	for i, step := range edited {
		if i == len(old) || !sameOwnKeys(old[i], step) {
			return &step.Pos
		}
		lists := [][2][]*spec.Step{{old[i].Steps, step.Steps}, {old[i].Else, step.Else}}
		// A flow that is in use now is the one being mended, though an earlier use of it passed.
		if used := old[i].Use; used != nil && !slices.ContainsFunc(r.walkers, func(w *walker) bool { return w.flow.File.File == used.File }) {
			lists = append(lists, [2][]*spec.Step{used.Steps, step.Use.Steps}, [2][]*spec.Step{used.Finally, step.Use.Finally})
		}
		for _, pair := range lists {
			if at := r.firstChange(pair[0], pair[1]); at != nil {
				return at
			}
		}
	}
	if len(edited) < len(old) {
		return &old[len(edited)].Pos
	}
	return nil
}

// sameOwnKeys compares two steps without the steps inside them, and without their descriptions.
func sameOwnKeys(a, b *spec.Step) bool {
	own := func(step *spec.Step) []any {
		args, _ := step.Args.Spelled().(map[string]any)
		if step.Verb == spec.VerbSteps {
			delete(args, "steps")
			delete(args, "else")
		}
		return []any{step.Verb, args, step.As, step.Fallback, step.Once, step.If.Spelled(), step.Until.Spelled(), step.Response.Spelled(), step.Options.Spelled()}
	}
	return reflect.DeepEqual(own(a), own(b))
}

// changedSetting names a setting that differs and that a running flow cannot take, or gives nothing.
func changedSetting(old, edited *spec.Flow, withSession bool) string {
	type setting struct {
		name  string
		value any
	}
	settings := func(flow *spec.Flow) []setting {
		var inputs, secrets, mailboxes, session, data []any
		guarded := false
		for _, input := range flow.Inputs {
			inputs = append(inputs, input.Name, input.Type, input.Default, input.Env)
		}
		for _, file := range job.WithUsed(flow) {
			for _, declared := range file.Secrets {
				secrets = append(secrets, declared.Name, declared.Env, declared.File, declared.Origins)
			}
			if file.Mailbox != nil {
				mailboxes = append(mailboxes, file.Mailbox.Spelled())
			}
			file.Walk(func(step *spec.Step) { guarded = guarded || step.Once })
		}
		if withSession && flow.Session != nil {
			session = []any{flow.Session.File, flow.SessionExpired.Spelled()}
		}
		if flow.Data != nil {
			data = []any{flow.Data.File, flow.Data.Key, flow.Data.Sheet}
		}
		return []setting{
			{"inputs", inputs}, {"secrets", secrets}, {"mailbox", mailboxes}, {"session", session}, {"data", data}, {"once_per", flow.OncePer},
			{"base_url", flow.BaseURL.Spelled()}, {"timeout", flow.Timeout}, {"browser", flow.Browser.Spelled()}, {"vision", flow.Vision.Spelled()},
			{"whether any step is marked once", guarded},
		}
	}
	now := settings(edited)
	for i, before := range settings(old) {
		if !reflect.DeepEqual(before, now[i]) {
			return before.name
		}
	}
	return ""
}
