// Package cli is the rpa command: flags and streams in, an exit code out.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/rpa/rpa/pkg/steps"
)

// Main runs the command line of this process, and exits. The verbs are added to the built-in ones
// in every command, so a program that calls it is a whole rpa of its own, worker included.
func Main(verbs ...steps.Verb) {
	ctx, interrupt := context.WithCancelCause(context.Background())
	go watchSignals(interrupt)
	os.Exit(execute(ctx, &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, verbs: verbs}, os.Args[1:]))
}

// watchSignals interrupts the run at the first signal, so that finally runs, and exits at the second.
func watchSignals(interrupt context.CancelCauseFunc) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	first := interruption{<-signals}
	fmt.Fprintln(os.Stderr, "\nrpa: stopping; interrupt again to quit at once")
	interrupt(first)
	os.Exit(interruption{<-signals}.exitCode())
}
