//go:build system && unix

package cli

import (
	"flag"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/temporaltest"
)

var outage = flag.Duration("outage", 30*time.Second, "how long Temporal stays away; it must be longer than a heartbeat's timeout")

func TestSystemAnOutageOfTemporalLeavesNoRowInDoubt(t *testing.T) {
	t.Parallel()
	const rows = 4
	f := testQueue{temporaltest.Start(t, "--db-filename", filepath.Join(t.TempDir(), "db")), "outage"}
	portal := newCountingPortal(t)
	dir, worker := portal.batchFolder(t, rows), f.worker(t, t.TempDir())

	// When the server dies, one row is past its once step and ends during the outage. The other has yet to ask for its once step.
	held, killed := make(chan struct{}, 2), make(chan struct{})
	portal.change(func() {
		forms := 0
		portal.watch = func(r *http.Request) {
			hold := false
			portal.change(func() {
				if r.URL.Path == "/form" {
					forms++
				}
				hold = r.URL.Path == "/form" && forms == 2 || r.URL.Path == "/submit" && len(portal.submissions) == 1
			})
			if hold {
				held <- struct{}{}
				<-killed
			}
		}
	})
	client := f.start(t, dir, "run", "enter.yaml", "--workers", "2")
	client.until(t, func() bool { return len(held) == 2 })
	f.Kill()
	close(killed)
	time.Sleep(*outage)
	worker.untilSaid(t, "keeping the result")
	if sent := portal.counts(); len(sent) != 1 {
		t.Errorf("the site got %v while Temporal was away", sent)
	}
	f.Launch(t)
	client.exits(t, 0, "4 passed")
	if portal.checkBatch(t, dir, rows); portal.seen("/form") != rows {
		t.Errorf("the rows were begun %d times", portal.seen("/form"))
	}
}
