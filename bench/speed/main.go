// Command speed measures rpa beside Playwright Test, and beside itself. docs/speed.md gives the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type bench struct {
	rpa, peer, browser, scratch, url string
	rounds, workers                  int
	site                             *site
}

func main() {
	b := &bench{site: &site{}}
	flag.StringVar(&b.rpa, "rpa", "bin/rpa", "the binary to measure")
	flag.StringVar(&b.peer, "peer", "bench/speed/peer", "the folder where Playwright Test is installed")
	flag.StringVar(&b.browser, "browser", "chromium-headless-shell", "the browser for both")
	flag.IntVar(&b.rounds, "rounds", 5, "how many runs each median is of")
	flag.IntVar(&b.workers, "workers", 0, "how many workers both tools get (default: the quickest count for each)")
	only := flag.String("only", "login,suite,long,lock,growth,flat", "the parts to run")
	flag.Parse()

	// With this set, each start of Node reads a file of certificates, which neither tool needs here.
	check(os.Unsetenv("NODE_EXTRA_CA_CERTS"))
	var err error
	b.browser, err = exec.LookPath(b.browser)
	check(err)
	b.rpa, b.peer = absolute(b.rpa), absolute(b.peer)
	b.scratch, err = os.MkdirTemp("", "rpa-speed-")
	check(err)
	defer os.RemoveAll(b.scratch)
	server := httptest.NewServer(b.site.handler())
	defer server.Close()
	b.url = server.URL

	parts := map[string]func(){
		"login": func() { b.against(logins(1), 0.35) },
		"suite": func() { b.against(manyFlows(40), 0.60) },
		"long":  func() { b.against(longFlow(300), 0.40) },
		"lock":  b.lockCosts, "growth": b.growth, "flat": b.flatMemory,
	}
	for name := range strings.SplitSeq(*only, ",") {
		if parts[name] == nil {
			log.Fatalf("there is no part %q", name)
		}
		parts[name]()
	}
}

func (b *bench) against(w workload, target float64) {
	prepared := b.prepare(w)
	ours, ourWorkers := prepared.atBestWorkers()
	theirs, theirWorkers := prepared.asPeer().atBestWorkers()
	fmt.Printf("%s: rpa (%d workers) against Playwright Test (%d)\n", w.name, ourWorkers, theirWorkers)
	show("wall time, s", race(b.rounds, wallTime, ours, theirs), target)
	show("peak memory, MB", race(min(b.rounds, 3), peakMemory, ours, theirs), 0.70)
}

func (b *bench) lockCosts() {
	for _, w := range []workload{manyFlows(40), longFlow(300)} {
		later, first, healed := b.prepare(w), b.prepare(w), b.prepare(w)
		first.before = func() error { return removeLocks(first.dir) }
		later.run(false)
		healed.run(false)
		healed.renamed = true
		healed.with("--timeout", "300ms").run(false)
		times := race(b.rounds, wallTime, first, healed, later)
		fmt.Printf("%s, against a later run on an unchanged site\n", w.name)
		show("first run, s", []float64{times[0], times[2]}, 1.25)
		show("healed from the lock, s", []float64{times[1], times[2]}, 1.10)
	}
}

func removeLocks(dir string) error {
	locks, err := filepath.Glob(filepath.Join(dir, "flows", "*.lock"))
	for _, lock := range locks {
		if err := os.Remove(lock); err != nil {
			return err
		}
	}
	return err
}

func (b *bench) growth() {
	for _, pair := range [][2]workload{{longFlow(3000), longFlow(300)}, {manyFlows(400), manyFlows(40)}} {
		large, small := b.prepare(pair[0]), b.prepare(pair[1])
		small.before = func() error { return removeLocks(small.dir) }
		// The short run is the noisier, so it is timed on both sides of the long one.
		before, long, after := race(2, wallTime, small)[0], wallTime(large), race(2, wallTime, small)[0]
		fmt.Printf("%s, against a tenth of that, both writing their locks\n", pair[0].name)
		show("wall time, s", []float64{long, (before + after) / 2}, 11)
	}
}

func (b *bench) flatMemory() {
	w := logins(2000)
	_, memory := b.prepare(w).run(true)
	fmt.Printf("%s; the last quarter of the run against the first\n", w.name)
	quarter := len(memory) / 4
	show("peak memory, MB", []float64{slices.Max(memory[3*quarter:]), slices.Max(memory[:quarter])}, 1.10)
}

func show(what string, pair []float64, target float64) {
	ratio, verdict := pair[0]/pair[1], "met"
	if ratio > target {
		verdict = "MISSED"
	}
	fmt.Printf("  %-26s %8.2f / %8.2f = %5.3f   target %.2f: %s\n", what, pair[0], pair[1], ratio, target, verdict)
}

func absolute(path string) string {
	path, err := filepath.Abs(path)
	check(err)
	return path
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
