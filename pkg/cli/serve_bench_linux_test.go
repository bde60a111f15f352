package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/servetest"
	"github.com/rpa/rpa/internal/tools/serve"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
)

var (
	benchHistory = flag.Int("history", 100_000, "how many runs BenchmarkServeLists stores")
	benchRuns    = flag.Int("runs", 2000, "how many runs BenchmarkServeMemory makes")
)

// timesOf gives the times of a call, shortest first.
func timesOf(count int, call func(i int)) (times []time.Duration) {
	for i := range count {
		began := time.Now()
		call(i)
		times = append(times, time.Since(began).Round(10*time.Microsecond))
	}
	slices.Sort(times)
	return times
}

// fillHistory stores runs of 20 flows, of which 1 in 20 failed and 1 in 1,000 is in doubt.
func fillHistory(b *testing.B, data string, count int) {
	if err := os.MkdirAll(data, 0o700); err != nil {
		b.Fatal(err)
	}
	history, err := store.Open(filepath.Join(data, serve.DatabaseFile))
	var runs []*store.Run
	for i := 0; i < count && err == nil; i++ {
		at := time.Now().Add(time.Duration(i-count) * time.Minute)
		inputs := map[string]any{"id": fmt.Sprintf("INV-%06d", i), "customer": fmt.Sprintf("Customer %d Ltd", i*7919%5000), "amount": i * 31 % 10000}
		run := &store.Run{Rest: store.Rest{Given: inputs, IdempotencyKey: strconv.Itoa(i)}, Run: api.Run{
			ID: at.UTC().Format("20060102-150405-") + fmt.Sprintf("%08X", uint32(i)*2654435761), Status: api.Passed, Flow: fmt.Sprintf("pay-%d.yaml", i%20), Name: "Pay an invoice",
			Inputs: inputs, CreatedAt: at, StartedAt: &at, FinishedAt: &at, Attempt: 1, Total: 1, Counts: map[result.Status]int{result.Passed: 1},
		}}
		if i%1000 == 1 {
			run.Status, run.Doubts = api.InDoubt, []api.Doubt{{Name: run.Flow}}
		} else if i/20%20 == 3 {
			run.Status, run.Error = api.Failed, &result.Failure{Message: "no element matches the button Pay"}
		}
		if runs = append(runs, run); len(runs) == 100 || i == count-1 {
			runs, err = nil, history.SaveAll(runs, nil)
		}
	}
	if err != nil || history.Close() != nil {
		b.Fatal("the history was not stored:", err)
	}
}

// BenchmarkServeLists prints how long each kind of list takes over HTTP with a long history.
func BenchmarkServeLists(b *testing.B) {
	files := map[string]string{}
	for i := range 20 {
		files[fmt.Sprintf("pay-%d.yaml", i)] = "inputs: {id: {}}\nsteps: [{log: hi}]"
	}
	dir := folderWith(b, files)
	fillHistory(b, filepath.Join(dir, ".rpa", "server"), *benchHistory)
	info, _ := os.Stat(filepath.Join(dir, ".rpa", "server", serve.DatabaseFile))
	began := time.Now()
	_, client := startServer(b, dir)
	fmt.Printf("%d runs take %d MB, and the server starts in %s\n", *benchHistory, info.Size()>>20, time.Since(began).Round(time.Millisecond))
	fmt.Printf("%-62s %5s %9s %9s\n", "request", "runs", "median", "slowest")
	paths := []string{"/api/v1/flows", "/metrics"}
	for _, query := range []string{
		"", "limit=200", "before=500", "status=failed", "status=paused", "status=queued,running,paused,passed", "flow=pay-7.yaml", "flow=pay-7.yaml&status=in_doubt", "doubts=true",
		"q=invoice", "q=INV-000042", "q=nowhere", "q=7", "q=customer+4999+ltd", "q=invoice&status=in_doubt", "q=invoice&status=missed", "q=invoice&before=500",
		"q=no+element+matches&status=passed", "q=pay+an+invoice+customer&flow=pay-7.yaml&status=in_doubt",
		"q=pay+an+invoice+customer&flow=pay-1.yaml&status=in_doubt",
	} {
		paths = append(paths, "/api/v1/runs?"+query)
	}
	for _, path := range paths {
		var reply servetest.Reply
		times := timesOf(21, func(int) { reply = client.Get(path).Is(200) })
		fmt.Printf("%-62s %5d %9s %9s\n", path, len(regexp.MustCompile(`"attempt":`).FindAllString(reply.Body, -1)), times[10], times[20])
	}
}

func orderFolder(b *testing.B, portal *countingPortal) string {
	return folderWith(b, map[string]string{"enter.yaml": enterRows[len("data: {file: rows.csv, key: id}\n"):], "rpa.yaml": "timeout: 60s\nbase_url: " + portal.URL})
}

// runOrder sends one order through the API, and follows its events to the end.
func runOrder(client servetest.Client, order string) {
	id := client.Post(fmt.Sprintf(`{"flow": "enter.yaml", "inputs": {"id": %q}}`, order)).ID()
	client.Get("/api/v1/runs/" + id + "/events")
	client.Await(id, api.Passed)
}

// BenchmarkServeMemory prints the server's size after each tenth of many runs, one after another.
func BenchmarkServeMemory(b *testing.B) {
	portal := newCountingPortal(b)
	server, client := startServer(b, orderFolder(b, portal))
	fmt.Println("runs   rpa MB  goroutines  open files  whole tree MB")
	for run := 1; run <= *benchRuns; run++ {
		if runOrder(client, strconv.Itoa(run)); run%max(*benchRuns/10, 1) == 0 {
			own, tree := usageOf(server.Process.Pid)
			open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", server.Process.Pid))
			goroutines := regexp.MustCompile(`\ngo_goroutines (\d+)`).FindStringSubmatch(client.Get("/metrics").Body)[1]
			fmt.Printf("%-6d %-7d %-11s %-11d %d\n", run, own.bytes>>20, goroutines, len(open), tree.bytes>>20)
		}
	}
	if sent := len(portal.counts()); sent != *benchRuns {
		b.Errorf("the site got %d orders", sent)
	}
}

// BenchmarkServeAgainstCommand sends the same orders in turn through the API and through rpa run with a ledger.
func BenchmarkServeAgainstCommand(b *testing.B) {
	const pairs = 21
	portal := newCountingPortal(b)
	dir := orderFolder(b, portal)
	_, client := startServer(b, dir)
	first := timesOf(1, func(int) { runOrder(client, "first") })[0]
	var served, command []time.Duration
	for i := range pairs {
		served = append(served, timesOf(1, func(int) { runOrder(client, fmt.Sprint("api-", i)) })...)
		command = append(command, timesOf(1, func(int) {
			startRPA(b, dir, "run", "enter.yaml", "--ledger", "ledger", "--input", fmt.Sprint("id=command-", i)).exits(b, 0)
		})...)
	}
	median := func(times []time.Duration) time.Duration {
		return slices.SortedFunc(slices.Values(times), cmp.Compare)[pairs/2]
	}
	fmt.Printf("a run takes %s through the API (the first %s) and %s as a command: %.2f times\n",
		median(served), first, median(command), float64(median(served))/float64(median(command)))
}
