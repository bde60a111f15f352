package lockfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(path string) *spec.Flow { return must(spec.Load(path, steps.Defs(steps.Builtins()))) }

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// flowIn writes and loads flow.yaml with these steps.
func flowIn(t testing.TB, dir string, steps ...string) *spec.Flow {
	t.Helper()
	write(t, filepath.Join(dir, "flow.yaml"), "steps:\n  - "+strings.Join(steps, "\n  - ")+"\n")
	return load(filepath.Join(dir, "flow.yaml"))
}

func open(flow *spec.Flow) *lockfile.Changes { return must(new(lockfile.Store).Open(flow)) }

func commit(t testing.TB, changes *lockfile.Changes) {
	t.Helper()
	if err := changes.Commit(); err != nil {
		t.Fatal(err)
	}
}

func text(flow *spec.Flow) string { return string(must(os.ReadFile(flow.File + lockfile.Suffix))) }

func button(name string) fingerprint.Fingerprint {
	control := fingerprint.Control{Role: "button", Tag: "button", Name: name, Classes: "wide primary", Near: []string{"Ann Lee", "12 High Street"}}
	seen := fingerprint.Description{Control: control}
	for i := range 5 {
		control.Name, control.Near = fmt.Sprint("Other ", i), []string{fmt.Sprint("Bob Ray ", i), "Low Road"}
		seen.Others = append(seen.Others, control)
	}
	return fingerprint.New(seen, fingerprint.Run{})
}

func healTo(name string) *lockfile.Heal {
	return &lockfile.Heal{To: lockfile.Locator{Target: target.Target{Role: "button", Name: name}}, By: result.ByLocal, Fingerprint: button(name)}
}

// learnAll fingerprints each step as the button "<its line>".
func learnAll(t testing.TB, flow *spec.Flow) {
	t.Helper()
	changes := open(flow)
	flow.Walk(func(step *spec.Step) { changes.SetFingerprint(step, "target", button(fmt.Sprint(step.Pos.Line))) })
	commit(t, changes)
}

func names(flow *spec.Flow) string {
	changes := open(flow)
	var all []string
	for _, step := range flow.Steps {
		if known := changes.Known(step, "target", ""); known.Fingerprint != nil {
			all = append(all, known.Fingerprint.Name)
		} else {
			all = append(all, "-")
		}
	}
	return strings.Join(all, " ")
}

func files(dir string) (all []string) {
	for _, entry := range must(os.ReadDir(dir)) {
		all = append(all, entry.Name())
	}
	return all
}

