package spec

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/expr"
)

// Load reads and checks one flow. The error of an invalid flow is of type [Diagnostics].
func Load(path string, verbs []VerbDef) (*Flow, error) {
	loader, err := NewLoader(verbs)
	if err != nil {
		return nil, err
	}
	return loader.Load(path)
}

// Loader loads many flows, and reads each file that they share only once. It is safe for concurrent use.
type Loader struct {
	grammar     *grammar
	environment string
	// mayRead is nil where every file may be read.
	mayRead func(path string) error
	// projects has a *project for each folder, and shared a *loaded for each valid flow that another one names.
	projects, shared sync.Map
}

// NewLoader fails where the definitions contradict each other or the language's own keys.
func NewLoader(verbs []VerbDef) (*Loader, error) {
	g, err := newGrammar(verbs)
	if err != nil {
		return nil, err
	}
	return &Loader{grammar: g}, nil
}

// InEnvironment gives a loader that lays this environment of rpa.yaml over its other settings.
// It refuses a flow whose rpa.yaml lacks the environment.
func (l *Loader) InEnvironment(name string) *Loader {
	return &Loader{grammar: l.grammar, environment: name, mayRead: l.mayRead}
}

// Confined gives a loader that reads a flow or an rpa.yaml only where mayRead gives no error.
// It is for flows from others, since a message quotes the file that it is about.
func (l *Loader) Confined(mayRead func(path string) error) *Loader {
	return &Loader{grammar: l.grammar, environment: l.environment, mayRead: mayRead}
}

// Load reads and checks one flow, with the flows that it uses and its rpa.yaml.
// The error of an invalid flow is of type [Diagnostics].
func (l *Loader) Load(path string) (*Flow, error) {
	src, unreadable := l.readSource(path)
	if unreadable != nil {
		return nil, Diagnostics{*unreadable}
	}
	return l.loadSource(src)
}

// Parse is Load for a flow that is not saved at its path yet.
func (l *Loader) Parse(path, text string) (*Flow, error) {
	src, unreadable := decodeSource(path, []byte(text))
	if unreadable != nil {
		return nil, Diagnostics{*unreadable}
	}
	return l.loadSource(src)
}

func (l *Loader) loadSource(src *source) (*Flow, error) {
	work := &loading{Loader: l, seen: map[string]*loaded{}}
	result := work.flow(src, true)
	if len(work.diagnostics) > 0 {
		return nil, work.diagnostics.sorted(src.name)
	}
	return result.flow, nil
}

// Defaults gives the keys of the rpa.yaml that a flow in this folder inherits, or nil where there is no valid one.
func (l *Loader) Defaults(folder string) *Value { return l.projectFor(folder).top }

// Check gives the mistakes of a flow, or of an rpa.yaml by itself.
func (l *Loader) Check(path string) Diagnostics {
	if safefile.IsProjectFile(path) {
		return l.readProject(path, nil).diagnostics.sorted(path)
	}
	_, err := l.Load(path)
	diagnostics, _ := err.(Diagnostics) //nolint:errorlint // Load wraps nothing.
	return diagnostics
}

// loading is the state of one call of Load.
type loading struct {
	*Loader
	diagnostics Diagnostics
	// chain are the files that led to the present one, outermost first.
	chain []string
	// seen has every flow that was named so far, valid or not.
	seen map[string]*loaded
}

// loaded is a flow that was read. Its flow is nil where it has mistakes.
type loaded struct {
	flow *Flow
	// depth is the longest chain of files below it, and steps how many it has with those of the flows that it uses.
	depth, steps int
}

// flow is told whether the flow is the one to run. One that another names has no use for the project's session, which may itself name it.
func (w *loading) flow(src *source, outermost bool) *loaded {
	r := newReader(w.grammar, src)
	defer func() { w.diagnostics = append(w.diagnostics, r.diagnostics...) }()
	root := r.parse("a flow needs steps, as in steps: [{goto: /login}]")
	if root == nil {
		return &loaded{}
	}
	top := r.document(root, w.grammar.flow)
	if top == nil {
		return &loaded{}
	}
	flow := r.flow(top)
	project := w.projectFor(filepath.Dir(src.name))
	w.diagnostics = append(w.diagnostics, project.diagnostics...)
	if outermost && w.environment != project.environment && project.diagnostics == nil {
		r.diagnostics = append(r.diagnostics, Diagnostic{
			File: src.name, Message: fmt.Sprintf("there is no environment %q for this flow", shorten(w.environment)),
			Hint: "add it to the rpa.yaml beside or above the flow, as in environments: " + w.grammar.project.keyed("environments").Example,
		})
	}
	r.inherit(flow, project)
	r.backOffice(flow, top, project)
	session, linked := top.Get("session").Get("flow"), true
	if saysNone(session) {
		session, flow.SessionExpired = nil, nil
	} else if outermost && top.Get("session") == nil {
		linked = w.inheritSession(r, flow, project.top.Get("session"))
	}
	result := w.link(r, flow, session)
	r.inheritSecrets(flow, project)
	names := r.names(flow, top)
	if project.diagnostics != nil {
		names.Secrets = nil // Those that it shares are unknown.
	}
	r.checkExpressions(names)
	if len(r.diagnostics)+len(project.diagnostics) > 0 || !linked {
		result.flow = nil
	}
	return result
}

// ParseStep reads one step from YAML, with or without its dash. Name stands for the file in positions.
// The names of inputs, secrets and vars are not checked.
func (l *Loader) ParseStep(name, text string) (*Step, error) {
	work := &loading{Loader: l, seen: map[string]*loaded{}}
	var step *Step
	err := work.fragment(name, text, func(r *reader, root *Value) {
		if root.Kind == KindList && len(root.Items) == 1 {
			root = root.Items[0]
		}
		if step = r.step(root); step != nil {
			flow := &Flow{File: name, Steps: []*Step{step}}
			r.nameSteps(flow)
			work.link(r, flow, nil)
		}
	})
	if err != nil {
		return nil, err
	}
	return step, nil
}

// ParseTarget reads one target from YAML, and gives its long form.
func (l *Loader) ParseTarget(name, text string) (*Value, error) {
	var long *Value
	err := (&loading{Loader: l}).fragment(name, text, func(r *reader, root *Value) {
		long = r.target(root, "the target", `"#id" or {text: Log in}`)
	})
	if err != nil {
		return nil, err
	}
	return long, nil
}

func (w *loading) fragment(name, text string, read func(*reader, *Value)) error {
	src, unreadable := decodeSource(name, []byte(text))
	if unreadable != nil {
		return Diagnostics{*unreadable}
	}
	r := newReader(w.grammar, src)
	r.loops = 1 // Its caller may be inside a loop.
	if root := r.parse(`quote a selector that starts with #, as in "#id"`); root != nil {
		read(r, root)
		r.checkExpressions(expr.Names{})
	}
	if all := append(r.diagnostics, w.diagnostics...); len(all) > 0 {
		return all.sorted(name)
	}
	return nil
}
