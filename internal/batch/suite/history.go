package suite

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/pkg/result"
)

// startAfresh takes over the results folder, unless that would lose a batch or send a row twice.
func (r *run) startAfresh() error {
	if !r.Again {
		if err := cmp.Or(r.refuseWithoutLedger(), r.refuseUnfinished(), r.refuseOtherIdentity(journal.Entry.Sent), r.refuseSent()); err != nil {
			return err
		}
	}
	return r.restart()
}

// restart clears the results folder and starts a new journal.
func (r *run) restart() error {
	if err := r.removeOldResults(); err != nil {
		return err
	}
	mine, by := map[string]bool{}, r.identities()
	for _, t := range r.tasks {
		if r.journal.Entry(t.id()).Sent() {
			mine[t.id()] = true
		}
	}
	return r.journal.Restart(func(id string, entry journal.Entry) bool {
		return mine[id] || entry.InLedger || otherIdentity(entry, by)
	})
}

func (r *run) refuseUnfinished() error {
	for _, earlier := range r.journal.Plans() {
		if slices.ContainsFunc(r.groups, func(g *group) bool { return g.ledger != nil && g.path == earlier.Flow }) {
			continue // The ledger takes it over.
		}
		var done, inDoubt, waiting int
		for _, id := range earlier.Rows {
			switch entry := r.journal.Entry(id); {
			case entry.State() == journal.Done:
				done++
			case entry.State() == journal.InDoubt:
				inDoubt++
			case entry.State() == journal.OnCluster:
				done, waiting = done+1, waiting+1
			case entry.Status != result.Failed && entry.Status != result.Errored:
				waiting++
			}
		}
		if earlier.By != "" && (inDoubt > 0 || done > 0 && waiting > 0) {
			return fault.BadUsage("%s holds an unfinished batch of %s: of its %s, %d still to run and %d in doubt",
				r.Out, r.shown(earlier.Flow), count(len(earlier.Rows), "row"), waiting, inDoubt).
				WithHint("go on with it with --resume, start over with --again, or give this run another --out")
		}
	}
	return nil
}

func (r *run) refuseSent() error {
	var sent []string
	for _, t := range r.tasks {
		if r.journal.Entry(t.id()).Sent() {
			sent = append(sent, t.String())
		}
	}
	if sent == nil {
		return nil
	}
	return fault.BadUsage("%s already reached a `once` step in an earlier run in %s", some(sent), r.Out).
		WithHint("--resume runs only what is left; --again sends everything a second time")
}

// identities says for each flow what its rows are known by.
func (r *run) identities() map[string]string {
	by := map[string]string{}
	for _, g := range r.groups {
		by[g.path] = g.by
	}
	return by
}

func otherIdentity(entry journal.Entry, by map[string]string) bool {
	return entry.By != "" && by[entry.Flow] != "" && entry.By != by[entry.Flow]
}

// refuseOtherIdentity notices a new key, under which every row would look new.
func (r *run) refuseOtherIdentity(matters func(journal.Entry) bool) error {
	by := r.identities()
	for _, entry := range r.journal.Entries() {
		if otherIdentity(entry, by) && matters(entry) {
			return fault.BadUsage("%s knows the rows of %s by %s, but now they are known by %s, so it cannot tell which have run",
				r.Out, r.shown(entry.Flow), entry.By, by[entry.Flow]).
				WithHint("put the key and the columns back as they were; or take the rows that are done out of the table, and start over with --again")
		}
	}
	return nil
}

// shown is a journal's path to a flow, as seen from the working folder.
func (r *run) shown(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return pathFrom(".", filepath.Join(safefile.Real(r.Out), path))
}

func hasRun(entry journal.Entry) bool { return entry.State() != journal.Pending }

// resume goes on with the run in the results folder, and explains what has changed since.
func (r *run) resume() error {
	if err := cmp.Or(r.refuseWithoutLedger(), r.refuseOtherShard(), r.refuseOtherSite(), r.refuseOtherRun(), r.refuseOtherIdentity(hasRun)); err != nil {
		return err
	}
	for _, g := range r.groups {
		if err := r.compare(g); err != nil {
			return err
		}
	}
	return r.decide(r.journal.Continue)
}

// decide checks --rerun and --mark-done, readies the journal, and then saves them.
func (r *run) decide(readyJournal func() error) error {
	decisions, err := r.decisions()
	if err != nil {
		return err
	}
	if err := readyJournal(); err != nil {
		return err
	}
	for _, save := range decisions {
		if err := save(); err != nil {
			return err
		}
	}
	return nil
}

