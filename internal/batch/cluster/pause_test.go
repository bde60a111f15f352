package cluster

import (
	"testing"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/converter"
)

func TestOnlyTheCurrentTrysUnansweredQuestionIsOpen(t *testing.T) {
	signal := func(name string, argument any) *history.HistoryEvent {
		input, err := converter.GetDefaultDataConverter().ToPayloads(argument)
		if err != nil {
			t.Fatal(err)
		}
		return &history.HistoryEvent{Attributes: &history.HistoryEvent_WorkflowExecutionSignaledEventAttributes{
			WorkflowExecutionSignaledEventAttributes: &history.WorkflowExecutionSignaledEventAttributes{SignalName: name, Input: input},
		}}
	}
	newTry := &history.HistoryEvent{EventType: enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED}
	var open openQuestion
	for _, step := range []struct {
		what  string
		event *history.HistoryEvent
		want  string
	}{
		{"the job starts", newTry, ""},
		{"it asks", signal(questionSignal, question{ID: "a", Try: 1}), "a"},
		{"it is answered", signal(answerSignal, answer{ID: "a", Approved: true}), ""},
		{"the question comes twice", signal(questionSignal, question{ID: "a", Try: 1}), ""},
		{"it asks again", signal(questionSignal, question{ID: "b", Try: 1}), "b"},
		{"the old answer comes twice", signal(answerSignal, answer{ID: "a", Approved: true}), "b"},
		{"the worker is given up", newTry, ""},
		{"that worker still asks", signal(questionSignal, question{ID: "c", Try: 1}), ""},
		{"the next worker asks", signal(questionSignal, question{ID: "d", Try: 2}), "d"},
	} {
		got := ""
		if open.read(step.event); open.question != nil {
			got = open.question.ID
		}
		if got != step.want {
			t.Errorf("%s: %q is open, want %q", step.what, got, step.want)
		}
	}
}
