//go:build unix

package suite_test

import (
	"context"
	"os"
	"syscall"
	"testing"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/pkg/result"
)

// A limit on the size of files makes the journal's write fail halfway, as a full disk does.
func TestAOnceStepIsNotSentUnlessItIsOnDisk(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	var roomy syscall.Rlimit
	must := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	outcome := run(t, &scripted{end: func(ctx context.Context, j job.Job) result.Status {
		if j.Key == "b" {
			journal, err := os.ReadFile("out/journal.jsonl")
			must(err)
			must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(len(journal) + 10), Max: roomy.Max}))
			defer func() { must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy)) }()
		}
		return send(ctx, j, result.Passed)
	}}, suite.Options{Retries: 1})
	equal(t, statuses(outcome), "passed error error")
	equal(t, outcome.Error.Message, "cannot write to out: file too large")
	wantRun(t, resume, "b c", "passed passed passed")
}
