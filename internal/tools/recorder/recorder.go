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
	// loading is set while the last action has had the page ask its server, and no step waits for the answer.
	loading bool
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
	case "loaded":
		r.loading = true
	case "appeared":
		// The next step waits for its element, and so for what has brought that.
		r.loading = false
	case "files":
		r.keepFiles(report)
	case "missing":
		r.miss(report.Text)
	case "click", "hover", "drag", "scroll", "fill", "type", "select", "check", "uncheck", "upload", "press", "assert":
		r.noticeDownloads()
		r.enter(tab)
		r.acted(report)
	}
}

func (r *recorder) add(next *step) {
	// An assertion waits for its own condition.
	if next.verb != "assert" {
		r.awaitLoad()
	}
	r.steps = append(r.steps, next)
}

func (r *recorder) awaitLoad() {
	if r.loading {
		r.steps, r.loading = append(r.steps, &step{verb: "wait"}), false
	}
}

func (r *recorder) last() *step { return r.steps[len(r.steps)-1] }

// miss marks the place of an action that no step can repeat.
func (r *recorder) miss(what string) {
	if last := r.last(); last.verb != "missing" || last.text != what {
		r.add(&step{verb: "missing", text: what})
	}
}

func (r *recorder) acted(report *report) {
	next := &step{verb: report.Kind, text: report.Text, count: report.Count, report: report}
	next.element, next.onto = r.named(report.Element, report.Position), r.named(report.To, report.ToPosition)
	if last := r.last(); report.LineBreak && last.verb == "press" && !r.loading {
		// The page made nothing more of the key.
		r.steps = r.steps[:len(r.steps)-1]
	}
	r.loading = r.loading || report.Early
	if next.element != nil && (report.Focused || next.verb == "press" && r.mayHaveRenamed(next.element)) {
		next.element = next.element.byFocus(report.Element.Tag)
	}
	switch merged := next.mergedWith(r.last()); {
	case merged != nil:
		r.steps[len(r.steps)-1] = merged
	case report.Read == "editor" && next.element.isGuess():
		// Nobody asked for this check, and it could only fail.
	default:
		r.add(next)
	}
}

// mayHaveRenamed says whether the person has just typed into a field that is known by the words around it.
// Typing may have removed those, as it does a list's prompt and its options.
func (r *recorder) mayHaveRenamed(field *named) bool {
	if within := field.target.Within; within == nil || within.HasText == "" {
		return false
	}
	for _, earlier := range slices.Backward(r.steps) {
		same := earlier.element != nil && earlier.element.id == field.id
		if earlier.verb != "wait" && (earlier.verb != "press" || !same) {
			return earlier.verb == "fill" && same
		}
	}
	return false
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
	// A page that leaves by itself, as after a login, does so when it is ready.
	r.loading = r.loading && !byPage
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
		if earlier.verb == "press" {
			r.miss("a download that a key started (start it with a click instead)")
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
