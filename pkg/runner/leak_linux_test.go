//go:build system

package runner_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

// descendants counts the live processes below this one.
func descendants() (count int) {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if pid, err := strconv.Atoi(entry.Name()); err == nil && len(fields) > 1 && fields[0] != "Z" {
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], pid)
		}
	}
	for queue := children[os.Getpid()]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		count++
	}
	return count
}

// usage is what a Runner must not pile up.
type usage struct{ processes, contexts, goroutines int }

// usageOf counts contexts only where it is given a Runner.
func usageOf(t *testing.T, r *runner.Runner) usage {
	t.Helper()
	contexts := 0
	if r != nil {
		var err error
		if contexts, err = wiring.LocalOf(r).Host.Contexts(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return usage{descendants(), contexts, runtime.NumGoroutine()}
}

func waitForUsage(t *testing.T, r *runner.Runner, when string, most usage) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		now := usageOf(t, r)
		if now.processes <= most.processes && now.contexts <= most.contexts && now.goroutines <= most.goroutines {
			t.Logf("%s: %+v", when, now)
			return
		}
		if time.Now().After(deadline) {
			var stacks strings.Builder
			_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
			t.Fatalf("%s: %+v, want at most %+v\n%s", when, now, most, &stacks)
		}
	}
}

func TestSystemRunsAndCancelsLeaveNothing(t *testing.T) {
	site := flowtest.Serve(t, flowtest.Pages{"/": "<h1>Desk</h1>"})
	dir := folderWith(t, map[string]string{"quick.yaml": "steps: [{goto: /}]", "endless.yaml": "steps: [{goto: /}, {wait: 10m}]"})
	r := newRunner(t)
	before := usageOf(t, nil)
	random := rand.New(rand.NewPCG(1, 2))
	// run cancels within a span of time after an event. With no event, the flow runs to its end.
	run := func(r *runner.Runner, after result.EventType, within time.Duration) (steps int) {
		t.Helper()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		flow, want, delay := "endless.yaml", result.Interrupted, time.Duration(random.Int64N(int64(within)+1))
		if after == "" {
			flow, want = "quick.yaml", result.Passed
		}
		outcome, err := r.Run(ctx, runner.Request{Dir: dir, Paths: []string{flow}, BaseURL: site.URL, OnEvent: func(event runner.Event) {
			if event.Type == after {
				time.AfterFunc(delay, cancel)
			}
		}})
		if err != nil || outcome.Status != want {
			t.Fatalf("%v, %+v; want %s", err, outcome, want)
		}
		return len(outcome.Flows[0].Steps)
	}

	// Each of these Runners is closed while its driver or browser starts.
	for i := range 5 {
		starting := newRunner(t)
		run(starting, result.RunStarted, time.Duration(i)*200*time.Millisecond)
		starting.Close()
	}
	waitForUsage(t, nil, "after closing while starting", before)

	for range 10 {
		run(r, result.RunStarted, 10*time.Millisecond)
	}
	run(r, "", 0)
	// The margin is for helpers that Chromium and the driver start late. One leak in ten runs would exceed it.
	warm := usageOf(t, r)
	t.Logf("after the first pass: %+v", warm)
	warm = usage{warm.processes + 2, 0, warm.goroutines + 5}
	cancelledBeforeAStep := 0
	for i := 12; i <= 200; i++ {
		switch i % 4 {
		case 0:
			run(r, "", 0)
		case 1:
			run(r, result.StepStarted, 50*time.Millisecond)
		default:
			// The browser context is made right after this event.
			if run(r, result.FlowStarted, 40*time.Millisecond) == 0 {
				cancelledBeforeAStep++
			}
		}
		// A browser is replaced after some 125 contexts, which would hide what had piled up in it.
		if i%50 == 0 {
			waitForUsage(t, r, fmt.Sprintf("after %d runs", i), warm)
		}
	}
	if t.Logf("%d runs were cancelled while their context was starting", cancelledBeforeAStep); cancelledBeforeAStep == 0 {
		t.Error("no run was cancelled while its context was starting")
	}
	r.Close()
	waitForUsage(t, nil, "after Close", before)
}
