package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/lang/expr"
)

// document reads the top of a flow or of rpa.yaml. It gives nil where nothing more can be checked.
func (r *reader) document(root *Value, f form) *Value {
	if root.Kind != KindMap {
		hint := exampleHint(f.example)
		if root.Kind == KindList && f.keyed("steps") != nil {
			hint = `put a line "steps:" above the first step`
		}
		r.reportSchemaError(root.Pos, fmt.Sprintf("%s is a map, not %s", f.name, describe(root)), hint)
		return nil
	}
	// A newer file may have any keys at all, and its version is the one mistake.
	if version := root.Get("version"); version != nil {
		if number, ok := version.typed.(int); ok && number > Version {
			r.reportSchemaError(version.Pos, fmt.Sprintf("the file is in version %d of the flow language, and this rpa reads up to version %d", number, Version), "update rpa")
			return nil
		}
	}
	own := root.emptied(KindMap)
	own.Entries = slices.DeleteFunc(slices.Clone(root.Entries), func(entry Entry) bool { return strings.HasPrefix(entry.Key, "x-") })
	entries, understood := r.knownEntries(own, f)
	long := root.emptied(KindMap)
	long.reported = !understood || root.reported
	for _, entry := range entries {
		r.early = findField(r.grammar.settings, entry.Key) != nil
		r.inFinally = entry.Key == "finally"
		long.add(entry.Key, entry.KeyPos, r.field(entry.Value, f.keyed(entry.Key), f, entry.KeyPos))
	}
	r.early, r.inFinally = false, false
	r.relations(long, f, r.src.pos(root.Pos.Line, root.Pos.Col, 1))
	r.checkTimeout(long.Get("timeout"))
	for _, environment := range cmp.Or(long.Get("environments"), &Value{}).Entries {
		r.checkTimeout(environment.Value.Get("timeout"))
	}
	return long
}

func (r *reader) checkTimeout(timeout *Value) {
	if timeout != nil && !timeout.reported && durationOf(timeout) == 0 {
		r.report(timeout.Pos, "a timeout of nothing would fail every step", "give it some time, such as 10s")
	}
}

func durationOf(v *Value) time.Duration {
	if v == nil {
		return 0
	}
	duration, _ := time.ParseDuration(v.Text) // It was checked when it was read.
	return duration
}

// flow builds the flow from its top-level keys in long form.
func (r *reader) flow(top *Value) *Flow {
	orEmpty := func(key string) *Value { return cmp.Or(top.Get(key), top.emptied(KindMap)) }
	file := r.src.name
	flow := &Flow{
		File: file, Version: Version, Description: top.text("description"), Tags: texts(top.Get("tags")),
		Name:    cmp.Or(top.text("name"), strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))),
		BaseURL: top.Get("base_url"), Timeout: durationOf(top.Get("timeout")),
		Browser: orEmpty("browser"), Vision: orEmpty("vision"), Outputs: orEmpty("outputs"),
		SessionExpired: top.Get("session").Get("expired"), OncePer: top.text("once_per"),
		Steps: orEmpty("steps").steps, Finally: orEmpty("finally").steps,
	}
	for _, entry := range orEmpty("inputs").Entries {
		flow.Inputs = append(flow.Inputs, r.input(entry))
	}
	for _, entry := range orEmpty("secrets").Entries {
		flow.Secrets = append(flow.Secrets, secretOf(entry))
	}
	for _, handler := range orEmpty("handlers").Items {
		flow.Handlers = append(flow.Handlers, Handler{Pos: handler.Pos, When: handler.Get("when"), Steps: handler.takeSteps("steps")})
		if when := handler.Get("when"); when.Get("describe") != nil && len(when.Entries) == 1 {
			r.report(when.Pos, "a handler cannot watch for describe alone, since that would take a model call each time", "give it a selector, role, label or text")
		}
	}
	if table := top.Get("data").Get("file"); table != nil {
		flow.Data = &Data{Pos: table.Pos, File: table.Pos.Resolve(table.Text), Key: top.Get("data").text("key"), Sheet: top.Get("data").text("sheet")}
	}
	flow.Schedule = r.schedule(flow, top)
	r.nameSteps(flow)
	return flow
}

func texts(list *Value) []string {
	if list == nil {
		return nil
	}
	all := make([]string, len(list.Items))
	for i, item := range list.Items {
		all[i] = item.Text
	}
	return all
}

func secretOf(entry Entry) Secret {
	v := entry.Value
	secret := Secret{Name: entry.Key, Pos: entry.KeyPos, Env: v.text("env"), Origins: texts(v.Get("origins")), Optional: v.Get("optional").Plain() == true}
	if file := v.Get("file"); file != nil {
		secret.File = file.Pos.Resolve(file.Text)
	}
	return secret
}

var inputKinds = map[string]expr.Kind{"string": expr.Text, "number": expr.Number, "boolean": expr.Boolean, "list": expr.List, "object": expr.Record}

// input leaves Type empty where a mistake makes it uncertain.
func (r *reader) input(entry Entry) Input {
	v := entry.Value
	input := Input{Name: entry.Key, Pos: entry.KeyPos, Type: v.text("type"), Description: v.text("description"), Env: v.text("env")}
	if v.Get("type") == nil && !v.reported {
		input.Type = "string"
	}
	fallback := v.Get("default")
	if input.Required = fallback == nil; input.Required || fallback.reported {
		return input
	}
	if typed := asInput(fallback, input.Type); typed != nil {
		input.Default = typed.Plain()
		return input
	}
	hint := "change the default or the type"
	if other := map[Kind]string{KindList: "list", KindMap: "object"}[fallback.Kind]; other != "" {
		hint = "give the input type: " + other
	} else if input.Type == "boolean" {
		hint = "write true or false"
	}
	r.report(fallback.Pos, fmt.Sprintf("the input %s is of type %s, but its default is %s", shorten(input.Name), input.Type, describe(fallback)), hint)
	input.Type = ""
	return input
}

// asInput gives a literal as an input of this type takes it, or nil where it does not fit.
func asInput(v *Value, inputType string) *Value {
	kinds := map[string]Kind{"number": KindNumber, "boolean": KindBoolean, "list": KindList, "object": KindMap}
	switch {
	case inputType == "string" && v.isScalar():
		return v.asText()
	case inputType == "" || inputType != "string" && kinds[inputType] == v.Kind:
		return v
	}
	return nil
}

// names are what the flow's expressions may refer to. Where a declaration could not be read, any name passes.
func (r *reader) names(flow *Flow, top *Value) expr.Names {
	certain := func(key string) bool {
		declared := top.Get(key)
		return declared == nil && !top.reported || declared != nil && !declared.reported
	}
	var names expr.Names
	if certain("inputs") {
		names.Inputs = map[string]expr.Kind{}
		for _, input := range flow.Inputs {
			names.Inputs[input.Name] = inputKinds[input.Type]
		}
	}
	if certain("secrets") {
		names.Secrets = map[string]expr.Kind{}
		for _, secret := range flow.Secrets {
			names.Secrets[secret.Name] = expr.Text
		}
	}
	if r.vars != nil && certain("steps") {
		names.Vars = map[string]expr.Kind{}
		for name := range r.vars {
			names.Vars[name] = expr.Unknown
		}
	}
	return names
}
