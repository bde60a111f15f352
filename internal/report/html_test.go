package report_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

const waitLimit = 30 * time.Second

// reader is a person with report.html open from the disk.
type reader struct {
	tb      testing.TB
	session *browser.Session
}

func newHost(tb testing.TB) *browser.Host {
	flowtest.NeedsBrowser(tb)
	return flowtest.Host
}

func newReader(tb testing.TB, host *browser.Host, width int) reader {
	tb.Helper()
	session, err := host.NewSession(tb.Context(), browser.Settings{Viewport: browser.Size{Width: width, Height: 900}})
	must(tb, err)
	tb.Cleanup(session.Close)
	return reader{tb, session}
}

func (r reader) open(dir string) reader {
	r.tb.Helper()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, report.HTMLFile)), "/")}
	must(r.tb, r.session.Navigation.Goto(r.tb.Context(), address.String()))
	return r
}

// sees waits until a script's value holds each of these texts.
func (r reader) sees(script string, texts ...string) {
	r.tb.Helper()
	for _, text := range texts {
		var value any
		held, err := browser.Poll(r.tb.Context(), waitLimit, func() (done bool, err error) {
			value, err = r.session.Script(r.tb.Context(), script, nil)
			return strings.Contains(fmt.Sprint(value), text), err
		})
		if err != nil || !held {
			r.tb.Fatalf("%s is %q, and lacks %q (%v)", script, value, text, err)
		}
	}
}

func (r reader) reads(selector string, texts ...string) {
	r.tb.Helper()
	r.sees(fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.innerText).join('|')", selector), texts...)
}

func (r reader) does(action browser.Action, selector string) {
	r.tb.Helper()
	matches, err := r.session.Find(r.tb.Context(), target.Target{Selector: selector}, browser.Query{})
	if err != nil || matches.Count != 1 {
		r.tb.Fatalf("%s has %d matches (%v)", selector, matches.Count, err)
	}
	must(r.tb, matches.Elements[0].Perform(r.tb.Context(), action))
}

func (r reader) clicks(selector string) {
	r.tb.Helper()
	r.does(browser.Action{Kind: browser.Click}, selector)
}

func (r reader) searches(text string) {
	r.tb.Helper()
	r.does(browser.Action{Kind: browser.Fill, Text: text}, "#search")
}

func (r reader) presses(keys ...string) {
	r.tb.Helper()
	for _, key := range keys {
		must(r.tb, r.session.Input.PressKey(r.tb.Context(), key))
	}
}

func writePicture(t *testing.T, path ...string) {
	t.Helper()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1000, 600))))
	writeFile(t, filepath.Join(path...), picture.String())
}

func manyRows(n int) *result.Run {
	rows := make([]result.Flow, n)
	for i := range rows {
		rows[i] = row(i+1, result.Passed)
		for len(rows[i].Steps) < 10 {
			rows[i].Steps = append(rows[i].Steps, rows[i].Steps[0])
		}
	}
	rows[n-1] = row(n, result.Failed)
	return runOf(rows...)
}

// pointShare is where the mark's middle lies, in hundredths of the picture's width and height.
const pointShare = `() => {
	const [picture, mark] = [".picture img", ".point"].map((selector) => document.querySelector(selector)?.getBoundingClientRect());
	return mark && "at " + [(mark.x + mark.width / 2 - picture.x) / picture.width, (mark.y + mark.height / 2 - picture.y) / picture.height]
		.map((share) => Math.round(100 * share)).join(",");
}`

