package queue

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
)

// firstPause is the ID of the first pause of a run's first attempt.
const firstPause = "1-1"

// await shows a pause until a caller answers it, or its context ends.
func (q *Queue) await(ctx context.Context, e *entry, pause result.Pause) (bool, error) {
	answer := make(chan bool, 1)
	q.mutex.Lock()
	if ctx.Err() != nil || e.Status.Final() {
		q.mutex.Unlock()
		return false, context.Canceled
	}
	e.pausesSeen++
	id := fmt.Sprintf("%d-%d", e.Attempt, e.pausesSeen)
	pause.File = q.Catalog.Shorten(pause.File)
	e.answers[id] = answer
	err := q.change(e, func(run *store.Run) {
		run.Status, run.Pauses = api.Paused, append(slices.Clone(run.Pauses), api.Pause{ID: id, Pause: pause})
	})
	q.mutex.Unlock()
	if err != nil {
		return false, err
	}
	select {
	case approved := <-answer:
		return approved, nil
	case <-ctx.Done():
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if delete(e.answers, id); !e.Status.Final() {
		_ = q.change(e, without(id)) // The end of the run stores it too.
	}
	return false, context.Cause(ctx)
}

func without(pause string) func(*store.Run) {
	return func(run *store.Run) {
		if run.Pauses = slices.DeleteFunc(slices.Clone(run.Pauses), func(p api.Pause) bool { return p.ID == pause }); len(run.Pauses) == 0 {
			run.Status = api.Running
		}
	}
}

// Answer approves or declines one pause. The answer is stored before the flow hears of it.
func (q *Queue) Answer(id, pause string, approved bool, by string) (api.Run, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	e, err := q.unfinished(id)
	switch {
	case err != nil:
		return api.Run{}, err
	case len(e.Pauses) == 0 || e.cancelled:
		return api.Run{}, api.Refuse(http.StatusConflict, "the run waits for no answer")
	case pause == "" && (e.Attempt > 1 || e.pausesSeen > 1):
		return api.Run{}, api.Refuse(http.StatusConflict, "the run has paused more than once, so the answer must name its pause").
			WithHint(`send {"pause": ID}, with an ID from the run's pauses`)
	case pause == "":
		pause = firstPause
	}
	at := slices.IndexFunc(e.Pauses, func(p api.Pause) bool { return p.ID == pause })
	if at < 0 || e.answers[pause] == nil {
		return api.Run{}, api.Refuse(http.StatusConflict, "that pause is over, and the run now waits at another").WithHint("read the new one before you answer it")
	}
	name, asked := "decline", e.Pauses[at].Message
	if approved {
		name = "approve"
	}
	if row := e.Pauses[at].Row; row > 0 {
		asked = fmt.Sprintf("row %d: %s", row, asked)
	}
	if err := q.change(e, without(pause), action(name, by, asked)); err != nil {
		return api.Run{}, err
	}
	e.answers[pause] <- approved
	delete(e.answers, pause)
	return e.snapshot().Run, nil
}

// unfinished finds a run that has not ended. It needs the mutex.
func (q *Queue) unfinished(id string) (*entry, error) {
	if e := q.entry(id); e != nil {
		return e, nil
	}
	run, err := q.Store.Get(id)
	if err != nil {
		return nil, err
	}
	return nil, api.Refuse(http.StatusConflict, "the run has already ended, as %s", run.Status)
}
