package queue

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/steps"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// testQueue has one flow, starts nothing by itself, and is told the time.
type testQueue struct {
	*Queue
	t *testing.T
}

func newQueue(t *testing.T, settings string) *testQueue {
	t.Parallel()
	dir, data := t.TempDir(), t.TempDir()
	q := &testQueue{t: t, Queue: must(Open(Options{
		Store: must(store.Open(filepath.Join(data, "rpa.db"))), Data: data, MaxQueued: 5, Log: slog.New(slog.DiscardHandler), OnEnd: func(api.Run) {},
		Catalog: &catalog.Catalog{Dir: dir, Data: data, Verbs: steps.Defs(steps.Builtins()), Getenv: os.Getenv},
	}))}
	t.Cleanup(func() { _ = q.Store.Close() })
	q.write(settings)
	return q
}

func (q *testQueue) write(settings string) {
	must(0, os.WriteFile(filepath.Join(q.Catalog.Dir, "a.yaml"), []byte(settings+"\nsteps: [{log: hi}]\n"), 0o600))
}

func utc(text string) time.Time { return must(time.Parse(time.DateTime, "2027-"+text)) }

func (q *testQueue) restart(at string) {
	q.Queue = must(Open(q.Options))
	q.opened = utc(at)
	q.tick(at)
}

func (q *testQueue) tick(at string) {
	must(0, q.schedule(q.t.Context(), must(q.Catalog.Flows()), utc(at)))
}

func (q *testQueue) cancelAll() {
	for len(q.entries) > 0 {
		must(q.Cancel(q.entries[0].ID, "test"))
	}
}

// expect compares the history, oldest first, with each run's due time and the start of its status and error.
func (q *testQueue) expect(want ...string) {
	q.t.Helper()
	var got []string
	for _, run := range slices.Backward(must(q.List(store.Filter{Limit: 200})).Runs) {
		line := run.ScheduledFor.UTC().Format("01-02 15:04 ") + string(run.Status)
		if run.Error != nil {
			line += " " + run.Error.Message
		}
		got = append(got, line)
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		q.t.Errorf("the history is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestADueTimeRunsOnceThroughRestartsAndClockChanges(t *testing.T) {
	const schedule = `schedule: {cron: "30 2 * * *", timezone: Europe/Berlin}`
	q := newQueue(t, schedule)
	q.restart("10-30 12:00:00")
	q.tick("10-31 00:29:59")
	q.expect()
	q.tick("10-31 00:30:00")
	q.restart("10-31 00:30:00")
	q.expect("10-31 00:30 queued")
	q.cancelAll()
	q.tick("10-31 01:30:00") // It is 02:30 in Berlin again.
	q.write("")
	q.tick("10-31 01:31:00")
	q.write(schedule)
	q.restart("10-31 00:00:00") // The machine's clock is set back.
	q.tick("10-31 00:30:01")
	q.tick("11-01 01:30:00")
	q.expect("10-31 00:30 cancelled", "11-01 01:30 queued")
}

func TestTimesThatDoNotRunAreMissed(t *testing.T) {
	q := newQueue(t, `schedule: {cron: "0 * * * *", timezone: UTC}`)
	q.restart("03-01 00:30:00")
	q.restart("03-01 02:00:30")
	q.tick("03-01 03:00:01")
	q.tick("03-01 04:00:01")
	q.cancelAll()
	q.tick("03-01 05:20:00")
	q.write("schedule: [")
	q.tick("03-01 06:00:00")
	q.expect("03-01 01:00 missed the server was not running", "03-01 02:00 missed the server was not running", "03-01 03:00 cancelled",
		"03-01 04:00 missed the last scheduled run", "03-01 05:00 missed the server was held up", "03-01 06:00 queued")

	q.Workers = 1
	q.dispatch(t.Context(), must(q.Catalog.Flows()))
	q.running.Wait()
	q.restart("03-11 06:30:00")
	runs := must(q.List(store.Filter{Limit: 200})).Runs
	if len(runs) != 6+maxMissed || !strings.Contains(runs[maxMissed-1].Error.Message, "140 times before") || runs[maxMissed].Status != api.Errored {
		t.Errorf("%d runs, with %+v after the broken flow's %+v", len(runs), runs[maxMissed-1].Error, runs[maxMissed])
	}
}

func TestMissedTimesSendOneMessageForEachCause(t *testing.T) {
	q := newQueue(t, "schedule: {cron: '0 * * * *', timezone: UTC}\nnotify: [{on: failure, webhook: {env: FAILURES}}, {on: heal, webhook: {env: HEALS}}]")
	messages := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		messages <- r.URL.Path + string(must(io.ReadAll(r.Body)))
	}))
	defer hook.Close()
	q.Catalog.Getenv = func(name string) string {
		return map[string]string{"FAILURES": hook.URL + "/failures", "HEALS": hook.URL + "/heals"}[name]
	}
	expectMessage := func(parts ...string) {
		t.Helper()
		if q.running.Wait(); len(messages) != min(len(parts), 1) {
			t.Fatalf("%d messages, where one with %q is due", len(messages), parts)
		}
		if len(parts) > 0 {
			message := <-messages
			for _, part := range append(parts, "/failures", "/#/runs/"+must(q.List(store.Filter{Limit: 1})).Runs[0].ID) {
				if !strings.Contains(message, part) {
					t.Errorf("%s lacks %q", message, part)
				}
			}
		}
	}
	q.restart("03-01 00:30:00")
	q.restart("03-01 03:30:00")
	expectMessage("3 runs were missed, the last for 2027-03-01 03:00 UTC: the server was not running")
	q.tick("03-01 04:00:00")
	expectMessage()
	q.tick("03-01 05:00:00")
	expectMessage("the run for 2027-03-01 05:00 UTC was missed: the last scheduled run")
	q.tick("03-01 06:00:00")
	expectMessage()
	q.cancelAll()
	q.tick("03-01 07:20:00")
	expectMessage("07:00 UTC was missed: the server was held up")
}

