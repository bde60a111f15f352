package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

var faultPages = flowtest.Pages{
	"/": `<button onclick="hit('logout')">Log out</button>
		<button onclick="hit('waiting')">Wait</button>
		<button onclick="hit('waiting'); for (;;) {}">Freeze</button>
		<button onclick="hit('waiting'); setInterval(() => { for (;;) {} })">Freeze for good</button>
		<a href="/never">Hang</a>`,
	"/next":   `<script>hit("next")</script>`,
	"/logout": `<script>hit("logout")</script>`,
}

const (
	nextFlow    = "steps:\n  - goto: /next\n"
	clickLogout = "click: {text: Log out}"
)

func TestEndlessScriptCannotOutlastTheTimeout(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	for name, test := range map[string]struct{ step, finally string }{
		"in the page":     {"click: {text: Freeze, exact: true}", clickLogout},
		"in the flow":     {`script: "hit('waiting'); for (;;) {}"`, clickLogout},
		"again and again": {"click: {text: Freeze for good}", "goto: /logout"},
	} {
		t.Run(name, func(t *testing.T) {
			flow := fmt.Sprintf("steps:\n  - goto: /\n  - steps:\n      - %s\n      - wait: {text: Never}\n    timeout: 1s\nfinally:\n  - %s\n", test.step, test.finally)
			w := newTestProject(t, faultPages, map[string]string{"a.yaml": flow, "b.yaml": nextFlow})
			w.rpa("run", ".", "--workers", "1").reaches("waiting").exits(1, "the page did not answer").leavesNothing()
			w.results(result.Failed, result.Passed)
			w.site.ExpectHits(t, "waiting", "logout", "next")
		})
	}
}

func TestMissingBrowserIsSaidOnce(t *testing.T) {
	var rows strings.Builder
	for row := range 5000 {
		fmt.Fprintln(&rows, row)
	}
	w := newTestProject(t, nil, map[string]string{"rows.csv": "n\n" + rows.String(), "a.yaml": "data: rows.csv\ninputs: {n: {}}\n" + nextFlow})
	output := w.rpa("run", "a.yaml", "--workers", "4", "--retries", "2", "--browser-path", "./absent").exits(3, "apt-get install").output.String()
	if strings.Count(output, "there is no browser") != 1 || strings.Count(output, "\n") > 20 {
		t.Errorf("not said once and briefly:\n%.3000s", output)
	}
	if w.has("rpa-results/a") {
		t.Error("rows were started")
	}
}
