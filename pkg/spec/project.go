package spec

import (
	"cmp"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/expr"
)

// project is an rpa.yaml that was read.
type project struct {
	// top has its keys in long form. It is nil where there is no file, or one that cannot be used.
	top         *Value
	diagnostics Diagnostics
}

// projectFor finds the rpa.yaml in a folder or the nearest one above it.
func (l *Loader) projectFor(folder string) *project {
	if known, ok := l.projects.Load(folder); ok {
		found, _ := known.(*project)
		return found
	}
	found := &project{}
	if path := safefile.FindProject(folder); path != "" {
		found = l.readProject(path)
	}
	l.projects.Store(folder, found)
	return found
}

func (l *Loader) readProject(path string) *project {
	src, unreadable := readSource(path)
	if unreadable != nil {
		return &project{diagnostics: Diagnostics{*unreadable}}
	}
	if roots, err := parseDocuments(src.text); err == nil && len(roots) == 0 {
		return &project{} // All of its defaults may be commented out.
	}
	r := newReader(l.grammar, src)
	root := r.parse("")
	if root == nil {
		return &project{diagnostics: r.diagnostics}
	}
	top := r.document(root, l.grammar.project)
	r.checkExpressions(expr.Names{})
	if len(r.diagnostics) > 0 {
		top = nil
	}
	return &project{top: top, diagnostics: r.diagnostics}
}

// inherit gives a flow the project's defaults, key by key within browser and vision.
func (r *reader) inherit(flow *Flow, defaults *Value) {
	r.early = true
	defer func() { r.early = false }()
	if flow.BaseURL == nil {
		flow.BaseURL = defaults.Get("base_url")
		r.expectInherited(flow.BaseURL)
	}
	flow.Timeout = cmp.Or(flow.Timeout, durationOf(defaults.Get("timeout")), DefaultTimeout)
	r.inheritKeys(flow.Browser, defaults.Get("browser"))
	r.inheritKeys(flow.Vision, defaults.Get("vision"))
}

func (r *reader) inheritKeys(own, defaults *Value) {
	if defaults == nil {
		return
	}
	// A device brings its own size, which the project's must not undo.
	ownDevice := own.Get("device") != nil
	for _, entry := range defaults.Entries {
		if own.Get(entry.Key) == nil && (entry.Key != "viewport" || !ownDevice) {
			own.Entries = append(own.Entries, entry)
			r.expectInherited(entry.Value)
		}
	}
}

// expectInherited has the project's expressions checked against the inputs and secrets of this flow.
func (r *reader) expectInherited(v *Value) {
	if v == nil {
		return
	}
	if parts, err := expr.Scan(v.Text); err == nil && expr.IsTemplate(v.Text) {
		r.expect(pendingExpression{value: v, parts: parts})
	}
	for _, item := range v.Items {
		r.expectInherited(item)
	}
	for _, entry := range v.Entries {
		r.expectInherited(entry.Value)
	}
}
