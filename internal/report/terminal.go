package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/rpa/rpa/pkg/result"
)

// Terminal shows one run as it happens. Its methods may be called from many goroutines.
type Terminal struct {
	mu       sync.Mutex
	screen   *screen
	style    Style
	colors   palette
	progress progress
	// printed holds the remarks that were shown, since thousands of rows may share one.
	printed map[remark]bool
}

// NewTerminal reports to out, live where that is a terminal and in plain lines elsewhere.
// Dir is the results folder as the user named it. End with Summary or Close.
func NewTerminal(out io.Writer, dir string, getenv func(string) string) *Terminal {
	style := StyleFor(out, getenv)
	style.Dir = dir
	t := &Terminal{style: style, colors: palette(style.Color), printed: map[remark]bool{}}
	t.screen = newScreen(out, getenv, t.refresh)
	return t
}

// Event shows what one event adds.
func (t *Terminal) Event(event result.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.progress.track(event)
	lines := t.linesFor(event)
	if !t.screen.live() && event.Type == result.FlowFinished && t.progress.dueInLog(event.Time) {
		lines += t.progress.counts(event.Time) + "\n"
	}
	if lines != "" {
		t.screen.print(lines, t.progress.status)
	}
}

// Pause takes the live line away, so that a prompt can use the terminal, until resume is called.
func (t *Terminal) Pause() (resume func()) {
	t.locked(t.screen.pause)
	return sync.OnceFunc(func() { t.locked(t.screen.resume) })
}

// Close removes the live line for good. It may be called more than once.
func (t *Terminal) Close() { t.locked(t.screen.close) }

func (t *Terminal) refresh() { t.locked(func() { t.screen.print("", t.progress.status) }) }

func (t *Terminal) locked(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do()
}

func (t *Terminal) linesFor(event result.Event) string {
	file := t.progress.fileAt(event)
	switch {
	case event.Type == result.RunNote:
		return indented(event.Message, 2) + "\n"
	case event.Type == result.FlowStarted && t.progress.single():
		return t.colors.paint(bold, printable(cmp.Or(event.Flow, event.File))) + "  " + t.colors.paint(dim, printable(event.File)) + "\n"
	case event.Type == result.StepFinished && event.Step != nil && t.progress.single():
		return t.stepLine(event.Step)
	case event.Type == result.FlowFinished && event.Result != nil:
		return t.flowLine(event.Result)
	case event.Type == result.Logged:
		return t.logLine(event)
	case event.Type == result.Warned:
		return t.remarkLines(remark{warning, event.File, 0, event.Message, ""})
	case event.Type == result.Healed && event.Heal != nil:
		return t.remarkLines(healRemark(file, event.Line, event.Heal))
	case event.Type == result.Refused && event.Refusal != nil:
		return t.remarkLines(refusalRemark(file, event.Line, event.Refusal))
	}
	return ""
}

const widestStep = 100

func (t *Terminal) stepLine(step *result.Step) string {
	if step.Verb == "steps" && step.Description == "" {
		return "" // The steps inside it were already printed.
	}
	shown := styleOf(step.Status)
	after := milliseconds(step.DurationMS)
	if step.Status == result.Skipped {
		after = shown.word
	}
	if step.ResolvedBy != "" && step.ResolvedBy != result.BySelector {
		after += ", found by " + printable(string(step.ResolvedBy))
	}
	if calls := len(step.ModelCalls); calls > 0 {
		after += ", " + count(calls, "model call")
	}
	text := clip(stepText(step), widestStep)
	return fmt.Sprintf("  %s %s  %s\n", t.colors.paint(shown.paint, shown.sign), text, t.colors.paint(dim, after))
}

func stepText(step *result.Step) string {
	source := strings.TrimPrefix(strings.TrimSpace(step.Source), "- ")
	if !strings.HasPrefix(source, step.Verb) {
		source = fmt.Sprintf("%s (line %d)", step.Verb, step.Line) // The step's first line holds another key.
	}
	return printable(cmp.Or(step.Description, strings.TrimSuffix(source, ":")))
}

func (t *Terminal) flowLine(flow *result.Flow) string {
	showsSteps := t.progress.single() && flow.Worker == nil
	if showsSteps && flow.Status != result.Skipped || flow.Row != nil && flow.Status == result.Passed && !t.progress.single() {
		return ""
	}
	shown := styleOf(flow.Status)
	after := milliseconds(flow.DurationMS)
	switch {
	case flow.Status == result.Skipped:
		after = strings.TrimSuffix("skipped: "+flow.SkipReason, ": ")
	case isFailure(flow.Status):
		failure := failureOf(flow)
		after += ", " + shown.word + " at " + place(failure.File, failure.Line, 0)
	case flow.Healed:
		after += ", healed"
	}
	return fmt.Sprintf("%s %s  %s\n", t.colors.paint(shown.paint, shown.sign), printable(title(flow)), t.colors.paint(dim, printable(after)))
}

func (t *Terminal) logLine(event result.Event) string {
	from := "log:"
	switch {
	case event.Row > 0:
		from = fmt.Sprintf("%s, row %d:", cmp.Or(event.Flow, event.File), event.Row)
	case !t.progress.single():
		from = cmp.Or(event.Flow, event.File) + ":"
	}
	return fmt.Sprintf("  %s %s\n", t.colors.paint(cyan, printable(from)), indented(event.Message, 4))
}

func (t *Terminal) remarkLines(r remark) string {
	if t.printed[r.identity()] {
		return ""
	}
	t.printed[r.identity()] = true
	head := t.colors.paint(yellow, string(r.kind))
	if r.file != "" {
		head += " " + printable(place(r.file, r.line, 0))
	}
	lines := fmt.Sprintf("  %s: %s\n", head, indented(r.text, 4))
	if r.why != "" {
		lines += "    " + indented(r.why, 4) + "\n"
	}
	return lines
}
