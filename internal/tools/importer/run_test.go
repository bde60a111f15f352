package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

func serveShop(t *testing.T) *flowtest.Site {
	return flowtest.Serve(t, flowtest.Pages{
		"/":          sample("shop.html"),
		"/help":      `<button data-testid="thanks" onclick="hit('thanked')">Thanks</button>`,
		"/orders/17": `<script>hit("orders")</script><form><button>Refresh</button></form><a href="/help" target="_blank">Help</a><p style="height: 3000px">`,
	})
}

// run imports a source, and runs the flow of this name against the site.
func run(t *testing.T, site *flowtest.Site, source, name string) flowtest.Outcome {
	t.Helper()
	project := flowtest.NewProject(t, site)
	project.Env["PASSWORD"] = "from-the-environment"
	project.Write("note.txt", "hello")
	result, _ := imported(t, strings.NewReplacer("https://shop.example.com", site.URL, "http://a.example", site.URL).Replace(source))
	for _, flow := range result.Flows {
		project.Write(filepath.Base(flow.Path), string(must(os.ReadFile(flow.Path))))
	}
	return project.Run(project.Read(name))
}

func TestImportedFlowsDoWhatWasRecorded(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		hits   []string
	}{
		"flow.yaml": {"shop.json", []string{
			"country no", "Zoë: ${{ a }},from-the-environment,42", "one true", "two twice", "shortcut", "map 3", "deep", "framed", "orders", "orders", "thanked",
		}},
		"order.yaml": {"shop.side", []string{
			`Zoë "Z",from-the-environment,`, "country no", "note new", "file note.txt", "two twice", "remove false", "remove true", "name Tom", "framed", "thanked",
		}},
		"control-flow.yaml": {"shop.side", []string{"One", "n 8", "n 8"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := serveShop(t)
			run(t, site, sample(c.source), name).Passes()
			site.ExpectHits(t, c.hits...)
		})
	}
}

func TestChecksThatDoNotHoldFail(t *testing.T) {
	t.Parallel()
	// Each verify fails and lets the flow go on, so one page serves them all.
	source := side(`open | /
verifyElementNotPresent | id=spinner
verifyElementNotPresent | linkText=HELP
verifyText | css=li:nth-child(1) | On
verifyTitle | shop
verifyNotEditable | id=user
verifyChecked | id=terms
click | id=remove
assertConfirmation | Sure?
click | id=terms
verifyConfirmation | Sure?
unknownCommand
runScript | hit("went on")`)
	site := serveShop(t)
	project := flowtest.NewProject(t, site)
	result, _ := imported(t, strings.ReplaceAll(source, "http://a.example", site.URL))
	flow := strings.ReplaceAll(string(must(os.ReadFile(result.Flows[0].Path))), "continue_on_error: true", "continue_on_error: true\n    timeout: 300ms")
	failed := 0
	for _, step := range project.Run(flow).Fails().Steps {
		if step.Status == "failed" {
			failed++
		}
	}
	if site.ExpectHits(t, "remove true"); failed != 8 {
		t.Errorf("%d steps failed, and not the 7 checks and the mark:\n%s", failed, flow)
	}
}

func TestChromeChecksThatDoNotHoldFail(t *testing.T) {
	for _, step := range []string{
		`{"type": "waitForElement", "selectors": ["#outdated", "xpath///span"], "visible": false, "timeout": 300}`,
		`{"type": "waitForExpression", "expression": "window.ready", "timeout": 3000}`,
		`{"type": "click", "selectors": ["#terms"], "assertedEvents": [{"type": "navigation", "url": "http://a.example/"}], "timeout": 3000}`,
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			outcome := run(t, serveShop(t), chrome(`{"type": "navigate", "url": "http://a.example/"}, `+step), "flow.yaml").Fails()
			if failure := outcome.Failure(); !strings.Contains(failure, "until") && !strings.Contains(failure, "come to hold") && !strings.Contains(failure, "response") {
				t.Errorf("%s failed for another reason: %s", step, failure)
			}
		})
	}
}
