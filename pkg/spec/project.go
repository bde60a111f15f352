package spec

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/expr"
)

// sharedFields are the keys of rpa.yaml that an environment may set too.
func sharedFields() []Field {
	flow := flowFields()
	secrets, session := *findField(flow, "secrets"), *findField(flow, "session")
	secrets.Doc = "Secrets that every flow may read as `secrets.name`. One must be set only where a flow names it."
	session.Doc = "The session of every flow that names none: a path, or `{flow, expired}`. A flow does without it by `session: none`."
	return append(slices.DeleteFunc(settingFields(), func(field Field) bool { return field.Name == "version" }), secrets, session)
}

// projectFields are the keys of rpa.yaml.
func projectFields() []Field {
	return slices.Concat([]Field{*findField(settingFields(), "version"), {
		Name: "extends", Literal: true, nonEmpty: true, Example: "../rpa.yaml",
		Doc: "A file whose settings this one starts from. `none` says that it is meant to do without those of an `rpa.yaml` above it.",
	}}, sharedFields(), []Field{{
		Name: "environments", Type: TypeObjectMap, Fields: sharedFields(), Example: `{staging: {base_url: "https://staging.example.com"}}`,
		Doc: "Settings by name, which `rpa run --env NAME` lays over the others.",
	}})
}

// project is an rpa.yaml that was read, with the files that it extends.
type project struct {
	// top has its keys in long form. It is nil where there is no file, or one that cannot be used.
	top *Value
	// files are its own path, and then those that it extends.
	files []string
	// environment is the loader's, if top has it.
	environment           string
	diagnostics, warnings Diagnostics
}

// projectFor finds the rpa.yaml in a folder or the nearest one above it.
func (l *Loader) projectFor(folder string) *project {
	if known, ok := l.projects.Load(folder); ok {
		found, _ := known.(*project)
		return found
	}
	found := &project{}
	if path := safefile.FindProject(folder); path != "" {
		found = l.readProject(path, nil)
		found.warnings = l.droppedSettings(found)
		found.choose(l.environment)
	}
	l.projects.Store(folder, found)
	return found
}

// readProject is given the files that extend this one, outermost first.
func (l *Loader) readProject(path string, extenders []string) *project {
	p := &project{files: []string{path}}
	src, unreadable := l.readSource(path)
	if unreadable != nil {
		p.diagnostics = Diagnostics{*unreadable}
		return p
	}
	if roots, err := parseDocuments(src.text); err == nil && len(roots) == 0 {
		return p // All of its defaults may be commented out.
	}
	r := newReader(l.grammar, src)
	if root := r.parse(""); root != nil {
		p.top = r.document(root, l.grammar.project)
		r.checkExpressions(expr.Names{})
	}
	if written := p.top.Get("extends"); written != nil && !written.reported && !saysNone(written) {
		parent := l.readParent(r, written, append(slices.Clip(extenders), path))
		p.top, p.files, p.diagnostics = overlay(parent.top, p.top), append(p.files, parent.files...), parent.diagnostics
	}
	if p.diagnostics = append(r.diagnostics, p.diagnostics...); len(p.diagnostics) > 0 {
		p.top = nil
	}
	return p
}

func (l *Loader) readParent(r *reader, written *Value, extenders []string) *project {
	path := written.Pos.Resolve(written.Text)
	path = cmp.Or(safefile.ProjectIn(path), path)
	switch _, err := os.Stat(path); {
	case l.mayRead != nil && l.mayRead(path) != nil:
		r.report(written.Pos, l.mayRead(path).Error(), "")
	case err != nil:
		r.report(written.Pos, fmt.Sprintf("cannot read %s: %v", shorten(filepath.ToSlash(path)), safefile.Cause(err)), neighbourHint(written.Text, path))
	case slices.ContainsFunc(extenders, func(file string) bool { return safefile.Real(file) == safefile.Real(path) }):
		r.report(written.Pos, "the files extend each other in a circle: "+filepath.ToSlash(strings.Join(append(extenders, path), " -> ")), "extend the file above this one, as in extends: ../rpa.yaml")
	case len(extenders) > maxUseDepth:
		r.report(written.Pos, fmt.Sprintf("files extend each other more than %d deep", maxUseDepth), "")
	default:
		return l.readProject(path, extenders)
	}
	return &project{}
}

