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
)

func main() {
	packages := flag.String("packages", ".cache/healing", "the folder that fetch.sh filled")
	only := flag.String("run", "", "run only the cases whose id matches this regular expression")
	workers := flag.Int("workers", 4, "flows at a time")
	verbose := flag.Bool("v", false, "give the reason of each refusal")
	flag.Parse()
	if err := run(*packages, *only, *workers, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "healing:", err)
		os.Exit(1)
	}
}

func run(packages, only string, workers int, verbose bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	cases, err := loadCases(pattern)
	if err != nil {
		return err
	}
	pages, err := newSite(packages, cases)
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

	b := bench{site: pages, url: server.URL, dir: dir, workers: workers, log: os.Stderr}
	results, err := b.measure(ctx, cases)
	if results == nil {
		return err
	}
	return errors.Join(err, printResults(os.Stdout, results, verbose))
}
