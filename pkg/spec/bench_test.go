//go:build unix

package spec_test

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// reportProcessorTime adds a figure that, unlike the time on the clock, other work on the machine hardly changes.
func reportProcessorTime(b *testing.B) (done func()) {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := used()
	return func() { b.ReportMetric(float64((used()-start).Milliseconds())/float64(b.N), "cpu-ms/op") }
}

// BenchmarkValidate checks files one after the other with a new loader.
func BenchmarkValidate(b *testing.B) {
	for _, size := range []struct{ flows, steps int }{{1, 50}, {1000, 50}, {100, 50}, {100, 500}} {
		b.Run(fmt.Sprintf("flows=%d/steps=%d", size.flows, size.steps), func(b *testing.B) {
			dir, files := b.TempDir(), map[string]string{}
			for i := range size.flows {
				files[fmt.Sprintf("%d.yaml", i)] = generatedFlow(i, size.steps)
			}
			writeFiles(b, dir, files)
			defer reportProcessorTime(b)()
			for b.Loop() {
				loader := newLoader(b)
				for name := range files {
					if diagnostics := loader.Check(filepath.Join(dir, name)); diagnostics != nil {
						b.Fatal(diagnostics)
					}
				}
			}
		})
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, excess := range overLimit {
		b.Run(excess.name, func(b *testing.B) {
			dir := b.TempDir()
			writeFiles(b, dir, excess.files)
			b.ReportAllocs()
			defer reportProcessorTime(b)()
			for b.Loop() {
				if newLoader(b).Check(filepath.Join(dir, "0.yaml")) == nil {
					b.Fatal("not refused")
				}
			}
		})
	}
}
