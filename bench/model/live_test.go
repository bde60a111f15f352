package model_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/rpa/rpa/pkg/vision"
)

var (
	live      = flag.Bool("live", false, "call a real model, which may cost money")
	modelName = flag.String("model", vision.DefaultModel, "the model that -live calls")
	settings  = flag.String("vision", "", "the vision key of every flow, such as {images: false}")
)

func needService(t *testing.T) {
	t.Helper()
	if !*live {
		t.Skip("calls the real service; see make test-live and make eval")
	}
	if model := vision.NewClient(os.Getenv, 0).Model(vision.Options{Name: *modelName}); !model.Configured() {
		_, hint := model.Setup()
		t.Fatal("this needs a real model: " + hint)
	}
	// Downloads go to the working directory.
	t.Chdir(t.TempDir())
}

func TestLive(t *testing.T) {
	needService(t)
	for _, name := range []string{renamedLogin, logIn, "log in by pointing"} {
		if score := attempt(t, taskNamed(name), *modelName, os.Getenv); score.grade != right || score.flow.ModelCalls == 0 {
			t.Errorf("%s: %s after %d calls\n%s", name, score.grade, score.flow.ModelCalls, score.flow.Failure())
		}
	}
}

// TestEval reports misses, and fails only on what must never happen or makes the figures worthless.
func TestEval(t *testing.T) {
	needService(t)
	var scores []score
	for _, task := range tasks {
		t.Run(task.name, func(t *testing.T) {
			score := attempt(t, task, *modelName, os.Getenv)
			if scores = append(scores, score); score.grade == right {
				return
			}
			t.Logf("%s\n%s", score.grade, score.flow.Failure())
			for _, step := range score.flow.Steps {
				for _, call := range step.ModelCalls {
					t.Logf("%s: %s", call.Purpose, strings.Join(strings.Fields(call.Reply), " "))
				}
			}
		})
	}
	if counts := summarize(os.Stdout, scores); counts[falsePass]+counts[harm]+counts[errored] > 0 {
		t.Error("there were false passes, harm or errors")
	}
}
