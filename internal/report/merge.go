package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/result"
)

// part is one results folder of a merge.
type part struct {
	dir string
	run *result.Run
	// shard and shards are 0 where the run was not sharded.
	shard, shards int
}

// Merge makes one run of the runs in dirs, and copies their flows' files into out, ready for Write.
// A shard or flow that comes twice is an error. A missing shard becomes the run's own error, so that the rest can still be read.
func Merge(out string, dirs []string) (*result.Run, error) {
	parts, err := readParts(dirs)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkShards(parts), checkFlowsOnce(parts)); err != nil {
		return nil, err
	}
	if len(parts) == 1 && safefile.Within(out, parts[0].dir) == "." {
		return parts[0].run, nil
	}
	for i, p := range parts {
		if err := gather(out, p, "part-"+strconv.Itoa(i+1)); err != nil {
			return nil, err
		}
	}
	return combine(parts), nil
}

func readParts(dirs []string) ([]part, error) {
	parts := make([]part, len(dirs))
	for i, dir := range dirs {
		run, err := Read(dir)
		if err != nil {
			return nil, err
		}
		parts[i] = part{dir: dir, run: run}
		shard, shards, _ := strings.Cut(run.Shard, "/")
		parts[i].shard, _ = strconv.Atoi(shard)
		parts[i].shards, _ = strconv.Atoi(shards)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.shard, b.shard) })
	return parts, nil
}

// checkShards needs its parts in the order of their shards.
func checkShards(parts []part) error {
	for i := 1; i < len(parts); i++ {
		a, b := parts[i-1], parts[i]
		switch {
		case a.shard == 0:
		case a.shards != b.shards:
			return fault.BadUsage("%s holds shard %s and %s holds shard %s, so they are not of one run", a.dir, a.run.Shard, b.dir, b.run.Shard).
				WithHint("merge only the shards of one run")
		case a.shard == b.shard:
			return fault.BadUsage("shard %s comes twice: in %s and in %s", a.run.Shard, a.dir, b.dir).
				WithHint("leave one of them out; if the job was run again, the older one")
		}
	}
	return nil
}

func checkFlowsOnce(parts []part) error {
	type identity struct {
		file, name  string
		row, repeat int
	}
	owners := map[identity]int{}
	for i, p := range parts {
		for j := range p.run.Flows {
			flow := &p.run.Flows[j]
			job := identity{filepath.ToSlash(flow.File), flow.Name, rowOf(flow), flow.Repeat}
			if first, seen := owners[job]; seen && first != i {
				return fault.BadUsage("%s (%s) comes twice: in %s and in %s", title(flow), flow.File, parts[first].dir, p.dir).
					WithHint("merge only runs that share no flow, such as the shards of one run")
			}
			owners[job] = i
		}
	}
	return nil
}

func combine(parts []part) *result.Run {
	whole := &result.Run{Version: result.Version}
	var statuses []result.Flow
	var ended time.Time
	for _, p := range parts {
		whole.Flows = append(whole.Flows, p.run.Flows...)
		whole.Environment, whole.Device = withName(whole.Environment, p.run.Environment), withName(whole.Device, p.run.Device)
		whole.ModelCalls += p.run.ModelCalls
		whole.ModelTokens += p.run.ModelTokens
		statuses = append(statuses, result.Flow{Status: p.run.Status})
		if whole.StartedAt.IsZero() || p.run.StartedAt.Before(whole.StartedAt) {
			whole.StartedAt = p.run.StartedAt
		}
		if end := p.run.StartedAt.Add(time.Duration(p.run.DurationMS) * time.Millisecond); end.After(ended) {
			ended = end
		}
		for _, text := range p.run.Warnings {
			if !slices.Contains(whole.Warnings, text) {
				whole.Warnings = append(whole.Warnings, text)
			}
		}
		addRunError(whole, p.run.Error)
	}
	if missing := missingShards(parts); missing != nil {
		addRunError(whole, missing)
		statuses = append(statuses, result.Flow{Status: result.Errored})
	}
	slices.SortStableFunc(whole.Flows, byFileAndRow)
	whole.Status, whole.DurationMS = result.Overall(statuses), ended.Sub(whole.StartedAt).Milliseconds()
	return whole
}

// withName adds a name to a list with commas, unless it is there.
func withName(list, name string) string {
	if name == "" || slices.Contains(strings.Split(list, ", "), name) {
		return list
	}
	return strings.TrimPrefix(list+", "+name, ", ")
}

// addRunError keeps a second error as a warning, since a run has room for one.
func addRunError(run *result.Run, failure *result.Failure) {
	switch {
	case failure == nil:
	case run.Error == nil:
		run.Error = failure
	case run.Error.Message != failure.Message:
		run.Warnings = append(run.Warnings, failure.Message)
	}
}

func missingShards(parts []part) *result.Failure {
	shards := parts[len(parts)-1].shards
	var missing []string
	for shard := 1; shard <= shards && len(missing) < mostListed; shard++ {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.shard == shard }) {
			missing = append(missing, fmt.Sprintf("%d/%d", shard, shards))
		}
	}
	if missing == nil {
		return nil
	}
	return &result.Failure{
		Message: "the report is incomplete: no results for shard " + strings.Join(missing, ", "),
		Hint:    "give `rpa report` the results folder of every shard",
	}
}
