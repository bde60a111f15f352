// Package cli is the rpa command: flags and streams in, an exit code out.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Main runs the command line of this process, and exits.
func Main() {
	ctx, interrupt := context.WithCancelCause(context.Background())
	go watchSignals(interrupt)
	os.Exit(execute(ctx, &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, environ: os.Environ()}, os.Args[1:]))
}

// watchSignals lets the first signal end the run in good order, and quits at the second.
func watchSignals(interrupt context.CancelCauseFunc) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	first := interruption{<-signals}
	fmt.Fprintln(os.Stderr, "\nrpa: stopping; interrupt again to quit at once")
	interrupt(first)
	os.Exit(interruption{<-signals}.exitCode())
}