func TestPruningKeepsWhatIsStillNeeded(t *testing.T) {
	q := newQueue(t, "")
	old := new(utc("01-01 00:00:00"))
	for id, run := range map[string]*store.Run{
		"old": {Run: api.Run{FinishedAt: old}}, "new": {Run: api.Run{FinishedAt: new(utc("03-01 00:00:00"))}}, "queued": {},
		"doubt": {Run: api.Run{FinishedAt: old}, Rest: store.Rest{Doubts: []api.Doubt{{}}}},
	} {
		run.ID = id
		must(0, errors.Join(q.Store.Save(run, action("start", "test", "")), os.MkdirAll(q.ResultsDir(id), 0o700)))
	}
	must(q.prune(utc("02-01 00:00:00")))
	for _, id := range []string{"old", "new", "queued", "doubt"} {
		_, stored := q.Store.Get(id)
		if _, onDisk := os.Stat(q.runDir(id)); (stored != nil) != (id == "old") || (onDisk != nil) != (id == "old") {
			t.Errorf("%s: %v, %v", id, stored, onDisk)
		}
	}
}

func TestARunOfAnEarlierPeriodIsNotRunAgain(t *testing.T) {
	q := newQueue(t, "once_per: day")
	must(0, q.Store.Save(&store.Run{
		Run:  api.Run{ID: "old", Flow: "a.yaml", Status: api.InDoubt, StartedAt: new(time.Now().Add(-48 * time.Hour))},
		Rest: store.Rest{Doubts: []api.Doubt{{Name: "a.yaml"}}},
	}))
	for _, resume := range []api.Resume{{}, {Rerun: []string{"a.yaml"}}} {
		if _, err := q.Resume("old", resume, "test"); err == nil || !strings.Contains(err.Error(), "day is over") {
			t.Errorf("%+v gives %v", resume, err)
		}
	}
	must(q.Resume("old", api.Resume{MarkDone: []string{"a.yaml"}}, "test"))
	if len(q.entries) > 0 || must(q.Store.CountInDoubt()) > 0 {
		t.Error("marking the row as done queued the run, or left it in doubt")
	}
}
