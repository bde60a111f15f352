//go:build system

package cli

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/testing/servetest"
	"github.com/rpa/rpa/internal/tools/serve/api"
)

// payAfterApproval is enterRows without its table, and with a pause before the click.
func payAfterApproval() string {
	_, steps, _ := strings.Cut(enterRows, "\n")
	return strings.Replace(steps, "  - click:", "  - pause: Send ${{ inputs.id }}?\n  - click:", 1)
}

// callers are the programs and people who use a server that keeps dying. They repeat a request until it is answered.
type callers struct {
	mutex  sync.Mutex
	client servetest.Client
	// accepted has the rows of each run that got a 202, and approved the rows that someone tried to approve.
	accepted map[string][]string
	approved map[string]bool
}

func (c *callers) locked(do func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	do()
}

func (c *callers) send(method, path, body string, headers ...string) (reply servetest.Reply) {
	for client := (servetest.Client{}); ; time.Sleep(20 * time.Millisecond) {
		var err error
		c.locked(func() { client = c.client })
		if reply, err = client.Try(method, path, body, headers...); err == nil || client.T.Context().Err() != nil {
			return reply
		}
	}
}

// start asks for one row or for a table. Every row is in two requests, and each table shares one with the next.
func (c *callers) start(t *testing.T, number int) {
	flow := []string{"pay.yaml", "east/pay.yaml"}[number%2]
	row := func(n int) string { return fmt.Sprintf("R%d-%d", number%2, n) }
	rows := []string{row(number / 4)}
	body, kind := jsonvalue.JSON(api.Start{Flow: flow, Inputs: map[string]any{"id": rows[0]}}), "application/json"
	if number%4 >= 2 {
		rows = append(rows, row(number/4+1), "T"+row(number))
		body, kind = servetest.Form(flow, "rows.csv", "id\n"+strings.Join(rows, "\n"))
	}
	reply := c.send(http.MethodPost, "/api/v1/runs", body, "Content-Type", kind, "Idempotency-Key", fmt.Sprint(number))
	var run api.Run
	if err := jsonvalue.Unmarshal([]byte(reply.Body), &run); err != nil || reply.Status != http.StatusAccepted {
		t.Errorf("request %d got %d %s", number, reply.Status, reply.Body)
	}
	c.locked(func() { c.accepted[run.ID] = rows })
}

func (c *callers) approveAll() {
	var page api.Runs
	_ = jsonvalue.Unmarshal([]byte(c.send(http.MethodGet, "/api/v1/runs?status=paused", "").Body), &page) // The test may have ended.
	for _, run := range page.Runs {
		for _, pause := range run.Pauses {
			c.locked(func() { c.approved[strings.TrimSuffix(strings.TrimPrefix(pause.Message, "Send "), "?")] = true })
			c.send(http.MethodPost, "/api/v1/runs/"+run.ID+"/approve", jsonvalue.JSON(api.Answer{Pause: pause.ID}))
		}
	}
}

