package suite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// mostRepeats keeps a slip of the finger from filling the memory.
const mostRepeats = 10_000

func (s *settings) readChoices() (err error) {
	switch {
	case s.RepeatEach < 0 || s.RepeatEach > mostRepeats:
		return fault.BadUsage("--repeat-each cannot be %d", s.RepeatEach).WithHint("give a count up to %d, or leave the flag out", mostRepeats)
	case s.Ledger != "" && s.RepeatEach > 1:
		return fault.BadUsage("--ledger runs each row once, so it cannot be given with --repeat-each").WithHint("leave one of them out")
	case s.Ledger != "" && s.LastFailed:
		return fault.BadUsage("--ledger already runs only what is left, so it cannot be given with --last-failed").WithHint("leave out --last-failed")
	case s.LastFailed && s.Again:
		return fault.BadUsage("--last-failed goes on with a run and --again starts it over, so they cannot be given together").WithHint("leave one of them out")
	}
	if s.grep, err = regexp.Compile("(?i)" + s.Grep); err != nil {
		return fault.BadUsage("--grep %q is not a regular expression", s.Grep).WithHint("to match these very characters, write %s", regexp.QuoteMeta(s.Grep))
	}
	return nil
}

// matching keeps the flows whose name, path or tag --grep matches.
func (s *settings) matching(flows []*spec.Flow) ([]*spec.Flow, error) {
	flows = slices.DeleteFunc(flows, func(flow *spec.Flow) bool {
		// The path starts at the working folder, so that the folders above it match nothing.
		texts := []string{flow.Name, pathFrom(cmp.Or(s.Dir, "."), flow.File)}
		for _, tag := range flow.Tags {
			texts = append(texts, "@"+strings.TrimPrefix(tag, "@"))
		}
		return !slices.ContainsFunc(texts, s.grep.MatchString)
	})
	if len(flows) == 0 {
		return nil, fault.BadUsage("no flow's name, path or @tag matches --grep %q", s.Grep).WithHint("--list shows the flows")
	}
	return flows, nil
}

// repeat gives each of a group's flows or rows an ID for each further time that it runs.
func (s *settings) repeat(g *group) error {
	g.size = len(g.ids)
	if s.RepeatEach > 1 && g.guarded {
		return fault.BadUsage("%s has a once step, which --repeat-each would send %d times", g.flow.File, s.RepeatEach).WithHint("leave that flow out with --grep or --tag")
	}
	for round := 1; round < s.RepeatEach; round++ {
		for _, id := range g.ids[:g.size] {
			g.ids = append(g.ids, digest(id, round))
		}
	}
	return nil
}

// repeat counts from 1, and is 0 for a task that runs once.
func (t task) repeat() int {
	if len(t.ids) == t.size {
		return 0
	}
	return t.index/t.size + 1
}

// keepLastFailed narrows a resumed run to what did not pass. The journal keeps the rest, so nothing is forgotten or sent twice.
func (r *run) keepLastFailed() {
	failed := func(entry journal.Entry) bool {
		return entry.Flow != "" && entry.State() != journal.Done
	}
	// A flow that is given other inputs now has another ID.
	failedFlows := map[string]bool{}
	for _, entry := range r.journal.Entries() {
		failedFlows[entry.Flow] = failedFlows[entry.Flow] || failed(entry)
	}
	r.tasks = slices.DeleteFunc(r.tasks, func(t task) bool {
		entry := r.journal.Entry(t.id())
		return !failed(entry) && (entry.Flow != "" || t.rows != nil || !failedFlows[t.path])
	})
	if len(r.tasks) == 0 {
		r.warn("none of these flows failed in the last run in %s, so nothing ran", r.Out)
	}
}

// listed is the result of --list: what would run, all of it skipped.
func (r *run) listed() *result.Run {
	listed := &result.Run{Version: result.Version, Status: result.Skipped, StartedAt: r.started, Shard: r.Shard, Environment: r.Environment, Warnings: r.warnings}
	for _, t := range r.tasks {
		listed.Flows = append(listed.Flows, t.place(result.Flow{Status: result.Skipped, SkipReason: "only listed"}))
	}
	return listed
}

// list reads the journal only for --last-failed.
func (r *run) list() (_ *result.Run, err error) {
	if !r.LastFailed {
		return r.listed(), nil
	}
	if r.journal, err = journal.Open(r.Out); err != nil {
		return nil, err
	}
	r.keepLastFailed()
	return r.listed(), r.journal.Close()
}

// warnOfSettings passes on what the loader had to say about the flows' settings.
func (p *plan) warnOfSettings(flow *spec.Flow) {
	for _, warning := range flow.Warnings {
		if text := fmt.Sprintf("%s: %s; %s", warning.File, warning.Message, warning.Hint); !slices.Contains(p.warnings, text) {
			p.warnings = append(p.warnings, text)
		}
	}
}
