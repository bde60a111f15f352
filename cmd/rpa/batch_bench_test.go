//go:build unix

package main

import (
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

var benchRows = flag.Int("rows", 5000, "how many rows BenchmarkBatch enters")

// BenchmarkBatch prints the rate and memory of each fifth of a long batch, and how long its report takes to open.
func BenchmarkBatch(b *testing.B) {
	rows, portal := *benchRows, newCountingPortal(b)
	dir := portal.batchFolder(b, rows)
	run, since := startRPA(b, dir, "run", "enter.yaml", "--workers", "4"), time.Now()
	fmt.Println("rows   rows/s  rpa MB  whole tree MB")
	for part := 1; part <= 5; part++ {
		run.until(b, func() (reached bool) {
			// The last look comes while the browser still runs.
			portal.change(func() { reached = len(portal.submissions) >= min(rows*part/5, rows-8) })
			return reached
		})
		own, tree := residentMB(b, run.Process.Pid)
		fmt.Printf("%-6d %-7.1f %-7d %d\n", rows*part/5, float64(rows/5)/time.Since(since).Seconds(), own, tree)
		since = time.Now()
	}
	run.exits(b, 0)
	fmt.Printf("the last 8 rows and the reports took %s\n", time.Since(since).Round(time.Millisecond))
	portal.checkBatch(b, dir, rows)

	look := fmt.Sprintf("steps:\n  - goto: file://%s/rpa-results/report.html\n  - assert: replace(text('body'), ',', '') contains '%d passed'\n", dir, rows)
	viewer := folderWith(b, map[string]string{"look.yaml": look})
	startRPA(b, viewer, "run", "look.yaml").exits(b, 0)
	steps := resultsIn(b, viewer).Flows[0].Steps
	fmt.Printf("report.html opened and showed its totals in %d ms\n", steps[0].DurationMS+steps[1].DurationMS)
}

// residentMB is the memory of a process, and that of it with all below it, where shared pages count for each.
func residentMB(b *testing.B, root int) (own, tree int) {
	b.Helper()
	listing, err := exec.CommandContext(b.Context(), "ps", "-A", "-o", "pid=,ppid=,rss=").Output()
	if err != nil {
		b.Fatal(err)
	}
	parents, sizes := map[int]int{}, map[int]int{}
	for line := range strings.Lines(string(listing)) {
		var pid, parent, kilobytes int
		if _, err := fmt.Sscan(line, &pid, &parent, &kilobytes); err == nil {
			parents[pid], sizes[pid] = parent, kilobytes
		}
	}
	for pid, size := range sizes {
		for ; pid != 0; pid = parents[pid] {
			if pid == root {
				tree += size
			}
		}
	}
	return sizes[root] >> 10, tree >> 10
}
