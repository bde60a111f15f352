package report_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/runner"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

// TestTheReportOfARealRun reads what the engine wrote, where the other tests of the page read results made by hand.
func TestTheReportOfARealRun(t *testing.T) {
	site := flowtest.Serve(t, flowtest.Pages{"/": `<h1>Basket</h1><button id=pay>Pay the order</button>`})
	project := flowtest.NewProject(t, site)
	project.Write("check.yaml", "inputs: {fruit: {}}\nsteps:\n  - assert: inputs.fruit == 'figs'\n")
	project.Write("login.yaml", "steps:\n  - goto: /\n  - screenshot: login\n  - fail: the password has expired\n")
	member := project.Write("member.yaml", "session: login.yaml\nsteps: [goto: /]\n")
	pay := project.Write("pay.yaml", "timeout: 500ms\nsteps: [goto: /, click: '#pay']\n")
	loop := project.Write("loop.yaml", `steps:
  - goto: /
  - for_each: [apples, pears]
    as: fruit
    steps:
      - screenshot: basket
      - use: check.yaml
        with: {fruit: "${{ vars.fruit }}"}
        continue_on_error: true
`)
	run := func(request runner.Request) string {
		request.BaseURL, request.Out, request.Reports = site.URL, t.TempDir(), true
		_, err := flowtest.NewRunner(t).Run(t.Context(), request)
		must(t, err)
		return request.Out
	}
	failed := run(runner.Request{Paths: []string{loop, member, pay}, HAR: true, Trace: true})
	r := newReader(t, flowtest.Host, 1280).open(failed)

	r.reads("#facts", site.URL)
	r.reads(".inside > .note", `"apples"`, "1 more failure")
	r.reads("[aria-current]", "assert", "check.yaml")
	r.sees(shownPicture, "loop/001-failure.png")
	r.clicks(".other-failure")
	r.reads(".story", `"pears"`)
	r.sees(shownPicture, "loop/002-failure.png")
	r.sees(`[...document.querySelectorAll(".step .sign")].map((sign) => sign.offsetLeft).join()`, "12,12,12,30,12,12,30")
	r.clicks(".step >> nth=1")
	r.sees(shownPicture, "loop/basket.png")
	r.clicks(".step >> nth=4")
	r.sees(shownPicture, "loop/basket-2.png")
	r.sees(`[...document.querySelectorAll(".files a")].map((link) => link.getAttribute("href")).join()`, "./loop/trace.zip,./loop/network.har")
	for _, name := range []string{"trace.zip", "network.har"} {
		_, err := os.Stat(filepath.Join(failed, "loop", name))
		must(t, err)
	}

	r.searches("member.yaml")
	r.reads("[aria-current]", "fail: the password has expired")
	r.sees(`"others: " + document.querySelectorAll(".other-failure").length`, "others: 0")

	site.Set("/", `<h1>Basket</h1><button id=checkout>Pay the order</button>`)
	run(runner.Request{Paths: []string{pay}})
	fromLock := run(runner.Request{Paths: []string{pay}, Frozen: true, FailOnHeal: true})
	r.open(fromLock)
	r.reads("header, #run-notes", "Failed on a heal", "Exit code 4")
	r.reads(".story .healed", "Healed from the lock file", "#pay", "Pay the order", "it fits button")
}

// shownPicture is the address of the replay's picture, once it has loaded.
const shownPicture = `document.querySelector(".picture img")?.naturalWidth && document.querySelector(".picture img").src`