// refuseOtherShard keeps a run from sending the rows that other shards know of in their own folders.
func (r *run) refuseOtherShard() error {
	for _, earlier := range r.journal.Plans() {
		switch earlier.Shard {
		case r.Shard:
		case "":
			return fault.BadUsage("%s holds a whole run, not a shard", r.Out).WithHint("resume it without --shard")
		default:
			return fault.BadUsage("%s holds shard %s, and knows nothing of what the other shards have sent", r.Out, earlier.Shard).
				WithHint("resume it with --shard %s", earlier.Shard)
		}
	}
	return nil
}

// site is a hash, as a URL may hold a password.
func (r *run) site() string {
	switch {
	case r.Environment != "":
		return digest(strings.TrimSuffix(r.BaseURL, "/"), r.Environment)
	case r.BaseURL == "":
		return ""
	}
	return digest(strings.TrimSuffix(r.BaseURL, "/"))
}

// refuseOtherSite keeps what passed on a test site from counting as done on the real one.
func (r *run) refuseOtherSite() error {
	for _, earlier := range r.journal.Plans() {
		if earlier.Site != r.site() {
			return fault.BadUsage("%s holds a run with another --base-url or --env, and what it did there may not be done here", r.Out).
				WithHint("resume with the same --env, and --base-url or RPA_BASE_URL, as before; for another site, give this run another --out")
		}
	}
	return nil
}

// refuseOtherRun notices a flow that was moved or renamed, all of whose rows would look new.
func (r *run) refuseOtherRun() error {
	known := map[string]bool{}
	for path := range r.journal.Plans() {
		known[path] = true
	}
	for _, entry := range r.journal.Entries() {
		known[entry.Flow] = true
	}
	var gone []string
	by := r.identities()
	for path := range r.journal.Plans() {
		if _, here := by[path]; !here {
			gone = append(gone, r.shown(path))
		}
	}
	slices.Sort(gone)
	if i := slices.IndexFunc(r.groups, func(g *group) bool { return !known[g.path] }); i >= 0 && gone != nil {
		return fault.BadUsage("%s holds a run of %s, not of %s", r.Out, some(gone), r.groups[i].flow.File).
			WithHint("resume with the same flows, in the same place beside the results; or leave out --resume")
	}
	return nil
}

// compare explains how a flow and its table differ from those of the run so far.
func (r *run) compare(g *group) error {
	earlier, ok := r.journal.Plans()[g.path]
	if !ok {
		return nil
	}
	if earlier.Source != g.source() && !r.LastFailed {
		r.warn("%s has changed since the run began: what is done stays done, and the rest runs the new steps", g.flow.File)
	}
	before := make(map[string]bool, len(earlier.Rows))
	for _, id := range earlier.Rows {
		before[id] = true
	}
	var added, edited []string
	for _, t := range g.tasks {
		switch entry := r.journal.Entry(t.id()); {
		case hasRun(entry) && !entry.Lost && entry.Inputs != digest(t.inputs()):
			edited = append(edited, t.String())
		case !hasRun(entry) && !before[t.id()]:
			added = append(added, t.String())
		}
	}
	for _, id := range g.ids {
		delete(before, id)
	}
	lost := 0
	for id := range before {
		if hasRun(r.journal.Entry(id)) {
			lost++
		}
	}
	if lost > 0 && added != nil {
		return r.refuseAmbiguousRows(g, earlier, lost, added)
	}
	if g.rows != nil && len(added)+len(before) > 0 {
		r.warn("%s has changed since the run began: %s new, and %d gone", g.rows.Path, count(len(added), "row"), len(before))
	}
	if edited != nil {
		r.warn("%s already ran with other values than it has now, and the new ones are not entered", some(edited))
	}
	return nil
}

// refuseAmbiguousRows refuses rows that may be ones that ran, with edited values.
func (r *run) refuseAmbiguousRows(g *group, earlier journal.Plan, lost int, added []string) error {
	if g.rows == nil || earlier.By == "" {
		return fault.BadUsage("%s ran in %s with other inputs or another table", g.flow.File, r.Out).
			WithHint("resume with the same --input and --data as before, or leave out --resume")
	}
	return fault.BadUsage("%s has changed: it has lost %s that already ran, and has new ones that may be the same, edited", g.rows.Path, count(lost, "row")).
		With("new", some(added)).With("rows are known by", g.by).
		WithHint("put the rows that ran back as they were (a spreadsheet may have dropped leading zeros); rows may be added or removed, but not both at once")
}
