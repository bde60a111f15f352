package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// exitCode, as an error, ends a command that has already printed its messages.
type exitCode int

const (
	exitPassed exitCode = iota
	exitFailed
	exitBadUsage
	exitEnvironment
	exitHealed
	exitInterrupted exitCode = 130
	exitTerminated  exitCode = 143
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// interruption is the cause of a context that a signal ended.
type interruption struct{ signal os.Signal }

func (interruption) Error() string { return "interrupted" }

func (i interruption) exitCode() int {
	if i.signal == os.Interrupt {
		return int(exitInterrupted)
	}
	return int(exitTerminated)
}

// exitFor is the code for a run's result.
func exitFor(run *result.Run) exitCode {
	switch run.Status {
	case result.Failed, result.InDoubt:
		return exitFailed
	case result.Errored:
		return exitEnvironment
	case result.Interrupted:
		return exitInterrupted
	}
	if run.FailOnHeal && slices.ContainsFunc(run.Flows, func(flow result.Flow) bool { return flow.Healed }) {
		return exitHealed
	}
	return exitPassed
}

// conclude is the one place where errors are printed and become exit codes.
func (c *console) conclude(ctx context.Context, err error) int {
	signalled, interrupted := errors.AsType[interruption](context.Cause(ctx))
	code, said := errors.AsType[exitCode](err)
	switch {
	case err == nil:
		return int(exitPassed)
	case !said && (!interrupted || !errors.Is(err, signalled) && !errors.Is(err, context.Canceled)):
		code = c.printError(err)
	}
	if interrupted && !c.signalSpent {
		return signalled.exitCode()
	}
	return int(code)
}

func (c *console) printError(err error) exitCode {
	style := report.StyleFor(c.stderr, c.getenv)
	say := func(failure result.Failure) {
		fmt.Fprintln(c.stderr, strings.TrimRight(report.FailureText(failure, style), "\n"))
	}
	if diagnostics, invalid := errors.AsType[spec.Diagnostics](err); invalid {
		for _, diagnostic := range diagnostics {
			say(report.FailureOfDiagnostic(diagnostic))
		}
		return exitBadUsage
	}
	problem := fault.From(err)
	failure := problem.Failure()
	failure.Message = "rpa: " + failure.Message
	say(*failure)
	return map[fault.Blame]exitCode{fault.Flow: exitFailed, fault.Usage: exitBadUsage, fault.Environment: exitEnvironment}[problem.Blame]
}