func TestSystemAServerThatIsKilledLosesNoRunAndSendsNoRowTwice(t *testing.T) {
	t.Parallel()
	const kills, requestsPerKill = 10, 4
	seed := rand.Uint64()
	t.Log("seed", seed)
	portal, chance := newCountingPortal(t), rand.New(rand.NewPCG(seed, 0))
	dir := folderWith(t, map[string]string{"pay.yaml": payAfterApproval(), "east/pay.yaml": payAfterApproval(), "rpa.yaml": "timeout: 60s\nbase_url: " + portal.URL})
	server, client := startServer(t, dir)
	people := &callers{client: client, accepted: map[string][]string{}, approved: map[string]bool{}}
	posted := make(chan struct{}, 1000)
	portal.change(func() {
		portal.watch = func(r *http.Request) {
			if r.Method == http.MethodPost {
				people.locked(func() {
					if !people.approved[r.FormValue("reference")] {
						t.Errorf("%s was sent with no approval", r.FormValue("reference"))
					}
				})
				posted <- struct{}{}
			}
		}
	})
	var approver, starters sync.WaitGroup
	t.Cleanup(approver.Wait)
	approver.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			people.approveAll()
		}
	})

	for kill := range kills {
		for number := kill * requestsPerKill; number < (kill+1)*requestsPerKill; number++ {
			delay := time.Duration(chance.IntN(40)) * time.Millisecond
			starters.Go(func() { time.Sleep(delay); people.start(t, number) })
		}
		// The kills fall in turn among the requests, just after the site has taken a row, and anywhere.
		if kill%3 > 0 {
			for len(posted) > 0 {
				<-posted
			}
			server.until(t, func() bool { return len(posted) > 0 })
		}
		time.Sleep(time.Duration(chance.IntN([]int{40, 30, 1000}[kill%3])) * time.Millisecond)
		server.kill()
		server, client = startServer(t, dir)
		people.locked(func() { people.client = client })
	}
	starters.Wait()
	isIdle := func() bool { return len(client.Runs("status=queued,running,paused")) == 0 }
	server.until(t, isIdle)

	runs := client.Runs("")
	if len(runs) != kills*requestsPerKill || len(people.accepted) != len(runs) {
		t.Errorf("%d requests gave %d IDs and %d runs", kills*requestsPerKill, len(people.accepted), len(runs))
	}
	statuses := map[api.Status]int{}
	for _, run := range runs {
		statuses[run.Status]++
		for _, row := range people.accepted[run.ID] {
			if run.Status == api.Passed && portal.counts()[row] != 1 {
				t.Errorf("%s passed, and the site got its %s %d times", run.ID, row, portal.counts()[row])
			}
		}
	}
	t.Logf("after the kills: %v, and %d runs have rows in doubt", statuses, len(client.Runs("doubts=true")))
	if statuses[api.Interrupted] == 0 || statuses[api.Passed]+statuses[api.Interrupted]+statuses[api.InDoubt] != len(runs) {
		t.Errorf("the runs ended as %v", statuses)
	}

	// A person resumes each run, and looks up its rows in doubt on the site.
	for id := range people.accepted {
		for run := client.Run(id); run.Status != api.Passed; run = client.Run(id) {
			if run.Attempt > 3 {
				t.Fatalf("%s stays %s: %+v", id, run.Status, run.Error)
			}
			var resume api.Resume
			for _, doubt := range run.Doubts {
				if portal.counts()[people.accepted[id][max(doubt.Row-1, 0)]] > 0 {
					resume.MarkDone = append(resume.MarkDone, doubt.Name)
				} else {
					resume.Rerun = append(resume.Rerun, doubt.Name)
				}
			}
			client.Act(id, "resume", jsonvalue.JSON(resume)).Is(http.StatusAccepted)
			server.until(t, isIdle)
		}
	}
	want := map[string]int{}
	for _, row := range slices.Concat(slices.Collect(maps.Values(people.accepted))...) {
		want[row] = 1
	}
	if got := portal.counts(); !maps.Equal(got, want) {
		t.Errorf("the site got\n%v\nwant\n%v", got, want)
	}
}

func TestSystemSIGTERMLetsAServersRunsFinishTheirFinally(t *testing.T) {
	t.Parallel()
	portal := newCountingPortal(t)
	server, client := startServer(t, folderWith(t, map[string]string{
		"pay.yaml": payAfterApproval() + "finally: [{goto: /logout}]", "rpa.yaml": "timeout: 60s\nbase_url: " + portal.URL,
	}))
	client.Await(client.Post(`{"flow": "pay.yaml", "inputs": {"id": "R1"}}`).ID(), api.Paused)
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	server.exits(t, 0, "status=interrupted")
	if portal.seen("/logout") != 1 || len(portal.counts()) > 0 {
		t.Errorf("the site saw %d logouts, and got %v", portal.seen("/logout"), portal.counts())
	}
}

func (f testQueue) aServersApprovalReachesAWorkerAfterAKill(t *testing.T) {
	portal := newCountingPortal(t)
	dir := folderWith(t, map[string]string{
		"pay.yaml": payAfterApproval(), "rpa.yaml": "timeout: 60s\nbase_url: " + portal.URL,
		"read.yaml": "inputs: {file: {}, pin: {default: ''}}\nsteps: [{read: '${{ inputs.file }}', as: file}]", "seed.txt": "a seed",
	})
	f.worker(t, t.TempDir())
	flags := []string{"--temporal", f.Address, "--queue", f.queue}
	server, client := startServer(t, dir, flags...)
	client.Post(`{"flow": "read.yaml", "inputs": {"file": "a", "pin": "1234"}}`).Is(422, "Temporal")
	if run := client.Await(client.Post(`{"flow": "read.yaml", "inputs": {"file": "seed.txt"}}`).ID(), api.Failed); !strings.Contains(run.Error.Message, "cannot choose") {
		t.Errorf("a caller's file ends with %+v", run.Error)
	}
	id := client.Post(`{"flow": "pay.yaml", "inputs": {"id": "R1"}}`).ID()
	client.Await(id, api.Paused)
	server.kill()

	_, client = startServer(t, dir, flags...)
	client.Await(id, api.Interrupted)
	client.Act(id, "resume", "").Is(http.StatusAccepted)
	pause := client.Await(id, api.Paused).Pauses[0]
	client.Get("/api/v1/runs/" + id + "/files/" + pause.Screenshot).Is(http.StatusOK)
	client.Act(id, "approve", jsonvalue.JSON(api.Answer{Pause: pause.ID})).Is(http.StatusOK)
	client.Await(id, api.Passed)
	if portal.seen("/form") != 1 || portal.counts()["R1"] != 1 {
		t.Errorf("the site showed its form %d times, and got %v", portal.seen("/form"), portal.counts())
	}
}
