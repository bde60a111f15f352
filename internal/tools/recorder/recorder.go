package recorder

import (
	"context"
	"net/url"
	"slices"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// recorder turns reports into steps.
type recorder struct {
	page  *browser.Session
	inbox *inbox
	file  *flowFile
	steps []*step

	elements map[int64]*named
	// tab is the one that the steps so far end in.
	tab int
	// leaving marks the tabs whose page started a navigation itself, and arrivals counts each tab's page loads.
	leaving   map[int]bool
	arrivals  map[int]int
	downloads int
}

func (r *recorder) handle(ctx context.Context, report *report) {
	tab := report.frame.Attend()
	switch report.Kind {
	case "sighted":
		if report.Element != nil {
			r.name(ctx, report)
		}
	case "leaving":
		r.leaving[tab] = true
	case "arrived":
		r.arrived(tab, report)
	case "dialog":
		r.answered(report)
	case "chooser":
		if last := r.last(); last.verb == "click" {
			last.opensChooser = true
		}
	case "click", "fill", "select", "check", "uncheck", "upload", "press", "assert":
		r.noticeDownloads()
		r.enter(tab)
		r.acted(report)
	}
}

func (r *recorder) add(next *step) { r.steps = append(r.steps, next) }

func (r *recorder) last() *step { return r.steps[len(r.steps)-1] }

func (r *recorder) acted(report *report) {
	next := &step{verb: report.Kind, text: report.Text, report: report}
	if report.Element != nil {
		next.element = r.elements[report.Element.ID]
	}
	if next.element == nil && next.verb != "press" {
		return
	}
	if next.supersedes(r.last()) {
		// The element is named as it was before anything was done to it.
		if earlier := r.last(); earlier.element.id == next.element.id {
			next.element, next.merged = earlier.element, true
		}
		r.steps = r.steps[:len(r.steps)-1]
	}
	r.add(next)
}

// answered puts the answer before the step that opened the dialog.
func (r *recorder) answered(report *report) {
	at := len(r.steps) - 1
	for at > 0 && r.steps[at].verb == "assert" {
		at--
	}
	r.steps = slices.Insert(r.steps, at, &step{verb: "dialog", report: report})
}

// arrived records a navigation made with the address bar or the browser's buttons.
func (r *recorder) arrived(tab int, report *report) {
	first, byPage := r.arrivals[tab] == 0, r.leaving[tab]
	r.arrivals[tab]++
	r.leaving[tab] = false
	if byPage || first || !slices.Contains([]string{"goto", "back", "forward", "reload"}, report.Read) {
		return
	}
	r.enter(tab)
	r.add(&step{verb: report.Read, text: report.Text})
}

// noticeDownloads turns the click that started a download into a download step.
func (r *recorder) noticeDownloads() {
	if r.page.Downloads.Count() == r.downloads {
		return
	}
	r.downloads = r.page.Downloads.Count()
	// The navigation became a download, so the page did not change.
	clear(r.leaving)
	for _, earlier := range slices.Backward(r.steps) {
		if earlier.verb == "click" {
			earlier.verb = "download"
		}
		if earlier.verb == "download" || earlier.verb == "press" || earlier.verb == "goto" {
			return
		}
	}
}

// enter adds the tab steps that switch to the tab that the person is using.
func (r *recorder) enter(tab int) {
	if tab == r.tab {
		return
	}
	states := r.page.Tabs.States()
	if left := states[r.tab]; left.Closed && left.Opener >= 0 {
		r.add(&step{verb: "tab", text: "close"})
		r.tab = left.Opener
	}
	newest := !slices.ContainsFunc(states[tab+1:], func(later browser.TabState) bool { return !later.Closed })
	switch {
	case tab == r.tab:
	case tab == 0:
		r.add(&step{verb: "tab", text: "first"})
	case newest:
		r.add(&step{verb: "tab", text: "latest"})
	default:
		address, _ := url.Parse(states[tab].URL)
		r.add(&step{verb: "tab", text: "{url: " + flowfile.Text(address.EscapedPath()) + "}"})
	}
	r.tab = tab
}
