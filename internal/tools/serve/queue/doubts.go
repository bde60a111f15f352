package queue

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
)

// listDoubts gives a run its rows in doubt. Other runs stop listing any row that this one has met,
// so that each is settled in one place, and with the latest news of it. It needs the mutex.
func (q *Queue) listDoubts(run *store.Run, flow *catalog.Flow, outcome *result.Run, rowIDs []string, values map[int]map[string]any) {
	if outcome == nil {
		return
	}
	run.Doubts, run.DoubtIDs, run.TakenOver = nil, map[string]string{}, nil
	for i, row := range outcome.Flows {
		if row.Status != result.InDoubt {
			continue
		}
		doubt := doubtOf(run, row)
		doubt.Values = values[doubt.Row]
		if run.Doubts = append(run.Doubts, doubt); rowIDs != nil {
			run.DoubtIDs[doubt.Name] = rowIDs[i]
		}
	}
	if err := q.takeOver(run, flow, rowIDs); err != nil {
		q.Log.Error("cannot take over rows in doubt from earlier runs", "run", run.ID, "error", err)
	}
}

func doubtOf(run *store.Run, flow result.Flow) api.Doubt {
	doubt := api.Doubt{Name: run.Flow, Message: flow.Error.Message, Screenshot: flow.Error.Screenshot}
	if flow.Row != nil {
		doubt.Name, doubt.Row = strconv.Itoa(*flow.Row), *flow.Row
	}
	for _, detail := range flow.Error.Details {
		if detail.Label == suite.TableDetail {
			doubt.Place = detail.Text
		}
	}
	if flow.Key != nil {
		doubt.Name = *flow.Key
	}
	return doubt
}

func (q *Queue) takeOver(run *store.Run, flow *catalog.Flow, rowIDs []string) error {
	others, err := q.Store.InDoubt(run.Flow)
	if len(others) == 0 {
		return err
	}
	met := map[string]bool{}
	for _, id := range rowIDs {
		met[id] = true
	}
	for _, other := range others {
		if other.ID == run.ID || other.StartedAt == nil || suite.PeriodIsOver(flow.Spec, *other.StartedAt) {
			continue
		}
		taken := map[string]string{}
		left := slices.DeleteFunc(other.Doubts, func(doubt api.Doubt) bool {
			if met[other.DoubtIDs[doubt.Name]] {
				taken[doubt.Name] = run.ID
			}
			return taken[doubt.Name] != ""
		})
		if len(taken) == 0 {
			continue
		}
		maps.Copy(taken, other.TakenOver)
		err := q.change(cmp.Or(q.entry(other.ID), newEntry(other, nil)), func(other *store.Run) {
			other.Doubts, other.TakenOver, other.Note = left, taken, "the run "+run.ID+" has taken over rows that were in doubt here"
		})
		if err != nil {
			return err
		}
	}
	return nil
}
