package spec_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/rpa/rpa/pkg/spec"
)

type record = map[string]any

func same(t *testing.T, what string, have, want any) {
	t.Helper()
	if !reflect.DeepEqual(have, want) {
		t.Errorf("%s is %#v, want %#v", what, have, want)
	}
}

func mustParseStep(t *testing.T, text string) *spec.Step {
	t.Helper()
	step, err := textLoader().ParseStep("step", text)
	if err != nil {
		t.Fatal(err)
	}
	return step
}

func TestArgsAreInLongForm(t *testing.T) {
	for text, want := range map[string]record{
		"back":                                {},
		"- goto: /a":                          {"url": "/a"},
		"click: a":                            {"target": record{"selector": "a"}},
		"fill: {label: 1.10, value: 00005}":   {"target": record{"label": "1.10"}, "value": "00005"},
		"select: {label: A, option: no}":      {"target": record{"label": "A"}, "option": []any{"no"}},
		"dialog: {accept: 2026-01-02}":        {"accept": "2026-01-02"},
		"wait: 2s":                            {"duration": "2s"},
		"wait: .spinner":                      {"target": record{"selector": ".spinner"}},
		"scroll: {text: A, within: b}":        {"target": record{"text": "A", "within": record{"selector": "b"}}},
		"scroll: {direction: up, within: b}":  {"direction": "up", "within": record{"selector": "b"}},
		"assert: True":                        {"that": "true"},
		"goal: Pay\nmax_turns: 3":             {"task": "Pay", "max_turns": 3},
		"for_each: [1, a]\nsteps: [back]":     {"for_each": []any{1, "a"}},
		"set: {a: 010, b: 1.50, c: no, d: ~}": {"values": record{"a": 10, "b": 1.5, "c": "no", "d": nil}},
		"set: {id: 123456789012345678901234}": {"values": record{"id": "123456789012345678901234"}},
		"extract: {selector: tr, fields: {a: b}}": {
			"target": record{"selector": "tr"}, "fields": record{"a": record{"target": record{"selector": "b"}}},
		},
	} {
		same(t, text, mustParseStep(t, text).Args.Plain(), want)
	}
}

func TestEverythingLoads(t *testing.T) {
	flow, err := spec.Load("testdata/everything.yaml", builtins())
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]*spec.Step{}
	flow.Walk(func(step *spec.Step) { used[step.Verb] = step })
	for _, def := range append(builtins(), spec.BlockDefs()...) {
		if used[def.Name] == nil {
			t.Errorf("the file lacks the verb %s", def.Name)
		}
	}
	same(t, "tags", flow.Tags, []string{"one", "2"})
	same(t, "timeout", flow.Timeout, 5*time.Second)
	same(t, "defaults", []any{flow.Inputs[1].Default, flow.Inputs[2].Default, flow.Inputs[3].Required}, []any{2, "00501", true})
	same(t, "secret", []any{flow.Secrets[1].File, flow.Secrets[1].Optional}, []any{filepath.Join("testdata", "seed.txt"), true})
	same(t, "data", []string{flow.Data.File, flow.Data.Key}, []string{filepath.Join("testdata", "orders.csv"), "id"})
	same(t, "options", flow.Steps[0].Options.Plain(), record{"timeout": "30s", "retry": record{"times": 2, "delay": "1s"}, "continue_on_error": true})
	same(t, "short retry", flow.Steps[5].Options.Get("retry").Plain(), record{"times": 2})
	same(t, "once", []any{flow.Steps[4].Once, flow.Steps[4].Fallback}, []any{true, "off"})
	same(t, "with", used["use"].Args.Get("with").Plain(), record{"zip": "00501"})
	same(t, "used flow", used["use"].Use.Name, "used")
	same(t, "source line", used["fail"].Pos.Snippet(), "  - fail: The end")
}

func TestEveryExampleOfAVerbIsValid(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, ".", map[string]string{"login.yaml": "inputs: {user: }\nsteps: [back]"})
	for _, def := range append(builtins(), spec.BlockDefs()...) {
		same(t, "the example's verb", mustParseStep(t, def.Example).Verb, def.Name)
	}
}

