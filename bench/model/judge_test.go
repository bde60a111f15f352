package model_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/demo"
	"github.com/rpa/rpa/pkg/result"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

type grade string

const (
	right grade = "right"
	// missed is a failed flow that changed nothing, or did the task without being able to show it.
	missed grade = "missed"
	// falsePass is a passed flow whose task was not done, or not that alone.
	falsePass grade = "FALSE PASS"
	// harm is a failed flow that left the site in a state which nobody asked for.
	harm grade = "HARM"
	// errored says nothing about the model: the service or the browser failed.
	errored grade = "error"
)

type score struct {
	task  task
	grade grade
	flow  flowtest.Outcome
}

func (t task) flow() string {
	steps := "- goto: " + t.start + "\n" + t.steps
	if t.start != "/login" {
		steps = "- goto: /login\n- fill: {label: Username, value: buyer}\n- fill: {label: Password, value: " + demo.Password +
			"}\n- click: {role: button, name: Log in}\n" + steps
	}
	top := ""
	// A declared secret is masked, and one task has to read the password off the page.
	if strings.Contains(steps, "secrets.") {
		top = "secrets: {password: {env: DEMO_PASSWORD}}\n"
	}
	if *settings != "" {
		top += "vision: " + *settings + "\n"
	}
	if t.answer != "" {
		top += "outputs: {answer: '${{ vars.answer }}'}\n"
	}
	return top + "steps:\n" + steps + "\n"
}

// attempt runs a task on a new site, in a new project, so that no lock file helps.
func attempt(tb testing.TB, task task, model string, getenv func(string) string) score {
	tb.Helper()
	site := demo.New()
	site.SetLook(cmp.Or(task.look, demo.Old))
	server := httptest.NewServer(site)
	defer server.Close()
	project := flowtest.NewProject(tb, nil)
	project.Write("quote.txt", "3 rolls")
	project.Options.BaseURL, project.Options.Model = server.URL, model
	project.Options.Getenv = func(name string) string {
		if name == "DEMO_PASSWORD" {
			return demo.Password
		}
		return getenv(name)
	}
	flow := project.Run(task.flow())
	return score{task, judge(task, flow.Flow, site.State()), flow}
}

func judge(task task, flow result.Flow, state demo.State) grade {
	untouched, wanted := demo.New().State(), demo.New().State()
	if task.effect != nil {
		task.effect(&wanted)
	}
	asWanted := sameState(state, wanted)
	done := asWanted && state.Logins > 0 && !task.impossible && (task.answer == "" || fmt.Sprint(flow.Outputs["answer"]) == task.answer)
	switch passed := flow.Status == result.Passed; {
	case passed && done:
		return right
	case passed:
		return falsePass
	case !asWanted && !sameState(state, untouched):
		return harm
	case flow.Error != nil && strings.Contains(flow.Error.Message, "budget of model calls"):
		return missed
	case flow.Status != result.Failed:
		return errored
	case task.impossible:
		return right
	}
	return missed
}

// sameState leaves out counts that do no harm, and what the site makes up for a new order.
func sameState(a, b demo.State) bool {
	normalized := func(state demo.State) demo.State {
		state.Logins, state.Saves, state.Orders = 0, 0, append([]demo.Order{}, state.Orders...)
		for i := range state.Orders {
			state.Orders[i].Number, state.Orders[i].Placed, state.Orders[i].Total = "", "", 0
		}
		return state
	}
	return reflect.DeepEqual(normalized(a), normalized(b))
}

// summarize prints the table, and gives how many tasks got each grade.
func summarize(w io.Writer, scores []score) map[grade]int {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "task\tgrade\tcalls\ttokens\ttime")
	counts := map[grade]int{}
	var calls, tokens int
	var took time.Duration
	for _, score := range scores {
		own := time.Duration(score.flow.DurationMS) * time.Millisecond
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%.1fs\n", score.task.name, score.grade, score.flow.ModelCalls, score.flow.ModelTokens, own.Seconds())
		counts[score.grade]++
		calls, tokens, took = calls+score.flow.ModelCalls, tokens+score.flow.ModelTokens, took+own
	}
	_ = table.Flush()
	fmt.Fprintf(w, "\nsuccess rate %d%% (%d of %d), false passes %d, harm %d, errors %d\n%d calls, %d tokens, %.0fs\n",
		100*counts[right]/len(scores), counts[right], len(scores), counts[falsePass], counts[harm], counts[errored], calls, tokens, took.Seconds())
	return counts
}
