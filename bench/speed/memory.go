package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var pssLine = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// sampleMemory records a process tree's size in MB until stop is called. It reads Linux's /proc.
func sampleMemory(root int, period time.Duration) (stop func() []float64) {
	done, samples := make(chan struct{}), make(chan []float64)
	go func() {
		var taken []float64
		for {
			select {
			case <-done:
				samples <- taken
				return
			case <-time.After(period):
				taken = append(taken, treeSize(strconv.Itoa(root)))
			}
		}
	}()
	return func() []float64 { close(done); return <-samples }
}

// treeSize adds up proportional set sizes, so that a page that processes share counts once.
func treeSize(pid string) (megabytes float64) {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%s/smaps_rollup", pid))
	if match := pssLine.FindSubmatch(rollup); match != nil {
		kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
		megabytes = kilobytes / 1024
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%s/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			megabytes += treeSize(child)
		}
	}
	return megabytes
}
