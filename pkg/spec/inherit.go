package spec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/expr"
)

// inherit gives a flow the project's settings, key by key within browser and vision.
func (r *reader) inherit(flow *Flow, p *project) {
	r.early = true
	defer func() { r.early = false }()
	flow.ProjectFiles, flow.Warnings = p.files, slices.Clip(p.warnings)
	if flow.BaseURL == nil {
		flow.BaseURL = p.top.Get("base_url")
		r.expectInherited(flow.BaseURL)
	} else if p.environment != "" && p.top.Get("environments").Get(p.environment).Get("base_url") != nil {
		flow.Warnings = append(flow.Warnings, diagnosticAt(flow.BaseURL.Pos,
			fmt.Sprintf("this flow keeps its own base_url, and not that of the environment %s", p.environment), "leave it out to follow --env"))
	}
	flow.Timeout = cmp.Or(flow.Timeout, durationOf(p.top.Get("timeout")), DefaultTimeout)
	flow.Browser = r.inheritKeys(flow.Browser, p.top.Get("browser"), true)
	flow.Vision = r.inheritKeys(flow.Vision, p.top.Get("vision"), false)
}

func (r *reader) inheritKeys(own, defaults *Value, isBrowser bool) *Value {
	all := overlayKeys(defaults, own, isBrowser)
	for _, entry := range all.Entries[len(own.Entries):] {
		r.expectInherited(entry.Value)
	}
	return all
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

// inheritSession gives a flow the project's session, unless it is that session. It is false where the session has mistakes.
func (w *loading) inheritSession(r *reader, flow *Flow, session *Value) bool {
	path := session.Get("flow")
	if path == nil || saysNone(path) || safefile.Real(path.Pos.Resolve(path.Text)) == safefile.Real(flow.File) {
		return true
	}
	if flow.SessionExpired = session.Get("expired"); flow.SessionExpired != nil {
		r.condition(flow.SessionExpired, "expired", "")
	}
	flow.Session = w.named(r, path).flow
	return flow.Session != nil
}

// inheritSecrets must follow all else that adds expressions. A secret that none of them names is optional:
// it is still masked, and its absence stops no flow that can do without it.
func (r *reader) inheritSecrets(flow *Flow, p *project) {
	add := func(secret Secret) {
		if !slices.ContainsFunc(flow.Secrets, func(own Secret) bool { return own.Name == secret.Name }) {
			secret.Optional = secret.Optional || !r.namesSecret(secret.Name)
			flow.Secrets = append(flow.Secrets, secret)
		}
	}
	for _, entry := range cmp.Or(p.top.Get("secrets"), &Value{}).Entries {
		add(secretOf(entry))
	}
	// A flow is valid in every environment, also where only another one has its secret. It cannot run there.
	for _, environment := range cmp.Or(p.top.Get("environments"), &Value{}).Entries {
		for _, entry := range cmp.Or(environment.Value.Get("secrets"), &Value{}).Entries {
			add(Secret{Name: entry.Key, Pos: entry.KeyPos, Optional: secretOf(entry).Optional})
		}
	}
}

// secretUse matches secrets.name, and secrets[...], whose name is known only as the flow runs.
var secretUse = lazy.Regexp(`\bsecrets\s*(?:\??\.\s*(\w+)|(?:\?\.)?\[)`)

func (r *reader) namesSecret(name string) bool {
	return slices.ContainsFunc(r.pending, func(p pendingExpression) bool {
		return slices.ContainsFunc(secretUse().FindAllStringSubmatch(p.value.Text, -1), func(use []string) bool { return use[1] == name || use[1] == "" })
	})
}