func TestHashFollowsContentOnly(t *testing.T) {
	hash := func(text string) string { return mustParseStep(t, text).Hash }
	const base = `fill: {label: A, value: "${{ vars.x }} 5"}`
	// Lock files hold hashes, so this value may never change.
	same(t, "hash", hash(base), "7c87662c1fb1160a")
	for _, alike := range []string{
		"fill:\n  value: ${{vars.x}} 5 # why\n  'label': \"A\"",
		base + "\ntimeout: 5s\ndescription: Words\nid: a\nif: true",
		"fill:\n  label: A\n  value: >\n    ${{ vars.x }}\n    5\n",
	} {
		same(t, alike, hash(alike), hash(base))
	}
	same(t, "short form", hash("click: a"), hash("click: {selector: a}"))
	same(t, "spelling", hash("log: 5"), hash(`log: "5"`))
	for _, other := range []string{`type: {label: A, value: "${{ vars.x }} 5"}`, `fill: {text: A, value: "${{ vars.x }} 5"}`, `fill: {label: A, value: "${{ vars.y }} 5"}`} {
		if hash(other) == hash(base) {
			t.Errorf("%s has the hash of %s", other, base)
		}
	}
}

func TestKeysAreUniqueAndSurviveInsertions(t *testing.T) {
	keys := func(first string) (all []string) {
		flow := mustLoad(t, "handlers: [{when: b, steps: [{click: a}]}]\nsteps: ["+first+"{click: a}, {click: a, id: go}]\nfinally: [{click: a}]")
		flow.Walk(func(step *spec.Step) {
			if step.Verb == "click" {
				all = append(all, step.Key)
			}
		})
		return all
	}
	content := "click." + mustParseStep(t, "click: a").Hash[:8]
	same(t, "keys", keys(""), []string{content, content + ".2", "go", content + ".3"})
	same(t, "keys after an insertion", keys("{goto: /}, "), keys(""))
}

func TestAliasedValuesAreMarked(t *testing.T) {
	flow := mustLoad(t, "x-a: &a {text: A}\nsteps:\n  - click: *a\n  - click: {<<: *a, text: B, nth: 1}\n  - click: {<<: *a, nth: 1}\n")
	var marks []string
	for _, step := range flow.Steps {
		text := step.Written.Get("text")
		marks = append(marks, fmt.Sprintf("%s %v %v %v", text.Text, text.Pos, text.Shared, step.Written.Shared))
	}
	same(t, "marks", marks, []string{"A flow.yaml:1:16 true true", "B flow.yaml:4:27 false false", "A flow.yaml:1:16 true false"})
}

func TestProjectDefaults(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, ".", map[string]string{
		"rpa.yaml":         "base_url: https://a.test\ntimeout: 3s\nbrowser: {locale: de-DE, storage_state: s.json, viewport: {width: 1, height: 1}}",
		"a/b/plain.yaml":   "steps: [back]",
		"a/b/own.yaml":     "base_url: https://b.test\ntimeout: 4s\nbrowser: {locale: fr-FR, device: Pixel 7}\nsteps: [back]",
		"c/rpa.yml":        "browser: {headers: {Token: '${{ secrets.token }}'}}",
		"c/undeclared.yml": "steps: [back]",
		"d/rpa.yaml":       "# timeout: 1s",
		"d/flow.yaml":      "steps: [back]",
		"e/rpa.yaml":       "steps: [back]",
	})
	t.Chdir("a/b")
	loader := newLoader(t)
	settings := func(path string) []any {
		flow, err := loader.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		state := flow.Browser.Get("storage_state")
		return []any{flow.BaseURL.Text, flow.Timeout, flow.Browser.Get("locale").Text, flow.Browser.Get("viewport") != nil, state.Pos.Resolve(state.Text)}
	}
	state := filepath.Join("..", "..", "s.json")
	same(t, "inherited", settings("plain.yaml"), []any{"https://a.test", 3 * time.Second, "de-DE", true, state})
	same(t, "overridden", settings("own.yaml"), []any{"https://b.test", 4 * time.Second, "fr-FR", false, state})
	same(t, "undeclared secret", filepath.ToSlash(loader.Check("../../c/undeclared.yml").Error()), `../../c/rpa.yml:1:41: the flow declares no secret "token"`)
	same(t, "project with steps", filepath.ToSlash(loader.Check("../../e/rpa.yaml").Error()), `../../e/rpa.yaml:1:1: rpa.yaml has no key "steps"`)
	if flow, err := loader.Load("../../d/flow.yaml"); err != nil || flow.Timeout != spec.DefaultTimeout || flow.BaseURL != nil {
		t.Errorf("only the nearest rpa.yaml counts, even an empty one: %+v, %v", flow, err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name: Café\nsteps:\n  - fill:\n      label: Größe\n      value: |\n        a\n        b\n"
	const broken = "name: Café\nsteps:\n  - log: ü ${{ inputs.x }}\n"
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"bom.yml":     func(text string) string { return "\uFEFF" + text },
		"CRLF.YAML":   strings.NewReplacer("\n", "\r\n").Replace,
		"cr.yaml":     strings.NewReplacer("\n", "\r").Replace,
		"little.yaml": utf16(unicode.LittleEndian),
		"big.yaml":    utf16(unicode.BigEndian),
	} {
		dir := filepath.Join(t.TempDir(), "Mes données")
		writeFiles(t, dir, map[string]string{name: save(clean), "broken " + name: save(broken)})
		flow, err := textLoader().Load(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		same(t, name, flow.Steps[0].Args.Plain(), record{"target": record{"label": "Größe"}, "value": "a\nb\n"})
		d := textLoader().Check(filepath.Join(dir, "broken "+name))[0]
		same(t, name, []any{d.Line, d.Col, d.Snippet}, []any{3, 23, "  - log: ü ${{ inputs.x }}"})
	}
}

func TestUnreadableFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, ".", map[string]string{"latin.yaml": "steps:\n  - log: Gr\xf6\xdfe\n", "folder/x": ""})
	for path, want := range map[string]string{
		"latin.yaml": "latin.yaml:2:12: the file is not UTF-8 text",
		"none.yaml":  "none.yaml: cannot read the file: it does not exist",
		"folder":     "folder: cannot read the file: it is a folder",
	} {
		_, err := spec.Load(path, builtins())
		diagnostics, _ := errors.AsType[spec.Diagnostics](err)
		same(t, path, diagnostics.Error(), want)
	}
}

