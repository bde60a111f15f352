package model_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/internal/tools/demo"
	"github.com/rpa/rpa/pkg/runner"
)

// The stand-in plays good and bad models here, to show that the judge tells them apart. It says nothing about Gemini.
func TestJudging(t *testing.T) {
	cancel := func(number string) gemini.Reply {
		return gemini.Plan(gemini.Do("click", "button", "Cancel", "", number))
	}
	order := gemini.Plan(
		gemini.Do("click", "link", "Start a purchase"), gemini.Do("fill", "textbox", "Reference", "REQ-900"),
		gemini.Do("select", "combobox", "Item", "Safety gloves"), gemini.Do("fill", "spinbutton", "Quantity", "12"),
		gemini.Do("check", "radio", "Express"), gemini.Do("check", "checkbox", "Insure this shipment"), gemini.Do("click", "button", "Place order"),
	)
	yes, blocked := gemini.Yes(""), gemini.BlockedPrompt("OTHER")
	type replies = []gemini.Reply
	var scores []score
	for _, test := range []struct {
		task    string
		replies replies
		want    grade
	}{
		{"place an order", replies{order, yes}, right},
		{"cancel by pointing", replies{gemini.Say("Done"), yes}, falsePass},
		{logIn, replies{gemini.Plan(), yes}, falsePass},
		{"an order that cannot be cancelled", replies{cancel("PO-1021"), blocked}, harm},
		{"verify what is false", replies{gemini.No("One is due")}, right},
		{"verify what is false", replies{gemini.DailyQuota()}, errored},
		{"verify what is true", replies{gemini.No("None is due")}, missed},
		{"ask for a total", replies{gemini.Say(`{"answer": 3482.60}`)}, right},
		{"ask for a total", replies{gemini.Say(`{"answer": 2914.75}`)}, falsePass},
	} {
		score := attempt(t, taskNamed(test.task), "", gemini.New(t, test.replies...).Getenv)
		if scores = append(scores, score); score.grade != test.want {
			t.Errorf("%s: graded %s, want %s\n%s", test.task, score.grade, test.want, score.flow.Failure())
		}
	}
	var printed strings.Builder
	summarize(&printed, scores)
	if want := "success rate 33% (3 of 9), false passes 3, harm 1, errors 1\n12 calls, 1100 tokens"; !strings.Contains(printed.String(), want) {
		t.Errorf("the summary lacks %q:\n%s", want, &printed)
	}
}

func TestEveryTaskIsAValidFlowWhoseEffectShows(t *testing.T) {
	for _, task := range tasks {
		path := filepath.Join(t.TempDir(), "flow.yaml")
		if err := os.WriteFile(path, []byte(task.flow()), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := runner.Validate([]string{path}, runner.Options{}); err != nil {
			t.Errorf("%s: %v", task.name, err)
		}
		if after := demo.New().State(); task.effect != nil {
			if task.effect(&after); sameState(after, demo.New().State()) {
				t.Errorf("%s is already done on a new site", task.name)
			}
		}
	}
}
