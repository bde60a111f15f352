package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// A pause and its answer are signals to the job's workflow, which ignores them: the worker and the client each read
// the other's from its history. An answer names its question, so it cannot approve a later pause or another try.

// maxInlinePicture fits into maxPayload as base64.
const maxInlinePicture = 1_000_000

func sendSignal(ctx context.Context, server client.Client, id, name string, argument any) error {
	return retry(ctx, func() {}, func() error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		return server.SignalWorkflow(ctx, id, "", name, argument)
	})
}

// isSignal reports whether an event is a signal of this name, and decodes it.
func isSignal(event *history.HistoryEvent, name string, into any) bool {
	signal := event.GetWorkflowExecutionSignaledEventAttributes()
	return signal.GetSignalName() == name && decode(signal.GetInput(), into) == nil
}

// follow visits a workflow's events from the first, as they come, until visit gives false or the workflow ends.
func follow(ctx context.Context, server client.Client, id string, visit func(*history.HistoryEvent) bool) error {
	for events := server.GetWorkflowHistory(ctx, id, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		if event, err := events.Next(); err != nil || !visit(event) {
			return err
		}
	}
	return nil
}

// ask is a job's OnPause on a worker.
func (l *link) ask(ctx context.Context, q question) (bool, error) {
	id := l.info.WorkflowExecution.ID
	q.ID, q.Try = rand.Text(), l.try
	var got *answer
	err := sendSignal(ctx, l.server, id, questionSignal, q)
	if err == nil {
		err = retry(ctx, func() {}, func() error {
			return follow(ctx, l.server, id, func(event *history.HistoryEvent) bool {
				if a := new(answer); isSignal(event, answerSignal, a) && a.ID == q.ID {
					got = a
				}
				return got == nil
			})
		})
	}
	switch {
	case got != nil && got.Problem != "":
		return false, fault.Failed("%s", got.Problem)
	case got != nil:
		return got.Approved, nil
	}
	// The client stops asking. If this is lost, it does so when the job ends.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	_ = sendSignal(ctx, l.server, id, answerSignal, answer{ID: q.ID, Problem: "the pause is over"})
	return false, fault.Broken("the answer did not reach the worker").With("reason", cmp.Or(err, errors.New("the job has ended")).Error())
}

// question adds the pause's picture, which is under out. A person can still answer without one.
func (w *workspace) question(ctx context.Context, out string, pause result.Pause) question {
	q := question{Pause: pause}
	png, err := os.ReadFile(filepath.Join(out, pause.Screenshot))
	switch {
	case err != nil:
	case w.store != nil:
		if object, err := w.store.Put(ctx, w.id, bytes.NewReader(png)); err == nil {
			q.StoredPicture = &object
		}
	case len(png) <= maxInlinePicture:
		q.Picture = png
	}
	return q
}

// asks reports whether a job may pause, and somebody is there to answer. Other jobs are spared a second long poll.
func (c *Client) asks(flow *spec.Flow) (pauses bool) {
	if c.options.OnPause == nil || flow == nil {
		return false
	}
	for _, used := range job.WithUsed(flow) {
		used.Walk(func(step *spec.Step) { pauses = pauses || step.Verb == "pause" })
		pauses = pauses || c.asks(used.Session)
	}
	return pauses
}

// answerPauses passes a job's questions to OnPause until stop is called.
func (c *Client) answerPauses(ctx context.Context, j job.Job) (stop func()) {
	if !c.asks(j.Flow) {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		asked, withdraw := "", func() {}
		defer func() { withdraw() }()
		err := retry(ctx, c.noteOutage, func() error {
			return c.followQuestions(ctx, workflowID(j), func(open *question) {
				if open == nil || open.ID != asked {
					withdraw()
				}
				if open != nil && open.ID != asked {
					asked, withdraw = open.ID, c.present(ctx, j, *open)
				}
			})
		})
		if err != nil && ctx.Err() == nil {
			c.note("a pause cannot be answered, as Temporal does not give the job's history: %v", err)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// followQuestions reports the question that waits for an answer, or nil, after each event.
// It leaves out what was settled before it began, as for a job that an earlier client sent.
func (c *Client) followQuestions(ctx context.Context, id string, report func(open *question)) error {
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	state, err := c.server.DescribeWorkflow(call, id, "")
	if err != nil || state.RawResponse.GetWorkflowExecutionInfo().GetStatus() != enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return err
	}
	var open openQuestion
	return follow(ctx, c.server, id, func(event *history.HistoryEvent) bool {
		if open.read(event); event.GetEventId() >= state.RawResponse.GetWorkflowExecutionInfo().GetHistoryLength() {
			report(open.question)
		}
		return true
	})
}

// openQuestion is what a job's history says so far.
type openQuestion struct {
	question *question
	try      int
	settled  string
}

func (o *openQuestion) read(event *history.HistoryEvent) {
	var q question
	var a answer
	switch {
	case event.GetEventType() == enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
		o.question, o.try = nil, o.try+1
	// A worker that was given up may still ask, and a signal that met an outage may come twice.
	case isSignal(event, questionSignal, &q) && q.Try == o.try && q.ID != o.settled:
		o.question = &q
	case isSignal(event, answerSignal, &a) && o.question != nil && a.ID == o.question.ID:
		o.question, o.settled = nil, a.ID
	}
}

// present asks a person, and sends the answer unless withdraw was called first.
func (c *Client) present(ctx context.Context, j job.Job, q question) (withdraw func()) {
	ctx, withdraw = context.WithCancel(ctx)
	pause := q.Pause
	pause.File, pause.Deadline, pause.Screenshot = j.Flow.File, pause.Deadline.Local(), c.savePicture(ctx, j, q)
	c.options.OnEvent(result.Event{Time: time.Now(), Type: result.Paused, Flow: pause.Flow, File: pause.File, Row: j.Row, Pause: new(pause)})
	go func() {
		approved, err := c.options.OnPause(ctx, pause)
		reply := answer{ID: q.ID, Approved: approved && err == nil}
		if err != nil {
			reply.Problem = err.Error()
		}
		if ctx.Err() == nil {
			_ = sendSignal(ctx, c.server, workflowID(j), answerSignal, reply) // If it is lost, the pause times out.
		}
	}()
	return withdraw
}

// savePicture gives the picture's path from the results folder, or nothing where there is none.
func (c *Client) savePicture(ctx context.Context, j job.Job, q question) string {
	png, err := q.Picture, error(nil)
	if q.StoredPicture != nil && c.store != nil {
		png, err = c.store.Bytes(ctx, *q.StoredPicture)
	}
	name := path.Join(filepath.ToSlash(j.Dir), fmt.Sprintf("paused-%.6x.png", q.ID))
	target := filepath.Join(c.options.Out, name)
	if err != nil || len(png) == 0 || os.MkdirAll(filepath.Dir(target), 0o755) != nil || safefile.WriteBytes(target, safefile.Options{}, png) != nil {
		return ""
	}
	return name
}