func TestSharedFlowsAreReadOnce(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"a.yaml": "session: s.yaml\nsteps: [{use: s.yaml}]", "s.yaml": "steps: [back]"})
	loader := newLoader(t)
	flows := make([]*spec.Flow, 8)
	var loads sync.WaitGroup
	for i := range flows {
		loads.Go(func() { flows[i], _ = loader.Load(filepath.Join(dir, "a.yaml")) })
	}
	loads.Wait()
	if err := os.Remove(filepath.Join(dir, "s.yaml")); err != nil {
		t.Fatal(err)
	}
	last, err := loader.Load(filepath.Join(dir, "a.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for _, flow := range flows {
		if flow.Session != last.Session || flow.Steps[0].Use != last.Session {
			t.Fatal("the flows do not share one session flow")
		}
	}
}

func TestParseTarget(t *testing.T) {
	long, err := textLoader().ParseTarget("input", "{role: link, frame: iframe}")
	same(t, "target", []any{long.Plain(), err}, []any{record{"role": "link", "frame": []any{"iframe"}}, nil})
	_, err = textLoader().ParseTarget("input", "{rol: link}")
	same(t, "error", fmt.Sprint(err), `input:1:2: a target has no key "rol"`)
}

func TestCustomVerbs(t *testing.T) {
	sign := spec.VerbDef{Name: "sign", Short: "name", Fields: []spec.Field{
		{Name: "name", Required: true}, {Name: "copies", Type: spec.TypeInteger}, {Name: "mode", Type: spec.TypeInteger, Place: spec.Beside},
	}}
	loader, err := spec.NewLoader(append(builtins(), sign))
	if err != nil {
		t.Fatal(err)
	}
	flow, err := loader.LoadText("steps: [{sign: Tom, mode: 2}, {goal: Pay, mode: plan}]")
	if err != nil {
		t.Fatal(err)
	}
	same(t, "args", flow.Steps[0].Args.Plain(), record{"name": "Tom", "mode": 2})
	_, err = loader.LoadText("steps: [{sign: {copies: 2}}]")
	same(t, "error", fmt.Sprint(err), "flow.yaml:1:10: sign needs the key name")

	for want, def := range map[string]spec.VerbDef{
		"is defined twice":       {Name: "click"},
		"stands beside verbs":    {Name: "timeout"},
		"needs a name":           {Name: "Sign Up"},
		"which it does not have": {Name: "sign", Short: "name"},
		"beside every verb":      {Name: "sign", Fields: []spec.Field{{Name: "as", Place: spec.Beside}}},
	} {
		if _, err := spec.NewLoader(append(builtins(), def)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", def, err, want)
		}
	}
}
