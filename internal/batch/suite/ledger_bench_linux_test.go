package suite_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/batch/ledger"
	"github.com/rpa/rpa/pkg/result"
)

const newRows = 100

// BenchmarkLedger runs a night with no browser: a table of old rows and 100 new ones, against a ledger of many.
// Each night is a process of its own, so that its processor time and peak memory are its alone.
func BenchmarkLedger(b *testing.B) {
	if os.Getenv("RPA_BENCH_NIGHT") != "" {
		runNight(b)
		return
	}
	program, err := os.Executable()
	must(b, err)
	for _, size := range []int{0, 100_000, 1_000_000} {
		for _, old := range []int{0, size - newRows} {
			if old < 0 {
				continue
			}
			b.Run(fmt.Sprintf("ledger=%d/table=%d", size, old+newRows), func(b *testing.B) {
				in(b, files{"pay.yaml": pay})
				fillLedger(b, size, old)
				night := exec.CommandContext(b.Context(), program, "-test.run=^$", "-test.bench=^BenchmarkLedger$", "-test.benchtime=1x")
				night.Env = append(os.Environ(), "RPA_BENCH_NIGHT=1")
				b.ResetTimer()
				output, err := night.CombinedOutput()
				_, peak, found := strings.Cut(string(output), "VmHWM:")
				if err != nil || !found {
					b.Fatalf("%v\n%s", err, output)
				}
				var peakKB float64
				_, err = fmt.Sscan(peak, &peakKB)
				must(b, err)
				usage, _ := night.ProcessState.SysUsage().(*syscall.Rusage)
				log, err := os.Stat("ledger/pay/rows.log")
				must(b, err)
				b.ReportMetric(time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds(), "cpu-s")
				b.ReportMetric(peakKB/1024, "peak-MB")
				b.ReportMetric(float64(log.Size())/(1<<20), "disk-MB")
			})
		}
	}
}

// runNight prints the process's status, since the peak in its resource usage may be that of its parent.
func runNight(b *testing.B) {
	runner := &scripted{}
	outcome, err := try(b.Context(), runner, nightly)
	if err != nil || len(runner.jobs) != newRows || outcome.Status != result.Passed || outcome.Warnings != nil {
		b.Fatalf("ran %d rows: %v", len(runner.jobs), err)
	}
	status, err := os.ReadFile("/proc/self/status")
	must(b, err)
	fmt.Println(string(status))
}

// fillLedger writes the two entries that a passed row leaves, for size rows, and a table with the first old ones and the new ones.
func fillLedger(b *testing.B, size, old int) {
	hash := func(parts string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(parts+"\n"))) }
	l, err := ledger.Open(nightly.Ledger, ledger.Flow{Folder: "pay", File: "pay.yaml", By: "the key id"}, nil)
	must(b, err)
	table, now := []byte("id\n"), time.Now().UTC().Truncate(time.Second)
	for i := range size {
		key := fmt.Sprintf("R%07d", i)
		entry := ledger.Entry{Row: hash(`["` + key + `"]`), Inputs: hash(`[{"id":"` + key + `"}]`), Run: now, State: ledger.Sent}
		must(b, l.Append(entry, ledger.Details{Name: key, At: now, Error: "the run was cut off after it reached its `once` step"}))
		entry.State = ledger.Done
		must(b, l.Append(entry, ledger.Details{Name: key, At: now, Outputs: map[string]any{"number": "PO-" + key}}))
		if i < old {
			table = fmt.Appendln(table, key)
		}
	}
	for i := range newRows {
		table = fmt.Appendf(table, "N%07d\n", i)
	}
	must(b, l.Close())
	write(b, files{"pay.csv": string(table)})
}
