package importer_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/tools/importer"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

var verbs = steps.Defs(steps.Builtins())

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tryImport(t *testing.T, content string) (importer.Result, error) {
	t.Helper()
	source := filepath.Join(t.TempDir(), "source")
	if err := os.WriteFile(source, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return importer.Import(source, filepath.Join(filepath.Dir(source), "flow.yaml"), verbs)
}

// imported gives the result, and the text of all its flows.
func imported(t *testing.T, content string) (importer.Result, string) {
	t.Helper()
	result, err := tryImport(t, content)
	if err != nil {
		t.Fatalf("%v\n%s", err, content)
	}
	all := ""
	for _, flow := range result.Flows {
		all += "--- " + filepath.Base(flow.Path) + "\n" + string(must(os.ReadFile(flow.Path)))
	}
	return result, all
}

func sample(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func chrome(steps string) string { return `{"steps": [` + steps + `]}` }

// side makes a project of one test from lines of "command | target | value".
func side(lines string) string {
	var commands []map[string]string
	for line := range strings.SplitSeq(lines, "\n") {
		parts := append(strings.Split(line, " | "), "", "")
		commands = append(commands, map[string]string{"command": parts[0], "target": parts[1], "value": parts[2]})
	}
	return `{"url": "http://a.example/app/start", "tests": [{"name": "T", "commands": ` + string(must(json.Marshal(commands))) + `}]}`
}

func TestSamplesReadWell(t *testing.T) {
	for _, name := range []string{"shop.json", "shop.side"} {
		_, flows := imported(t, sample(name))
		if os.Getenv("UPDATE_GOLDEN") != "" {
			if err := os.WriteFile(filepath.Join("testdata", name+".golden"), []byte(flows), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if flows != sample(name+".golden") || strings.Contains(flows, "Quince") {
			t.Errorf("%s gives\n%s", name, flows)
		}
		if _, saved := imported(t, "\ufeff"+strings.ReplaceAll(sample(name), "\n", "\r\n")); saved != flows {
			t.Errorf("%s gives other flows as Windows saves it:\n%s", name, saved)
		}
	}
}

func TestSteps(t *testing.T) {
	for source, want := range map[string]string{
		chrome(`{"type": "click", "selectors": ["#ember123", "aria/Save"]}`):                                              "click: {text: Save, exact: true}",
		chrome(`{"type": "click", "selectors": [["aria/PO-7[role=\"row\"]", "aria/Pay[role=\"button\"]"]]}`):              `{role: button, name: Pay, exact: true, within: {role: row, name: {regex: "(?i)PO-7"}, exact: true}}`,
		chrome(`{"type": "click", "selectors": [["aria/Pay", "aria/[role=\"generic\"]"], "#pay > span"]}`):                `click: {selector: "#pay > span", describe: Pay}`,
		chrome(`{"type": "click", "selectors": ["aria/More", "button.dropdown"], "button": "secondary"}`):                 "{selector: button.dropdown, button: right, describe: More}",
		chrome(`{"type": "change", "selectors": ["aria/Land", "div > select"], "value": "no"}`):                           `select: {label: Land, exact: true, option: "no"}`,
		chrome(`{"type": "change", "selectors": ["#password-form > input#mail"], "value": "007"}`):                        `value: "007"`,
		chrome(`{"type": "change", "selectors": ["#passport", "text/X1"], "value": "a@b"}`):                               `fill: {selector: "#passport", value: "a@b"}`,
		chrome(`{"type": "waitForElement", "selectors": ["#a", "text/Gone"], "operator": "<=", "count": 2}`):              "extract: {text: {regex: Gone}, all: true",
		chrome(`{"type": "navigate", "url": "http://tom:p%40ss@a.example/x"}`):                                            `goto: "http://tom:${{ urlencode(secrets.password) }}@a.example/x"`,
		`{"selectorAttribute": "qa", "steps": [{"type": "click", "selectors": ["aria/Go[role=\"link\"]", "[qa='go']"]}]}`: `selector: "[qa='go']"`,
		side("open | next?a=1"): `goto: "/app/next?a=1"`,
		chrome(`{"type": "click", "selectors": [["aria/Pay", "aria/[role=\"generic\"]"], "div > button > span"], "offsetX": 9}`): "click: {role: button, name: Pay, exact: true}",
		chrome(`{"type": "click", "selectors": ["aria/Main menu", "#top"], "offsetX": 400, "offsetY": 9}`):                       "position: {x: 400, y: 9}",
		side("clickAt | id=a | 41,8"):                       "position: {x: 41, y: 8}",
		side("storeJson | [[1]] | a\necho | ${a.0.length}"): "${{ len(vars.a[0]) }}",
		side("chooseOkOnNextConfirmation\nclick | id=a\nassertConfirmation | b\nwebdriverChooseOkOnNextConfirmation\necho | c"): "steps:\n  - dialog: accept\n  - click: \"#a\"\n  - assert: page.dialog == \"b\"\n  - log: c\n",
		side("open"):                 "goto: /app/start",
		side("click | id=a:b \"c\""): `click: '[id="a:b \"c\""]'`,
		side("click | linkText=FAQ"): `{role: link, name: {regex: "(?i)FAQ"}, exact: true}`,
		side("mouseDown | id=a\nmouseMoveAt | id=b | 1,1\nmouseUp | id=b"): `drag: {from: "#a", to: "#b"}`,
		side("pause | 1500"):                                                      "wait: 1.5s",
		side("waitForElementVisible | id=a | 2000"):                               "wait: {selector: \"#a\"}\n    timeout: 2s",
		side("type | id=user | admin\ntype | id=pw | admin\nopen | /admin/users"): "goto: /admin/users",
		side("storeText | plugin=x | a\necho | ${a}"):                             "inputs:\n  a: {type: string}",
	} {
		if _, flow := imported(t, source); !strings.Contains(flow, want) {
			t.Errorf("%s\nlacks %s:\n%s", source, want, flow)
		}
	}
}

func TestWhatHasNoCounterpartIsNamedAndFails(t *testing.T) {
	for source, want := range map[string]string{
		chrome(`{"type": "customStep", "name": "seed"}`):                                                             "step 1, customStep: what seed does",
		chrome(`{"type": "pinch"}`):                                                                                  "step 1, pinch",
		chrome(`{"type": "emulateNetworkConditions", "download": 0, "upload": 0}`):                                   "offline",
		chrome(`{"type": "click", "selectors": []}`):                                                                 "selectors",
		chrome(`{"type": "click", "selectors": ["#a"], "button": "back"}`):                                           "back button",
		chrome(`{"type": "keyDown", "key": "Eject"}`):                                                                "no key",
		chrome(`{"type": "waitForElement", "selectors": ["a"], "properties": {"href": "/"}}`):                        "href",
		chrome(`{"type": "waitForElement", "selectors": ["aria/Error"], "visible": false}`):                          "without a role",
		chrome(`{"type": "waitForExpression", "expression": "a", "frame": [0]}`):                                     "top frame",
		chrome(`{"type": "setViewport", "width": 9, "height": 9}, {"type": "setViewport", "width": 5, "height": 9}`): "step 2",
		side("eyesCheckWindow | Home"):                                                                               "command 1 of T, eyesCheckWindow Home",
		chrome(`{"type": "keyDown", "key": "Tab", "target": "Main"}`):                                                "neither main nor",
		side("assertCookie | a"):                                                                                     "assertCookie",
		side("select | id=a | index=2"):                                                                              "index=2",
		side("if | true\necho | a"):                                                                                  "has no end",
		side("echo | a\nend"):                                                                                        "no block is open",
		side("run | T"):                                                                                              "itself",
		side("run | Other"):                                                                                          "no test of that name",
		side("store | #a | x\nassertElementNotPresent | css=${x}"):                                                   "locator",
		side("if | true\nselectFrame | index=0\nend"):                                                                "another frame",
		side("click | id=a\nassertConfirmation | Sure?\nacceptConfirmation\nassertAlert | Done"):                     "several dialogs",
		side("mouseOut | id=a\nassertElementNotPresent | id=tip"):                                                    "mouseOut",
		side("sendKeys | id=a | ${KEY_HYPER}"):                                                                       "no key",
	} {
		result, flow := imported(t, source)
		if missing := result.Flows[0].Missing; len(missing) != 1 || !strings.Contains(missing[0], want) || !regexp.MustCompile(`- fail: .TODO: .*`+want).MatchString(flow) {
			t.Errorf("%s\nshould name %q, and names %q:\n%s", source, want, missing, flow)
		}
	}
}

func TestPasswordsShowNowhere(t *testing.T) {
	const typed = `{"type": "change", "selectors": ["input[type='password']"], "value": "qu1nce'&pie"}, `
	for _, source := range []string{
		chrome(typed + `{"type": "change", "selectors": ["#again"], "value": "qu1nce'&pie"}`),
		chrome(typed + `{"type": "navigate", "url": "http://a.example/?p=qu1nce%27%26pie"}`),
		chrome(typed + `{"type": "click", "selectors": ["text/qu1nce'&pie", "div:nth-of-type(2)"]}`),
		chrome(typed + `{"type": "waitForExpression", "expression": "a == \"qu1nce'&pie\""}`),
		chrome(`{"type": "change", "selectors": ["aria/Mot de passe", "#f2"], "value": "qu1nce"}`),
		chrome(`{"type": "change", "selectors": ["#loginPwd > input"], "value": "qu1nce"}`),
		side("sendKeys | name=user_pass | ${KEY_CONTROL}a${KEY_NULL}qu1nce${KEY_ENTER}\nassertValue | id=a | qu1nce\necho | It is qu1nce."),
		side("executeScript | return 'qu1nce' | a\ntype | id=password | ${a}"),
		side(`storeJson | [{"user": "tom", "password": "qu1nce"}] | people`),
		side("click | id=a\nassertPrompt | Your PIN?\nanswerPrompt | qu1nce"),
		side("type | id=password | qu1nce\n//type | id=password | qu1nce\nplugin | qu1nce | qu1nce"),
	} {
		result, flow := imported(t, source)
		if all := fmt.Sprint(flow, result); strings.Contains(all, "qu1n") || !strings.Contains(flow, "password: {env: PASSWORD}") {
			t.Errorf("%s gives\n%s", source, all)
		}
	}
}

func TestASuiteThatKeepsItsBrowserIsOneFlow(t *testing.T) {
	_, flows := imported(t, `{"suites": [{"name": "All", "persistSession": true, "tests": ["1", "2"]}], "tests": [
		{"id": "1", "name": "../First", "commands": [{"command": "echo", "target": "a"}]},
		{"id": "2", "name": "first", "commands": [{"command": "echo", "target": "b"}]}]}`)
	if !strings.Contains(flows, "steps:\n  - use: first.yaml\n  - use: first-2.yaml\n") || strings.Count(flows, "--- ") != 3 {
		t.Error(flows)
	}
}

func TestRefusals(t *testing.T) {
	doubling := `{"name": "0", "commands": [{"command": "store", "value": "a"}]}`
	for level := 1; level < 60; level++ {
		doubling += fmt.Sprintf(`, {"name": "%d", "commands": [{"command": "run", "target": "%d"}, {"command": "run", "target": "%[2]d"}]}`, level, level-1)
	}
	for source, want := range map[string]string{
		"":                                       "not JSON",
		"{\n\"steps\": [1,]}":                    "source:2:13: this is not JSON",
		"[]":                                     "neither",
		`{"steps": []}`:                          "neither",
		`{"title": "caf` + "\xe9\"}":             "UTF-8",
		chrome(`{"type": "change", "value": 5}`): "source:1:40: value must be a text",
		strings.Repeat(" ", 20<<20+1):            "larger than 20 MB",
		chrome(strings.Repeat("{},", 20_000) + "{}"):                                                "more than 20000 steps",
		`{"tests": [` + doubling + `]}`:                                                             "more than 20000 steps",
		`{"tests": [{}], "suites": [{"name": "S", "tests": ["9"]}]}`:                                "not in the project",
		side("echo | " + strings.Repeat("a", 600_000) + "\necho | " + strings.Repeat("b", 600_000)): "larger than 1 MB",
	} {
		if _, err := tryImport(t, source); err == nil || fault.From(err).Blame != fault.Usage || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("%.60q gives %v, and should say %q", source, err, want)
		}
	}
}

func TestNothingIsWrittenWhereOneFlowExists(t *testing.T) {
	folder := t.TempDir()
	mine := filepath.Join(folder, "control-flow.yaml")
	if err := os.WriteFile(mine, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := importer.Import("testdata/shop.side", folder, verbs)
	if err == nil || !strings.Contains(err.Error(), "exists already") || len(must(os.ReadDir(folder))) != 1 || string(must(os.ReadFile(mine))) != "mine" {
		t.Errorf("got %v", err)
	}
}

func TestAnyTextStaysText(t *testing.T) {
	pieces := []string{
		"${{", "}}", "{{", "${", "{", "}", "$", "vars.x", "secrets.a", `"`, "'", `\t`, ": ", " #", ",", "[", "]", "?", "-", "*", "&", "!", ">>", "%", "=",
		"\n", "\t", "\x7f", "\u2028", "é", "😀", "a", "null", "007", "/", "/^", "/i", "@",
	}
	random := rand.New(rand.NewPCG(3, 4))
	var texts, changes []string
	var commands []map[string]string
	for range 500 {
		text := "/"
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		text = strings.TrimSpace(text[random.IntN(2):] + "z"[random.IntN(2):])
		if text == "" {
			continue
		}
		change := map[string]any{"type": "change", "value": text, "selectors": []string{"aria/" + text + `[role="textbox"]`}}
		texts, changes = append(texts, text), append(changes, string(must(json.Marshal(change))), `{"type": "keyDown", "key": "Tab"}`)
		commands = append(commands, map[string]string{"command": "type", "target": "linkText=" + text, "value": text},
			map[string]string{"command": "assert", "target": "x", "value": text, "comment": text})
	}
	commands = append(commands, map[string]string{"command": "store", "target": "a", "value": "x"})
	for _, source := range []string{chrome(strings.Join(changes, ",")), `{"tests": [{"commands": ` + string(must(json.Marshal(commands))) + `}]}`} {
		result, _ := imported(t, source)
		if missing := result.Flows[0].Missing; len(missing) > 0 {
			t.Fatalf("%q", missing)
		}
		flow := must(spec.Load(result.Flows[0].Path, verbs))
		for i, text := range texts {
			env, fill, next := &expr.Env{Vars: map[string]any{"x": text}}, flow.Steps[2*i].Args, flow.Steps[2*i+1]
			if typed := must(env.RenderText(t.Context(), fill.Get("value").Text)); typed != text {
				t.Errorf("%q is typed as %q", text, typed)
			}
			found, words := must(env.ResolveTarget(t.Context(), fill.Get("target").Spelled())).Target, strings.Join(strings.Fields(text), " ")
			if found.Name != words && (!found.IsRegex("name") || !regexp.MustCompile("^"+found.Name+"$").MatchString(words)) {
				t.Errorf("%q is looked for as %s", text, found)
			}
			if next.Verb == "assert" && must(env.Eval(t.Context(), next.Args.Get("that").Text)) != true {
				t.Errorf("%q is another text in %s", text, next.Pos.Snippet())
			}
		}
	}
}

// Whatever commands a project has, and in whatever order, its flows are valid.
func TestAnyCommandsGiveValidFlows(t *testing.T) {
	names := strings.Fields(`if elseIf else end end end while do repeatIf times forEach run open click type sendKeys select addSelection store storeJson storeText
		storeAttribute storeXpathCount storeTitle executeScript runScript assert verifyText assertNotEditable waitForElementNotPresent assertTitle selectFrame
		selectWindow storeWindowHandle close assertAlert answerPrompt acceptAlert answerOnNextPrompt mouseDown mouseUp dragAndDropToObject echo pause editContent`)
	arguments := []string{"", "x", "in", "1 a", "${x}", "${x.a}", "${x} > 1", "${in} === 'a'", "3", "id=a", "id=${x}", "id=pw", "css=a[", "linkText=A", "index=0", `{"a": ["${{"]}`, "id=a@b", "T", "${KEY_TAB}", "${{ vars.x }}"}
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		var lines []string
		for range 25 {
			lines = append(lines, names[random.IntN(len(names))]+" | "+arguments[random.IntN(len(arguments))]+" | "+arguments[random.IntN(len(arguments))])
		}
		imported(t, side(strings.Join(lines, "\n")))
	}
}
