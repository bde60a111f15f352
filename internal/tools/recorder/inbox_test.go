package recorder

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAGapInTheReportsIsMarkedAndTheLaterOnesAreKept(t *testing.T) {
	in := newInbox()
	for _, sequence := range []int{3, 0, 2} {
		in.file(&report{Kind: "click", Document: "a", Sequence: sequence})
	}
	if got := in.take(); len(got) != 1 {
		t.Fatalf("%d reports overtook one that may still come", len(got)-1)
	}
	if got := in.takeStranded(); len(got) != 3 || got[0].Kind != "missing" || got[1].Sequence != 2 || got[2].Sequence != 3 {
		t.Fatalf("got %+v, want a mark and reports 2 and 3", got)
	}
}

func TestACopyOfAnUploadStaysInItsFolder(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"", ".", "..", "../x", "a/b", "/x"} {
		if kept, err := keepCopy(filepath.Join(dir, "flow.yaml"), name, nil); err == nil {
			t.Errorf("%q was kept as %s", name, kept)
		}
	}
	if made, _ := os.ReadDir(dir); len(made) > 0 {
		t.Errorf("made %v", made)
	}
}
