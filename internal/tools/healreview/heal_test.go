package healreview_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/healreview"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(path string) (*spec.Flow, error) { return spec.Load(path, steps.Defs(steps.Builtins())) }

func flowFile(dir, name, text string) *spec.Flow {
	path := filepath.Join(dir, name)
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return must(load(path))
}

func text(flow *spec.Flow) string { return string(must(os.ReadFile(flow.File))) }

func record(flow *spec.Flow, step *spec.Step, origin lockfile.Origin, name string) {
	changes := must(new(lockfile.Store).Open(flow))
	changes.SetFingerprint(step, "target", fingerprint.Fingerprint{Role: "button", Name: "before " + name})
	if origin != "" {
		changes.SetHeal(step, "target", origin, &lockfile.Heal{
			To: lockfile.Locator{Target: target.Target{Text: name}}, Fingerprint: fingerprint.Fingerprint{Role: "button", Name: name},
		})
	}
	must(0, changes.Commit())
}

// write accepts the heals, and gives the reasons of those that it could not.
func write(origin string, flows ...*spec.Flow) (problems string) {
	review := must(healreview.Open(flows, origin))
	edits := must(review.Plan())
	must(0, review.Write(edits, load))
	for _, edit := range edits {
		for _, each := range edit.Heals {
			problems += each.Problem
		}
	}
	return problems
}

func TestWriteKeepsTheEncoding(t *testing.T) {
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8": encoding.Nop, "BOM": unicode.UTF8BOM,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		whole := func(locator string) string {
			return must(saved.NewEncoder().String(`steps: [{log: é😀}, {click: ` + locator + "}]\r\n# Grüße\r\n"))
		}
		flow := flowFile(t.TempDir(), "flow.yaml", whole(".old"))
		record(flow, flow.Steps[1], lockfile.BaseURL, "Weiter")
		if problems := write("", flow); problems != "" || text(flow) != whole("{text: Weiter}") {
			t.Errorf("%s: got %q %s", name, text(flow), problems)
		}
	}
}

func TestEntriesMoveWithTheirSteps(t *testing.T) {
	flow := flowFile(t.TempDir(), "flow.yaml", "steps:\n  - click: .next\n  - click: .next\n")
	record(flow, flow.Steps[0], lockfile.BaseURL, "One")
	record(flow, flow.Steps[1], "", "Two")
	write("", flow)
	edited := must(load(flow.File))
	changes := must(new(lockfile.Store).Open(edited))
	for i, want := range []string{"One", "before Two"} {
		if known := changes.Known(edited.Steps[i], "target", lockfile.BaseURL); known.Heal != nil || known.Fingerprint == nil || known.Fingerprint.Name != want {
			t.Errorf("step %d has %+v, want only the fingerprint %q", i+1, known, want)
		}
	}
}

func TestAUsedFlowIsEditedOnceForAllItsCallers(t *testing.T) {
	dir := t.TempDir()
	used := flowFile(dir, "login.yaml", "steps: [click: .old]")
	a, b := flowFile(dir, "a.yaml", "steps: [use: login.yaml]"), flowFile(dir, "b.yaml", "steps: [use: login.yaml]")
	record(a, a.Steps[0].Use.Steps[0], lockfile.BaseURL, "New")
	record(b, b.Steps[0].Use.Steps[0], lockfile.BaseURL, "New")
	if problems := write("", a, b); problems != "" || text(used) != "steps: [click: {text: New}]" {
		t.Errorf("got %q %s", text(used), problems)
	}
	if left := must(must(healreview.Open([]*spec.Flow{must(load(a.File)), must(load(b.File))}, "")).Plan()); len(left) > 0 {
		t.Errorf("heals are left: %v", left[0].Heals)
	}
}

func TestHealsThatDifferNeedAnOrigin(t *testing.T) {
	const before = "steps: [click: .old]"
	flow := flowFile(t.TempDir(), "flow.yaml", before)
	record(flow, flow.Steps[0], lockfile.BaseURL, "Here")
	record(flow, flow.Steps[0], "https://other.example", "There")
	if problems := write("", flow); !strings.Contains(problems, "--origin") || text(flow) != before {
		t.Errorf("got %q %s", text(flow), problems)
	}
	if problems := write("https://Other.example/", flow); problems != "" || text(flow) != "steps: [click: {text: There}]" {
		t.Errorf("got %q %s", text(flow), problems)
	}
}

func TestAHealThatCannotBeWrittenStaysInTheLock(t *testing.T) {
	flow := flowFile(t.TempDir(), "flow.yaml", "x-it: &it .old\nsteps:\n  - click: *it\n  - click: .other\n")
	record(flow, flow.Steps[0], lockfile.BaseURL, "One")
	record(flow, flow.Steps[1], lockfile.BaseURL, "Two")
	if problems := write("", flow); problems != "it is the alias *it" || !strings.HasSuffix(text(flow), "*it\n  - click: {text: Two}\n") {
		t.Errorf("got %q %s", text(flow), problems)
	}
	if left := must(must(healreview.Open([]*spec.Flow{must(load(flow.File))}, "")).Plan()); len(left) != 1 || len(left[0].Heals) != 1 {
		t.Errorf("got %v", left)
	}
}

func TestAStepsNameMustBeUnambiguous(t *testing.T) {
	dir := t.TempDir()
	a, b := flowFile(dir, "a.yaml", "steps: [click: .old]"), flowFile(dir, "b.yaml", "steps: [click: .old]")
	record(a, a.Steps[0], lockfile.BaseURL, "A")
	record(b, b.Steps[0], lockfile.BaseURL, "B")
	review := must(healreview.Open([]*spec.Flow{a, b}, ""))
	if _, err := review.Reject("1"); err == nil || !strings.Contains(err.Error(), "names 2 steps") {
		t.Errorf("got %v", err)
	}
	if rejected := must(review.Reject("b.yaml:1")); len(rejected) != 1 || rejected[0].To.Text != "B" {
		t.Errorf("got %v", rejected)
	}
}
