package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/pkg/result"
)

const (
	barCells    = 20
	logInterval = 15 * time.Second
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

type jobID struct {
	file string
	row  int
}

// progress is how far a run has come.
type progress struct {
	total, rows     int
	started, logged time.Time
	// ended holds each job's latest ending, so that a retried one counts once.
	ended   map[jobID]result.Status
	tally   tally
	running map[jobID]string
	// files are those of each job's steps in progress, the innermost last.
	files  map[jobID][]string
	step   string
	stepAt time.Time
}

// single reports whether the run is one flow, which is shown step by step.
func (p *progress) single() bool { return p.total <= 1 }

func (p *progress) track(event result.Event) {
	if p.ended == nil {
		p.ended, p.tally, p.running, p.files = map[jobID]result.Status{}, tally{}, map[jobID]string{}, map[jobID][]string{}
	}
	job := jobID{event.File, event.Row}
	switch {
	case event.Type == result.RunStarted:
		p.total, p.rows, p.started, p.logged = event.Total, event.Rows, event.Time, event.Time
	case event.Type == result.FlowStarted:
		p.running[job] = printable(cmp.Or(event.Flow, event.File))
	case event.Type == result.StepStarted && event.Step != nil:
		p.step, p.stepAt = stepText(event.Step), event.Time
		p.files[job] = append(p.files[job], cmp.Or(event.Step.File, event.File))
	case event.Type == result.StepFinished && len(p.files[job]) > 0:
		p.step, p.files[job] = "", p.files[job][:len(p.files[job])-1]
	case event.Type == result.FlowFinished && event.Result != nil:
		if earlier, retried := p.ended[job]; retried {
			p.tally[earlier]--
		}
		p.ended[job], p.step = event.Result.Status, ""
		p.tally[event.Result.Status]++
		delete(p.running, job)
		delete(p.files, job)
	}
}

// fileAt is the file that an event's line is in, which `use` makes another than its flow's.
func (p *progress) fileAt(event result.Event) string {
	if files := p.files[jobID{event.File, event.Row}]; len(files) > 0 {
		return files[len(files)-1]
	}
	return event.File
}

func (p *progress) done() int { return min(len(p.ended), p.total) }

// status is the live line.
func (p *progress) status(now time.Time) string {
	frame := spinner[now.UnixMilli()/refreshInterval.Milliseconds()%int64(len(spinner))]
	switch {
	case p.single() && p.step == "", !p.single() && len(p.running)+len(p.ended) == 0:
		return ""
	case p.single():
		return fmt.Sprintf("  %c %s%s", frame, p.step, waited(now.Sub(p.stepAt)))
	case p.rows > 0:
		filled := barCells * p.done() / p.total
		return fmt.Sprintf("%c %s%s %s", frame, strings.Repeat("█", filled), strings.Repeat("░", barCells-filled), p.counts(now))
	}
	return fmt.Sprintf("%c %d/%d  %s", frame, p.done(), p.total, strings.Join(slices.Sorted(maps.Values(p.running)), ", "))
}

func waited(d time.Duration) string {
	if d < time.Second {
		return ""
	}
	return "  " + d.Truncate(time.Second).String()
}

func (p *progress) counts(now time.Time) string {
	text, done := fmt.Sprintf("%d/%d", p.done(), p.total), p.done()
	if done == 0 {
		return text
	}
	text += "  " + p.tally.text(false)
	left := now.Sub(p.started) / time.Duration(done) * time.Duration(p.total-done)
	switch {
	case left >= time.Minute:
		text += "  " + span(left) + " left"
	case left >= time.Second:
		text += "  " + left.Truncate(time.Second).String() + " left"
	}
	return text
}

// dueInLog reports whether it is time to print the counts to a log, which has no progress bar.
func (p *progress) dueInLog(now time.Time) bool {
	if p.rows == 0 || now.Sub(p.logged) < logInterval {
		return false
	}
	p.logged = now
	return true
}