// saysNone reports whether a path is the word none, and no file has that name.
func saysNone(path *Value) bool {
	return path != nil && path.Text == "none" && !safefile.IsFile(path.Pos.Resolve(path.Text))
}

// mergedByKey are the settings whose keys are laid over each other one by one. Any other is replaced whole.
var mergedByKey = []string{"browser", "vision", "secrets"}

// overlay lays one file's or environment's settings over another's. Either may be nil.
func overlay(under, over *Value) *Value {
	return merged(under, over, func(key string, under, over *Value) *Value {
		switch {
		case key == "environments":
			return merged(under, over, func(_ string, under, over *Value) *Value { return overlay(under, over) })
		case slices.Contains(mergedByKey, key):
			return overlayKeys(under, over, key == "browser")
		}
		return over
	})
}

func overlayKeys(under, over *Value, isBrowser bool) *Value {
	// A device brings its own size, which an inherited viewport must not undo.
	if isBrowser && under != nil && over.Get("device") != nil {
		under = new(*under)
		under.Entries = slices.DeleteFunc(slices.Clone(under.Entries), func(entry Entry) bool { return entry.Key == "viewport" })
	}
	return merged(under, over, func(_ string, _, over *Value) *Value { return over })
}

// merged is a new map with the keys of both. Both gives the value of a key that both have.
func merged(under, over *Value, both func(key string, under, over *Value) *Value) *Value {
	if under == nil || over == nil {
		return cmp.Or(over, under)
	}
	all := over.emptied(KindMap)
	for _, entry := range over.Entries {
		if inherited := under.Get(entry.Key); inherited != nil {
			entry.Value = both(entry.Key, inherited, entry.Value)
		}
		all.Entries = append(all.Entries, entry)
	}
	for _, entry := range under.Entries {
		if over.Get(entry.Key) == nil {
			all.Entries = append(all.Entries, entry)
		}
	}
	return all
}

// choose lays an environment over the project's settings. A project that has none is left as it is.
func (p *project) choose(name string) {
	environments := p.top.entry("environments")
	switch {
	case name == "" || environments == nil:
	case environments.Value.Get(name) != nil:
		p.top, p.environment = overlay(p.top, environments.Value.Get(name)), name
	default:
		var names []string
		for _, entry := range environments.Value.Entries {
			names = append(names, entry.Key)
		}
		p.diagnostics = Diagnostics{diagnosticAt(environments.KeyPos, fmt.Sprintf("there is no environment %q", shorten(name)), suggest.Hint(name, names, "the environments are"))}
	}
}

// droppedSettings warns where an rpa.yaml hides settings of one above it, and does not say that it means to.
func (l *Loader) droppedSettings(p *project) Diagnostics {
	path := p.files[0]
	above := safefile.FindProject(filepath.Join(filepath.Dir(path), ".."))
	if above == "" || safefile.Real(above) == safefile.Real(path) || p.top.Get("extends") != nil || p.diagnostics != nil {
		return nil
	}
	var dropped []string
	for _, entry := range cmp.Or(l.readProject(above, nil).top, &Value{}).Entries {
		switch own := p.top.Get(entry.Key); {
		case entry.Key == "version" || entry.Key == "extends":
		case own == nil:
			dropped = append(dropped, entry.Key)
		case entry.Key == "environments" || slices.Contains(mergedByKey, entry.Key):
			for _, inner := range entry.Value.Entries {
				if own.Get(inner.Key) == nil {
					dropped = append(dropped, entry.Key+"."+inner.Key)
				}
			}
		}
	}
	if dropped == nil {
		return nil
	}
	relative, _ := filepath.Rel(safefile.Abs(filepath.Dir(path)), safefile.Abs(above))
	return Diagnostics{{
		File: path, Message: fmt.Sprintf("the flows below this file do not get %s from %s", suggest.List(dropped, "and"), filepath.ToSlash(above)),
		Hint: "add extends: " + filepath.ToSlash(relative) + " to keep them, or extends: none if this is meant",
	}}
}

func diagnosticAt(at Pos, message, hint string) Diagnostic {
	return Diagnostic{File: at.File, Line: at.Line, Col: at.Col, Width: at.Width, Snippet: at.Snippet(), Message: message, Hint: hint}
}
