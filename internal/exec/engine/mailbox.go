package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

// watchMailboxes notes where each mailbox ends before the flow can cause a mail. That includes the mailboxes of the
// flows that it uses, unless one depends on inputs that only the use step gives.
func (r *flowRun) watchMailboxes(ctx context.Context, flow *spec.Flow, env *expr.Env) (err error) {
	readsInputs := func(entry spec.Entry) bool { return strings.Contains(entry.Value.Text, "inputs") }
	for _, file := range job.WithUsed(flow) {
		if file.Mailbox == nil || file != flow && slices.ContainsFunc(file.Mailbox.Entries, readsInputs) {
			continue
		}
		own := &stepenv.Flow{Run: r.shared, File: file, Eval: env}
		if file != flow {
			if own.Eval, err = r.jobRun.newEnv(file, nil); err != nil {
				return err
			}
		}
		if _, err := own.WatchMailbox(ctx); err != nil {
			return err
		}
	}
	return nil
}
