//go:build system

package cli

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestSystemABatchThatIsKilledSendsNoRowTwice(t *testing.T) {
	t.Parallel()
	const rows, kills, workers = 200, 5, 3
	portal, chance := newCountingPortal(t), rand.New(rand.NewPCG(8, 200))
	dir := portal.batchFolder(t, rows)
	command := []string{"run", "enter.yaml", "--workers", "3"}
	for kill := range kills {
		run, after := startRPA(t, dir, command...), kill*rows/(kills+1)+5+chance.IntN(20)
		run.until(t, func() bool { return len(portal.counts()) >= after })
		time.Sleep(time.Duration(chance.IntN(150)) * time.Millisecond)
		run.kill()
		if kill == 0 {
			startRPA(t, dir, command...).exits(t, 2, "unfinished batch", "--resume")
			command = append(command, "--resume")
		}
	}
	last := startRPA(t, dir, command...)
	last.code()
	inDoubt := portal.checkBatch(t, dir, rows)
	t.Logf("%d rows are in doubt", len(inDoubt))
	if len(inDoubt) > kills*workers {
		t.Errorf("%d rows are in doubt, more than were ever under way at a kill", len(inDoubt))
	}
	last.exits(t, min(len(inDoubt), 1))

	// A person looks each one up on the site.
	for _, key := range inDoubt {
		command = append(command, map[int]string{0: "--rerun", 1: "--mark-done"}[portal.counts()[key]], key)
	}
	startRPA(t, dir, command...).exits(t, 0)
	if left := portal.checkBatch(t, dir, rows); left != nil {
		t.Errorf("still in doubt: %v", left)
	}
}
