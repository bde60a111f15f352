package record

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestALostReportDoesNotTakeTheLaterOnesWithIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := newInbox()
		for _, sequence := range []int{3, 0, 2} {
			in.file(&report{Document: "a", Sequence: sequence})
		}
		if got := in.take(); len(got) != 1 {
			t.Fatalf("%d reports overtook one that may still come", len(got)-1)
		}
		time.Sleep(2 * longestGap)
		if got := in.take(); len(got) != 2 || got[0].Sequence != 2 || got[1].Sequence != 3 {
			t.Fatalf("got %v, want reports 2 and 3", got)
		}
	})
}
