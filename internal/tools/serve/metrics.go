package serve

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
)

// metrics counts what has ended since the server started. The text format is written here, as Prometheus's
// library does work at the start of every rpa command.
type metrics struct {
	mutex  sync.Mutex
	byFlow map[string]*flowMetrics
}

type flowMetrics struct {
	runs    map[api.Status]int
	rows    map[result.Status]int
	seconds float64
	timed   int
}

// of needs the mutex.
func (m *metrics) of(flow string) *flowMetrics {
	if m.byFlow == nil {
		m.byFlow = map[string]*flowMetrics{}
	}
	if m.byFlow[flow] == nil {
		m.byFlow[flow] = &flowMetrics{runs: map[api.Status]int{}, rows: map[result.Status]int{}}
	}
	return m.byFlow[flow]
}

func (m *metrics) add(run api.Run) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	flow := m.of(run.Flow)
	flow.runs[run.Status]++
	for status, count := range run.Counts {
		flow.rows[status] += count
	}
	if run.StartedAt != nil && run.FinishedAt != nil && run.Status != api.Interrupted && run.Status != api.Cancelled {
		flow.seconds, flow.timed = flow.seconds+run.FinishedAt.Sub(*run.StartedAt).Seconds(), flow.timed+1
	}
}

// exposition is Prometheus's text format.
type exposition struct{ bytes.Buffer }

func (e *exposition) family(name, kind, help string) {
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

// sample takes each label's name and then its value.
func (e *exposition) sample(name string, value any, labels ...string) {
	var pairs []string
	for pair := range slices.Chunk(labels, 2) {
		pairs = append(pairs, pair[0]+`="`+strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(strings.ToValidUTF8(pair[1], "?"))+`"`)
	}
	if pairs != nil {
		name += "{" + strings.Join(pairs, ",") + "}"
	}
	fmt.Fprintln(e, name, value)
}

func (e *exposition) gauge(name, help string, value any) {
	e.family(name, "gauge", help)
	e.sample(name, value)
}

func (s *Server) getMetrics(w http.ResponseWriter, _ *http.Request) (any, error) {
	flows, err := s.flows.Flows()
	if err != nil {
		return nil, err
	}
	inDoubt, err := s.store.CountInDoubt()
	if err != nil {
		return nil, err
	}
	var out exposition
	var files []string
	broken := 0
	out.family("rpa_last_passed_timestamp_seconds", "gauge", "When the flow's latest passed run ended, or 0.")
	for _, flow := range flows {
		passed, err := s.store.List(store.Filter{Flow: flow.File, Statuses: []api.Status{api.Passed}, Limit: 1})
		if err != nil {
			return nil, err
		}
		var at int64
		if len(passed.Runs) > 0 {
			at = passed.Runs[0].FinishedAt.Unix()
		}
		out.sample("rpa_last_passed_timestamp_seconds", at, "flow", flow.File)
		files, broken = append(files, flow.File), broken+min(len(flow.Errors), 1)
	}
	queued, running, paused := s.queue.Counts()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	out.gauge("rpa_runs_queued", "Runs that wait to start.", queued)
	out.gauge("rpa_runs_running", "Runs in progress.", running)
	out.gauge("rpa_runs_paused", "Runs that wait for a person.", paused)
	out.gauge("rpa_runs_in_doubt", "Runs with rows that nobody has settled.", inDoubt)
	out.gauge("rpa_flows_broken", "Flows that have errors.", broken)
	out.gauge("go_goroutines", "Goroutines that exist.", runtime.NumGoroutine())
	out.gauge("go_memstats_heap_inuse_bytes", "Bytes of the heap in use.", memory.HeapInuse)
	s.metrics.write(&out, files)
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = out.WriteTo(w)
	return nil, nil
}

// write starts each series at 0, so that Prometheus sees the first failure as an increase.
func (m *metrics) write(out *exposition, files []string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, file := range files {
		m.of(file)
	}
	files = slices.Sorted(maps.Keys(m.byFlow))
	out.family("rpa_runs_total", "counter", "Attempts that have ended, and missed times.")
	for _, file := range files {
		for _, status := range api.Statuses() {
			if status.Final() {
				out.sample("rpa_runs_total", m.byFlow[file].runs[status], "flow", file, "status", string(status))
			}
		}
	}
	out.family("rpa_rows_total", "counter", "Rows in the results of those attempts.")
	for _, file := range files {
		for _, status := range []result.Status{result.Passed, result.Failed, result.Errored, result.Skipped, result.InDoubt, result.Interrupted} {
			out.sample("rpa_rows_total", m.byFlow[file].rows[status], "flow", file, "status", string(status))
		}
	}
	out.family("rpa_run_duration_seconds", "summary", "The time of attempts that ran to their end.")
	for _, file := range files {
		out.sample("rpa_run_duration_seconds_sum", m.byFlow[file].seconds, "flow", file)
		out.sample("rpa_run_duration_seconds_count", m.byFlow[file].timed, "flow", file)
	}
}
