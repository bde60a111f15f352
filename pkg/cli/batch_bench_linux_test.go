package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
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
	fmt.Println("rows   rows/s  CPU ms/row  rpa MB  whole tree MB")
	var before usage
	for part := 1; part <= 5; part++ {
		run.until(b, func() (reached bool) {
			// The last look comes while the browser still runs.
			portal.change(func() { reached = len(portal.submissions) >= min(rows*part/5, rows-8) })
			return reached
		})
		own, tree := usageOf(run.Process.Pid)
		fmt.Printf("%-6d %-7.1f %-11d %-7d %d\n", rows*part/5, float64(rows/5)/time.Since(since).Seconds(),
			(tree.cpuMS-before.cpuMS)/(rows/5), own.bytes>>20, tree.bytes>>20)
		since, before = time.Now(), tree
	}
	run.exits(b, 0)
	fmt.Printf("the last 8 rows and the reports took %s\n", time.Since(since).Round(time.Millisecond))
	portal.checkBatch(b, dir, rows)

	look := fmt.Sprintf("steps:\n  - goto: file://%s/rpa-results/report.html\n  - assert: replace(text('body'), ',', '') contains 'Passed %d rows'\n", dir, rows)
	viewer := folderWith(b, map[string]string{"look.yaml": look})
	startRPA(b, viewer, "run", "look.yaml").exits(b, 0)
	steps := resultsIn(b, viewer).Flows[0].Steps
	fmt.Printf("report.html opened and showed its totals in %d ms\n", steps[0].DurationMS+steps[1].DurationMS)
}

type usage struct{ cpuMS, bytes int }

// usageOf is what a process has used, and what it has with all below it. Shared pages count for each.
func usageOf(root int) (own, tree usage) {
	parents, used := map[int]int{}, map[int]usage{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, err := os.ReadFile(path)
		if err != nil {
			continue // The process has ended.
		}
		afterName := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
		// field is numbered as in proc_pid_stat(5).
		field := func(number int) int {
			value, _ := strconv.Atoi(afterName[number-3])
			return value
		}
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		parents[pid], used[pid] = field(4), usage{10 * (field(14) + field(15) + field(16) + field(17)), field(24) * os.Getpagesize()}
	}
	for pid, each := range used {
		for ; pid != 0; pid = parents[pid] {
			if pid == root {
				tree = usage{tree.cpuMS + each.cpuMS, tree.bytes + each.bytes}
			}
		}
	}
	return used[root], tree
}
