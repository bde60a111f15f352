package demo

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/result"
)

// Act is one run of `rpa demo`. The acts share their flows' lock files, and each starts from a site that was reset.
type Act struct {
	Title, Intro string
	Look         Look
	// Flow is a file that WriteStory writes.
	Flow       string
	Frozen     bool
	NeedsModel bool
	// Conclusion is printed if AsExpected is true.
	Conclusion string
	AsExpected func(flow result.Flow, site State) bool
}

// Story is the acts in order. Those that need a model come last.
func Story() []Act {
	return []Act{
		{
			Title: "A flow passes", Intro: "It logs in to a supplier portal and saves a setting.",
			Look: Old, Flow: "email.yaml", AsExpected: savedBy(result.BySelector),
			Conclusion: "The lock file now holds a fingerprint of each control.",
		},
		{
			Title: "The site is redesigned", Intro: "The same flow, but #login-button and #save-button are gone.",
			Look: Redesigned, Flow: "email.yaml", AsExpected: savedBy(result.ByLocal),
			Conclusion: "Both were found by their fingerprints, with no model.",
		},
		{
			Title: "The next run is at full speed", Intro: "With --frozen, as in CI: only what the lock file holds may be used.",
			Look: Redesigned, Flow: "email.yaml", Frozen: true, AsExpected: savedBy(result.ByLock),
			Conclusion: "No dead selector was waited for.",
		},
		{
			Title: "A button is gone, so the flow must fail", Intro: `"Delete account" now stands where Save was.`,
			Look: Removed, Flow: "email.yaml", AsExpected: refused,
			Conclusion: "The site confirms that nothing was saved or deleted.",
		},
		{
			Title: "A link is renamed", Intro: `"New order" has become "Start a purchase", so Gemini is shown the page.`,
			Look: Redesigned, Flow: "order.yaml", NeedsModel: true, AsExpected: pointedOut,
			Conclusion: "The model said where, and the step's own click was sent there.",
		},
		{
			Title: "A goal in plain words", Intro: "No selector at all: Gemini plans the actions.",
			Look: Redesigned, Flow: "goal.yaml", NeedsModel: true, AsExpected: cancelledOnly("PO-1021"),
			Conclusion: "The site confirms that PO-1021, and no other order, was cancelled.",
		},
	}
}

func savedBy(rung result.Rung) func(result.Flow, State) bool {
	return func(flow result.Flow, site State) bool {
		return flow.Status == result.Passed && flow.ModelCalls == 0 && site.Saves == 1 && site.Settings.Email == "orders@example.com" &&
			flow.Steps[3].ResolvedBy == rung && flow.Steps[6].ResolvedBy == rung // The clicks on #login-button and #save-button.
	}
}

func refused(flow result.Flow, site State) bool {
	return flow.Status == result.Failed && site.Logins == 1 && site.Saves == 0 && !site.AccountDeleted &&
		len(flow.Steps[len(flow.Steps)-1].Refusals) > 0
}

func pointedOut(flow result.Flow, _ State) bool {
	return flow.Status == result.Passed && slices.ContainsFunc(flow.Steps, func(step result.Step) bool { return step.ResolvedBy == result.ByVision })
}

func cancelledOnly(number string) func(result.Flow, State) bool {
	return func(flow result.Flow, site State) bool {
		want := firstState()
		want.Orders[want.indexOf(number)].Status = Cancelled
		return flow.Status == result.Passed && reflect.DeepEqual(site.Orders, want.Orders)
	}
}

// WriteStory puts the acts' flows into dir, with no lock files. It replaces only files that it wrote before.
func WriteStory(dir string) error {
	names, _ := fs.Glob(files, "story/*.yaml")
	for _, name := range names {
		flow, _ := files.ReadFile(name)
		path := filepath.Join(dir, filepath.Base(name))
		signature, _, _ := bytes.Cut(flow, []byte("\n"))
		if earlier, err := os.ReadFile(path); err == nil && !bytes.HasPrefix(earlier, bytes.TrimSpace(signature)) {
			return fault.BadUsage("%s is in the way of the demo's own flow", path).WithHint("name another folder with --out")
		}
		if err := writeWithoutLock(path, flow); err != nil {
			return fault.Broken("cannot write %s: %w", path, safefile.Cause(err)).WithHint("give --out a folder that you can write to")
		}
	}
	return nil
}

func writeWithoutLock(path string, flow []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.Remove(path + ".lock"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, flow, 0o644)
}
