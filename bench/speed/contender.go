package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// contender is one way to run one workload.
type contender struct {
	*bench
	workload workload
	dir      string
	command  []string
	// renamed runs it against the site with the broken selector.
	renamed bool
	// before runs ahead of each run, off the clock. It may be nil.
	before func() error
}

// prepare writes a workload's files, and gives rpa with its defaults.
func (b *bench) prepare(w workload) contender {
	dir, err := os.MkdirTemp(b.scratch, "")
	check(err)
	check(w.write(dir, b.url, b.browser))
	check(os.Symlink(filepath.Join(b.peer, "node_modules"), filepath.Join(dir, "node_modules")))
	return contender{bench: b, workload: w, dir: dir, command: []string{b.rpa, "run", "flows"}}
}

func (c contender) asPeer() contender {
	c.command = []string{"node", "node_modules/@playwright/test/cli.js", "test"}
	return c
}

func (c contender) with(args ...string) contender {
	c.command = slices.Concat(c.command, args)
	return c
}

// run gives the wall time in seconds. Sampling memory slows a run, so such a run's time is not used.
func (c contender) run(sample bool) (seconds float64, memory []float64) {
	if c.before != nil {
		check(c.before())
	}
	c.site.reset(c.renamed)
	var output bytes.Buffer
	command := exec.Command(c.command[0], c.command[1:]...)
	command.Dir, command.Stdout, command.Stderr = c.dir, &output, &output
	command.Env = append(os.Environ(), "PASSWORD="+password, "RPA_BROWSER_PATH="+c.browser)
	started := time.Now()
	check(command.Start())
	stop := func() []float64 { return nil }
	if sample {
		// A sample is costly, and a long run needs fewer.
		stop = sampleMemory(command.Process.Pid, 40*time.Millisecond+time.Duration(len(c.workload.scripts))*time.Millisecond/4)
	}
	err := command.Wait()
	seconds, memory = time.Since(started).Seconds(), stop()
	if err != nil {
		check(fmt.Errorf("%v: %w\n%s", c.command, err, output.String()))
	}
	if !slices.Equal(slices.Sorted(slices.Values(c.site.reset(false))), slices.Sorted(slices.Values(c.workload.work()))) {
		check(fmt.Errorf("%v passed, but the site did not see its work", c.command))
	}
	return seconds, memory
}

// atBestWorkers tries some worker counts, which also warms caches and writes lock files.
func (c contender) atBestWorkers() (best contender, workers int) {
	c.run(false)
	if len(c.workload.scripts) == 1 {
		return c, 1
	}
	if c.workers > 0 {
		return c.with("--workers", strconv.Itoa(c.workers)), c.workers
	}
	counts := []int{1, 2, 3, 4, 6}
	var tried []contender
	for _, count := range counts {
		tried = append(tried, c.with("--workers", strconv.Itoa(count)))
	}
	times := race(2, wallTime, tried...)
	quickest := slices.Index(times, slices.Min(times))
	return tried[quickest], counts[quickest]
}

func wallTime(c contender) float64 {
	seconds, _ := c.run(false)
	return seconds
}

func peakMemory(c contender) float64 {
	_, memory := c.run(true)
	return slices.Max(memory)
}

// race measures the contenders in turns, so that a busy moment hits all alike, and gives each one's median.
func race(rounds int, measure func(contender) float64, contenders ...contender) []float64 {
	figures := make([][]float64, len(contenders))
	for range rounds {
		for i, c := range contenders {
			figures[i] = append(figures[i], measure(c))
		}
	}
	medians := make([]float64, len(contenders))
	for i := range figures {
		medians[i] = median(figures[i])
	}
	return medians
}

func median(figures []float64) float64 {
	sorted := slices.Sorted(slices.Values(figures))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
