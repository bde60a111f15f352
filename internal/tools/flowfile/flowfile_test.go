package flowfile_test

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func load(t *testing.T, flow flowfile.Flow) *spec.Flow {
	t.Helper()
	path := filepath.Join(t.TempDir(), "new", "flow.yaml")
	if err := flowfile.Replace(path, flow.String()); err != nil {
		t.Fatal(err)
	}
	loaded, err := spec.Load(path, steps.Defs(steps.Builtins()))
	if err != nil {
		t.Fatalf("%v\n%s", err, flow)
	}
	return loaded
}

func TestAFlowReadsWell(t *testing.T) {
	var secrets flowfile.Secrets
	secrets.Add("admin")
	row := target.Target{Role: "button", Name: "Pay", Within: &target.Target{Selector: `[data-row="1"]`}, Describe: "the Pay button"}
	flow := flowfile.Flow{Comment: "Two\nlines", Name: "Pay: now", BaseURL: "http://127.0.0.1:8080", Secrets: secrets.Names, Steps: []flowfile.Step{
		{Line: "goto: " + flowfile.Text(flowfile.Relative("http://a", "http://a/login"))},
		flowfile.Action("fill", target.Target{Label: "Email"}, "value: "+secrets.Text("admin@example.com")),
		{Comment: "alone"},
		{
			Line:  "if: " + flowfile.Expression("visible("+flowfile.TargetExpression(row)+")"),
			Steps: []flowfile.Step{flowfile.Action("click", row, "count: 2"), {Line: "reload:", Keys: []string{"timeout: 1s"}, Comment: "a\nb"}},
			Else:  []flowfile.Step{flowfile.Missing("a pinch has no step")},
		},
	}}
	load(t, flow)
	const want = `# Two
# lines
name: "Pay: now"
base_url: http://127.0.0.1:8080
secrets:
  password: {env: PASSWORD}
steps:
  - goto: /login
  - fill: {label: Email, value: "${{ secrets.password }}@example.com"}
  # alone
  - if: 'visible({role: "button", name: "Pay", within: "[data-row=\"1\"]"})'
    steps:
      - click: {role: button, name: Pay, within: '[data-row="1"]', count: 2, describe: the Pay button}
      - reload: # a b
        timeout: 1s
    else:
      - fail: "TODO: a pinch has no step"
`
	if flow.String() != want {
		t.Errorf("got\n%s", flow)
	}
}

func TestAnyTextStaysText(t *testing.T) {
	pieces := []string{
		"${{", "}}", "{{", "${", "{", "}", "$", " vars.x ", "secrets.password", `"`, "'", `\`, ": ", " #", ",", "[", "?", "-", "*", "&", "!", "|", "%",
		"\n", "\r", "\t", " ", "\x00", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "é", "😀", "a", "null", "007", "/", "/^", "/i", "http://a", ":",
	}
	random := rand.New(rand.NewPCG(1, 2))
	flow, texts := flowfile.Flow{Secrets: []string{"password"}}, []string{"/^a/", "/a/i"}
	for range 2000 {
		text := ""
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		if strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	for _, text := range texts {
		named := target.Target{Text: flowfile.Literal(text)}
		fill := flowfile.Action("fill", named, "value: "+flowfile.Text(text))
		fill.Comment, flow.Comment, flow.Name = text, text, flow.Name+text
		flow.Steps = append(flow.Steps, fill, flowfile.Step{Line: "assert: " + flowfile.Expression("vars.x == "+flowfile.Concat(named.Text))},
			flowfile.Step{Line: "assert: " + flowfile.Expression("visible("+flowfile.TargetExpression(named)+")")})
	}
	flow.Steps = append(flow.Steps, flowfile.Step{Line: "set: {x: a}"})
	loaded := load(t, flow).Steps
	for i, text := range texts {
		env, fill := &expr.Env{Vars: map[string]any{"x": text}}, loaded[3*i].Args
		value, err := env.RenderText(t.Context(), fill.Get("value").Text)
		if err != nil || value != text {
			t.Errorf("%q is typed as %q: %v", text, value, err)
		}
		found, err := env.ResolveTarget(t.Context(), fill.Get("target").Spelled())
		if words := found.Target.Text; err != nil || words != text && (!found.Target.IsRegex("text") || !regexp.MustCompile(words).MatchString(text)) {
			t.Errorf("%q is looked for as %q: %v", text, words, err)
		}
		if same, err := env.Eval(t.Context(), loaded[3*i+1].Args.Get("that").Text); same != true {
			t.Errorf("%q is another text in an expression: %v", text, err)
		}
	}
}