func TestHTML(t *testing.T) {
	host, dir := newHost(t), written(t, mixedRun())
	writePicture(t, dir, "cancel", "heal #1.png")
	writePicture(t, dir, "cancel", "plan.png")

	t.Run("failures come first and filters narrow", func(t *testing.T) {
		r := newReader(t, host, 1280).open(dir)
		r.reads("header, #run-notes", "Failed", "2 flows · 7 rows", "2 model calls", "stopped after 3 failures", "traces were left out")
		r.reads(".flow .what b", "row 5 (A-005)|Log in|Enter orders, row 3 (A-003)|Enter orders, row 7 (A-007)|Cancel an order|")
		r.clicks("#filters >> text=In doubt")
		r.reads(".inside", "Check on the site")
		r.clicks("#filters >> text=Flaky")
		r.reads(".inside", "Attempt 1 failed: the tab crashed")
		r.clicks("#filters >> text=Errored")
		r.reads(".inside", "Ran on worker w2", "/srv/out/enter/7/failure.png")
		r.clicks("#filters >> text=All")
		r.does(browser.Action{Kind: browser.Fill, Text: "NOTHING visible"}, "#search")
		r.reads(".inside mark", "click")
		r.reads(".story", "flows/login.yaml:14", "Refused by local scoring", `button "Sign up"`, "same place, different meaning")
	})

	t.Run("the keyboard alone steps through a replay", func(t *testing.T) {
		r := newReader(t, host, 1280).open(dir)
		r.does(browser.Action{Kind: browser.Type, Text: "cancel"}, "#search")
		r.reads(".story", `- click: "#orders"`, "{role: link, name: Orders}", "same words and role", "2.1 s")
		r.sees(pointShare, "at 10,25")
		r.presses("Tab", "Tab", "ArrowDown")
		r.reads(".story", "flows/shared.yaml:9", "Model-judged", "Goal: cancel it", `"verb": "click"`, "1,700 tokens")
		r.presses("ArrowRight")
		r.reads(".viewer, .story", "3 of 3", "cancel/verdict.png is missing", "Did it work?")
		r.presses("ArrowRight", "ArrowLeft", "ArrowLeft")
		r.reads(".caption", "1 of 3: healed")
		r.reads(":focus", `click: "#orders"`)
	})

	t.Run("a phone needs no sideways scrolling", func(t *testing.T) {
		r := newReader(t, host, 360).open(dir)
		r.clicks("summary >> text=Log in")
		r.clicks("summary >> text=Cancel an order")
		r.sees(pointShare, "at 10,25")
		r.sees("document.documentElement.scrollWidth <= innerWidth", "true")
	})

	t.Run("a batch is searched and filtered", func(t *testing.T) {
		rows := []result.Flow{row(1, result.Failed), row(2, result.Failed), row(3, result.Passed), row(4, result.Passed), row(5, result.Passed), failedFlow()}
		const longKey = "INV-2026-000000000000000000000000000000000000000000017"
		rows[0].Key, rows[2].Key, rows[3].Key = new("A-17-B"), new("A-17"), new(longKey)
		rows[1].Error.Details = []result.Detail{{Label: "text(.alert)", Text: "Credit limit\nof the customer exceeded"}}
		r := newReader(t, host, 390).open(written(t, runOf(rows...)))
		const titles = `"[" + [...document.querySelectorAll(".flow .what b")].map((title) => title.innerText.replace("Enter orders, ", "")) + "]"`
		r.sees(`[...document.querySelectorAll(".flow > summary .what, .flow > summary b")].every((title) => title.scrollWidth <= title.clientWidth)`, "true")
		r.searches("exceeded  credit limit")
		r.sees(titles, "[row 2 (A-002)]")
		r.searches("a-17")
		r.sees(titles, "[row 3 (A-17),row 1 (A-17-B)]")
		r.searches("")
		r.clicks("#filters >> text=Refused")
		r.sees(titles, "[Log in]")

		const view = `document.querySelector("#filters [aria-pressed=true]").innerText + ", open: " + [...document.querySelectorAll(".flow[open] .what b")].map((b) => b.innerText) + "."`
		r.clicks("#filters >> text=Passed")
		r.clicks("summary >> text=A-005")
		r.sees(view, "Passed 3, open: Enter orders, row 5 (A-005).")
		r.sees("(history.back(), true)", "true")
		r.sees(view, "Passed 3, open: .")
		r.sees("(history.forward(), true)", "true")
		r.sees(view, "row 5")
		must(t, r.session.Navigation.Goto(t.Context(), "about:blank"))
		must(t, r.session.Navigation.Back(t.Context()))
		r.sees(view, "Passed 3, open: Enter orders, row 5 (A-005).")
	})

	t.Run("a comparison opens at its difference", func(t *testing.T) {
		flow := failedFlow()
		flow.Steps[1].Pictures = []result.Picture{{Path: "e.png", Caption: "expected"}, {Path: "a.png", Caption: "actual"}, {Path: "d.png", Caption: "difference"}}
		dir := written(t, runOf(flow))
		for _, picture := range flow.Steps[1].Pictures {
			writePicture(t, dir, picture.Path)
		}
		r := newReader(t, host, 1280).open(dir)
		r.sees(shownPicture, "d.png")
		r.clicks(".thumbnails >> text=expected")
		r.sees(shownPicture, "e.png")
	})

	t.Run("page text stays text", func(t *testing.T) {
		r := newReader(t, host, 1280).open(written(t, hostileRun()))
		for _, place := range []string{"#run-notes", ".flow > summary", ".inside > .note", ".step", ".caption", ".story .healed"} {
			r.reads(place, "</script><img src=x onerror=")
		}
		r.reads(".viewer", "//127.0.0.1:9/a.png is missing")
		r.sees("`${document.title}, ${document.images.length} images, ${document.scripts.length} scripts`", "In doubt · rpa report, 0 images, 2 scripts")
	})

	t.Run("a large batch is drawn a page at a time", func(t *testing.T) {
		r := newReader(t, host, 1280).open(written(t, manyRows(5000)))
		r.reads(".flow[open] .what b", "row 5000")
		r.reads("#shown", "4,900 more")
		r.clicks("#more")
		r.sees("`${document.querySelectorAll('.flow').length} drawn`", "200 drawn")
		r.does(browser.Action{Kind: browser.Fill, Text: "a-3112"}, "#search")
		r.reads(".inside", "4112")
	})
}

// BenchmarkOpenReport loads report.html from the disk, up to its first failure being drawn.
func BenchmarkOpenReport(b *testing.B) {
	r := newReader(b, newHost(b), 1280)
	for _, rows := range []int{50, 5000} {
		dir := b.TempDir()
		must(b, report.Write(dir, manyRows(rows)))
		b.Run(fmt.Sprintf("%d rows", rows), func(b *testing.B) {
			for b.Loop() {
				reader{b, r.session}.open(dir).reads(".inside", "did not answer")
			}
		})
	}
}
