// Command healing counts how often local healing is right, refuses, or is wrong. docs/healing-benchmark.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/signal"
	"regexp"
	"time"

	"github.com/rpa/rpa/internal/browser"
)

type options struct {
	packages, stored, only        string
	workers                       int
	timeout                       time.Duration
	verbose, offline, save, flows bool
}

type bench struct {
	options
	browser  browser.Options
	site     *site
	url, dir string
	log      io.Writer
}

func main() {
	var o options
	flag.StringVar(&o.packages, "packages", ".cache/healing", "the folder that fetch.sh filled")
	flag.StringVar(&o.stored, "stored", "bench/healing/testdata", "the folder of stored captures")
	flag.StringVar(&o.only, "run", "", "run only the apps whose name matches this regular expression")
	flag.IntVar(&o.workers, "workers", 4, "pages at a time")
	flag.DurationVar(&o.timeout, "timeout", time.Second, "the healed step's timeout; raise it on a busy machine")
	flag.BoolVar(&o.verbose, "v", false, "give the reason of each refusal")
	flag.BoolVar(&o.offline, "offline", false, "score the stored captures, with no browser")
	flag.BoolVar(&o.save, "save", false, "replace the stored captures, as a change to the page scripts or the cases needs")
	flag.BoolVar(&o.flows, "flows", true, "repeat each heal as a step of a flow, which takes most of the time")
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
	pairs, err := loadPairs(pattern)
	if err != nil {
		return err
	}
	var results []caseResult
	if o.offline {
		results, err = scoreStored(o.stored, pairs)
	} else {
		results, err = measure(ctx, o, pairs)
	}
	if results == nil {
		return err
	}
	return errors.Join(err, printResults(os.Stdout, results, o.verbose))
}

func scoreStored(dir string, pairs []pagePair) ([]caseResult, error) {
	captures, err := readCaptures(dir, pairs)
	if err != nil {
		return nil, err
	}
	return score(dir, pairs, captures)
}

// measure captures the pages in a browser, scores them, and runs the heals as flows. It may return both results and an error.
func measure(ctx context.Context, o options, pairs []pagePair) ([]caseResult, error) {
	pages, err := newSite(o.packages, pairs)
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(pages.handler())
	defer server.Close()
	dir, err := os.MkdirTemp("", "rpa-healing-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	b := bench{options: o, browser: browser.Options{Path: os.Getenv("RPA_BROWSER_PATH")}, site: pages, url: server.URL, dir: dir, log: os.Stderr}
	captures, err := b.capture(ctx, pairs)
	if err != nil {
		return nil, err
	}
	if o.save {
		for name, captured := range captures {
			if err := writeStored(o.stored, name, captured); err != nil {
				return nil, err
			}
		}
	}
	results, err := score(o.stored, pairs, captures)
	if err != nil || !o.flows {
		return results, err
	}
	return results, b.runFlows(ctx, results)
}
