// Command healing counts how often local healing is right, refuses, or is wrong. docs/healing-benchmark.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/signal"
	"regexp"
	"time"
)

type options struct {
	packages, only string
	workers        int
	timeout        time.Duration
	verbose        bool
}

func main() {
	var o options
	flag.StringVar(&o.packages, "packages", ".cache/healing", "the folder that fetch.sh filled")
	flag.StringVar(&o.only, "run", "", "run only the cases whose id matches this regular expression")
	flag.IntVar(&o.workers, "workers", 4, "flows at a time")
	flag.DurationVar(&o.timeout, "timeout", 2*time.Second, "the healed step's timeout; raise it on a busy machine")
	flag.BoolVar(&o.verbose, "v", false, "give the reason of each refusal")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "healing:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	pattern, err := regexp.Compile(o.only)
	if err != nil {
		return err
	}
	cases, err := loadCases(pattern)
	if err != nil {
		return err
	}
	pages, err := newSite(o.packages, cases)
	if err != nil {
		return err
	}
	server := httptest.NewServer(pages.handler())
	defer server.Close()
	dir, err := os.MkdirTemp("", "rpa-healing-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	b := bench{site: pages, url: server.URL, dir: dir, options: o, log: os.Stderr}
	results, err := b.measure(ctx, cases)
	if results == nil {
		return err
	}
	return errors.Join(err, printResults(os.Stdout, results, o.verbose))
}