func TestVersion1StaysReadable(t *testing.T) {
	flow := load("testdata/v1/flow.yaml")
	changes := open(flow)
	known := changes.Known(flow.Steps[0], "target", lockfile.BaseURL)
	if known.Fingerprint.String() != `button "Log in"` || known.Heal.To.String() != "{role: button, name: Sign in}" || len(known.Rejected) != 1 {
		t.Errorf("got %+v", known)
	}
	want := &lockfile.Goal{Steps: []lockfile.GoalStep{`fill: {label: Code, value: "007"}`, "back"}, ConfirmingText: "Done"}
	if got := changes.Goal(flow.Steps[1], "https://example.com"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if changes.Known(flow.Steps[2].Use.Steps[0], "target", "").Fingerprint == nil {
		t.Error("the used step has no fingerprint")
	}
}

func TestOnlyAnOutdatedFingerprintIsReplaced(t *testing.T) {
	flow := flowIn(t, t.TempDir(), "click: .a")
	current := func(name string) fingerprint.Fingerprint {
		return fingerprint.New(fingerprint.Description{Control: fingerprint.Control{Role: "button", Name: name}}, fingerprint.Run{})
	}
	for _, taken := range []fingerprint.Fingerprint{{Role: "button", Name: "outdated"}, current("second"), current("third")} {
		changes := open(flow)
		changes.SetFingerprint(flow.Steps[0], "target", taken)
		commit(t, changes)
	}
	if got := open(flow).Known(flow.Steps[0], "target", "").Fingerprint.Name; got != "second" {
		t.Errorf("the lock keeps the %s fingerprint", got)
	}
}

func TestAwkwardTextReadsBackTheSame(t *testing.T) {
	flow := flowIn(t, t.TempDir(), "click: .a", "goal: Do it")
	for _, name := range []string{"Sure?", "007", "no", "a: b, #c", "${{ inputs.x }}", "=======", "\"é\" 😀", " a\n<<<<<<< b", "null"} {
		changes, heal := open(flow), healTo(name)
		heal.To.Within = &target.Target{Text: name, Nth: new(0)}
		goal := &lockfile.Goal{Steps: []lockfile.GoalStep{"fill: {label: A, value: 007}\ntimeout: 2s"}, Until: name}
		changes.SetHeal(flow.Steps[0], "target", lockfile.BaseURL, heal)
		changes.SetGoal(flow.Steps[1], lockfile.BaseURL, goal)
		commit(t, changes)
		read := open(flow)
		if got := read.Known(flow.Steps[0], "target", lockfile.BaseURL).Heal; !reflect.DeepEqual(got, heal) {
			t.Errorf("got %+v, want %+v", got, heal)
		}
		if got := read.Goal(flow.Steps[1], lockfile.BaseURL); !reflect.DeepEqual(got, goal) {
			t.Errorf("got %+v, want %+v", got, goal)
		}
	}
}

func TestEntriesFollowTheFlowsText(t *testing.T) {
	dir := t.TempDir()
	learnAll(t, flowIn(t, dir, "click: .a", "click: .b", "click: .a", "{click: .c, id: pay}"))
	flow := flowIn(t, dir, "click: .new", "click: .b", "click: .a", "click: .a", "{click: .edited, id: pay}")
	if got := names(flow); got != "- 3 2 4 -" {
		t.Errorf("got %s", got)
	}
	commit(t, open(flow))
	if got := strings.Count(text(flow), "- step:"); got != 3 {
		t.Errorf("%d entries are left:\n%s", got, text(flow))
	}
	commit(t, open(flowIn(t, dir, "back")))
	if got := files(dir); len(got) != 1 {
		t.Errorf("a flow with nothing to store left %v", got)
	}
}

func TestNothingLearnedLeavesTheBytes(t *testing.T) {
	flow := flowIn(t, t.TempDir(), "click: .a", "click: .b")
	first := open(flow)
	first.SetFingerprint(flow.Steps[0], "target", button("first"))
	commit(t, first)
	windows := "\uFEFF" + strings.ReplaceAll(text(flow), "\n", "\r\n") + "# mine\r\n"
	write(t, flow.File+lockfile.Suffix, windows)

	again := open(flow)
	again.SetFingerprint(flow.Steps[0], "target", button("second"))
	commit(t, again)
	if text(flow) != windows {
		t.Errorf("the lock was rewritten:\n%s", text(flow))
	}
	learnAll(t, flow)
	if got := text(flow); names(flow) != "first 3" || strings.Count(got, "\n") != strings.Count(got, "\r\n") {
		t.Errorf("got %q", got)
	}
}

func TestAHealServesOtherRowsAndIsSavedOnlyByAPass(t *testing.T) {
	dir := t.TempDir()
	flow := flowIn(t, dir, "click: .a")
	step, store := flow.Steps[0], new(lockfile.Store)
	failing, unaffected, served := must(store.Open(flow)), must(store.Open(flow)), must(store.Open(flow))
	failing.SetHeal(step, "target", lockfile.BaseURL, healTo("New"))
	commit(t, unaffected)
	if got := files(dir); len(got) != 1 {
		t.Fatalf("a heal that no passing row used was saved: %v", got)
	}
	if served.Known(step, "target", "https://other.example").Heal != nil {
		t.Error("the heal reached another origin")
	}
	served.UseHeal(step, "target", lockfile.BaseURL, served.Known(step, "target", lockfile.BaseURL).Heal)
	commit(t, served)
	if open(flow).Known(step, "target", lockfile.BaseURL).Heal == nil {
		t.Error("the heal was not saved")
	}
}

func TestAHealRejectedDuringARunStaysRejected(t *testing.T) {
	flow := flowIn(t, t.TempDir(), "click: .a")
	learnAll(t, flow)
	running := open(flow)
	running.SetHeal(flow.Steps[0], "target", lockfile.BaseURL, healTo("Delete"))
	if err := lockfile.Update(flow, func(file *lockfile.File) error {
		file.Entry(flow.Steps[0]).Targets["target"].Rejected = []lockfile.Locator{healTo("Delete").To}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	commit(t, running)
	if known := open(flow).Known(flow.Steps[0], "target", lockfile.BaseURL); known.Heal != nil || len(known.Rejected) != 1 {
		t.Errorf("got %+v", known)
	}
}

func TestMergeTakesOnlyWhatAnotherMachineLearned(t *testing.T) {
	steps := []string{"click: .a", "click: .b", "goal: Do it"}
	here, there := flowIn(t, t.TempDir(), steps...), flowIn(t, t.TempDir(), steps...)
	remote := open(there)
	remote.SetHeal(there.Steps[0], "target", lockfile.BaseURL, healTo("Forgotten since"))
	commit(t, remote)
	sent := text(there)
	remote.SetHeal(there.Steps[1], "target", lockfile.BaseURL, healTo("New"))
	remote.SetFingerprint(there.Steps[1], "target", button("Old"))
	remote.SetGoal(there.Steps[2], lockfile.BaseURL, &lockfile.Goal{Steps: []lockfile.GoalStep{"back"}, Until: "true"})
	commit(t, remote)

	if err := new(lockfile.Store).Merge(here, []byte(sent), []byte(text(there))); err != nil {
		t.Fatal(err)
	}
	if got := text(here); strings.Contains(got, "Forgotten") || !strings.Contains(got, "name: New") || !strings.Contains(got, "name: Old") || !strings.Contains(got, "- back") {
		t.Errorf("got\n%s", got)
	}
}

func TestOriginOf(t *testing.T) {
	for page, want := range map[string]lockfile.Origin{
		"https://Shop.example:443/a?b": lockfile.BaseURL,
		"http://shop.example/":         "http://shop.example",
		"https://u:p@sso.example:8/x":  "https://sso.example:8",
		"https://sso.example/50%":      "https://sso.example",
		"file:///home/ann/page.html":   "file:",
	} {
		if got := lockfile.OriginOf(page, "https://shop.example/app/"); got != want {
			t.Errorf("%s: got %s, want %s", page, got, want)
		}
	}
}

func TestALockThatCannotBeUsedIsRefusedAndKept(t *testing.T) {
	for content, want := range map[string]string{
		"version: 3\nsteps: {new: shape}\n":                         "has version 3, and this rpa reads up to version 2",
		"version: 1\r\n<<<<<<< HEAD\r\nsteps: []\r\n":               ".lock:2: the lock file holds a merge conflict",
		"version: 1\nsteps:\n  - key: [":                            "is damaged",
		"version: 1\nsteps:\n  - kye: a\n":                          `.lock:3: the lock file is damaged: "kye" is not one of its keys`,
		"version: 1\nsteps:\n  -\n":                                 "entry 1 lacks its key or hash",
		"version: 1\nsteps: [{key: a, hash: b, targets: {to: }}]\n": "entry 1 has an empty target",
		"version: 1\n---\nversion: 1\n":                             "more than one document",
		"steps: []\n":                                               "it has no version",
		"\x00\xff\x01":                                              "is damaged",
	} {
		flow := flowIn(t, t.TempDir(), "click: .a")
		running := open(flow)
		write(t, flow.File+lockfile.Suffix, content)
		_, err := new(lockfile.Store).Open(flow)
		if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Blame != fault.Usage || refusal.Hint == "" || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
		running.SetFingerprint(flow.Steps[0], "target", button("A"))
		if running.Commit() == nil || text(flow) != content {
			t.Errorf("%q was overwritten", content)
		}
	}
}

func TestAReadOnlyLockWarnsOnceAndTheRunGoesOn(t *testing.T) {
	flow := flowIn(t, t.TempDir(), "click: .a")
	learnAll(t, flow)
	before := text(flow)
	if err := os.Chmod(flow.File+lockfile.Suffix, 0o400); err != nil {
		t.Fatal(err)
	}
	store := new(lockfile.Store)
	for i, name := range []string{"One", "Two"} {
		row := must(store.Open(flow))
		row.SetHeal(flow.Steps[0], "target", lockfile.BaseURL, healTo(name))
		if err := row.Commit(); (err != nil) != (i == 0) {
			t.Errorf("row %d: %v", i+1, err)
		}
	}
	if text(flow) != before || must(store.Open(flow)).Known(flow.Steps[0], "target", lockfile.BaseURL).Heal.To.Name != "Two" {
		t.Error("the lock changed, or the run lost its heal")
	}
}

func TestALockHasTheUsualPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	dir := t.TempDir()
	flow := flowIn(t, dir, "click: .a")
	learnAll(t, flow)
	usual := must(os.Create(filepath.Join(dir, "usual")))
	t.Cleanup(func() { _ = usual.Close() })
	if got, want := must(os.Stat(flow.File+lockfile.Suffix)).Mode(), must(usual.Stat()).Mode(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func clicks(count int) []string {
	steps := make([]string, count)
	for i := range steps {
		steps[i] = fmt.Sprintf("click: .b%d", i)
	}
	return steps
}

func BenchmarkOpen300Steps(b *testing.B) {
	flow := flowIn(b, b.TempDir(), clicks(300)...)
	learnAll(b, flow)
	for b.Loop() {
		open(flow)
	}
}
