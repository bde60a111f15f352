package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

// password is what the variable PASSWORD holds in every case.
const password = "hunter2-c0rrect"

func TestCases(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no archives", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runArchive(t, path)
		})
	}
}

func runArchive(t *testing.T, path string) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	isCase := func(section txtar.File) bool { return strings.Contains(section.Name, " ") }
	shared := slices.DeleteFunc(slices.Clone(archive.Files), isCase)
	messages := make([]string, len(archive.Files))
	if filepath.Base(path) == "messages.txtar" {
		t.Cleanup(func() {
			// The golden file is compared only when every case has run.
			if !slices.Contains(messages[len(shared):], "") {
				compareGolden(t, strings.TrimSuffix(path, ".txtar")+".golden", strings.Join(messages, ""))
			}
		})
	}
	for i, section := range archive.Files {
		if isCase(section) {
			t.Run(section.Name, func(t *testing.T) {
				t.Parallel()
				messages[i] = fmt.Sprintf("-- %s --\n%s\n", section.Name, runCase(t, string(section.Data), shared))
			})
		}
	}
}

// testCase is one flow with its own site and folder.
type testCase struct {
	*flowtest.Project
	site    *flowtest.Site
	outcome flowtest.Outcome
}

func newTestCase(t *testing.T) *testCase {
	t.Helper()
	site := newSite(t)
	project := flowtest.NewProject(t, site)
	project.Options.Fallback, project.Env["PASSWORD"] = locate.Off, password
	return &testCase{Project: project, site: site}
}

func (r *testCase) expand(text string) string {
	return strings.NewReplacer("$SITE", r.site.URL, "$OTHER", otherSite(r.site), "$DIR", filepath.ToSlash(r.Dir)).Replace(text)
}

// runCase gives the failure's message, with the addresses and the folder, which differ from run to run, replaced.
func runCase(t *testing.T, text string, shared []txtar.File) string {
	t.Helper()
	r := newTestCase(t)
	for _, section := range shared {
		if strings.HasPrefix(section.Name, "/") {
			r.site.Set(section.Name, r.expand(string(section.Data)))
		} else {
			r.Write(section.Name, r.expand(string(section.Data)))
		}
	}
	page, flow, wanted := splitCase(r.expand(text))
	r.site.Set("/", page)
	r.outcome = r.Run(flow)
	t.Log(r.outcome.Failure())
	if !slices.ContainsFunc(wanted, func(line string) bool { return strings.HasPrefix(line, "fails") || strings.HasPrefix(line, "ends") }) {
		r.outcome.Passes()
	}
	for _, line := range wanted {
		kind, rest, _ := strings.Cut(line, " ")
		expectations[kind](t, r, rest)
	}
	return strings.NewReplacer(r.site.URL, "$SITE", otherSite(r.site), "$OTHER", r.Dir+string(filepath.Separator), "").Replace(r.outcome.Failure())
}

func splitCase(text string) (page, flow string, wanted []string) {
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, "| "); found {
			page += rest
		} else if rest, found := strings.CutPrefix(line, "= "); found {
			wanted = append(wanted, strings.TrimSpace(rest))
		} else {
			flow += line
		}
	}
	if strings.HasPrefix(flow, "- ") {
		flow = "timeout: 30s\nsteps:\n- goto: /\n" + flow
	}
	return page, flow, wanted
}

func list(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, " | ")
}

// expectations are by the first word after "= ". Lists are separated by " | ".
var expectations = map[string]func(t *testing.T, r *testCase, rest string){
	// fails TEXT...: the flow failed, and its message holds each text.
	"fails": func(_ *testing.T, r *testCase, rest string) { r.outcome.Fails(list(rest)...) },
	// ends STATUS TEXT...: the same for any status.
	"ends": func(_ *testing.T, r *testCase, rest string) {
		status, texts, _ := strings.Cut(rest, " ")
		r.outcome.Ends(result.Status(status), list(texts)...)
	},
	// hits NAME...: the site saw exactly these, or none.
	"hits": func(t *testing.T, r *testCase, rest string) { r.site.ExpectHits(t, list(rest)...) },
	// outputs JSON: the flow's outputs.
	"outputs": func(t *testing.T, r *testCase, rest string) {
		var got, want any
		encoded, _ := json.Marshal(r.outcome.Outputs)
		if json.Unmarshal(encoded, &got) != nil || json.Unmarshal([]byte(rest), &want) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("the outputs are %s, want %s", encoded, rest)
		}
	},
	// file NAME JSON-STRING: what a file beside the flow holds.
	"file": func(t *testing.T, r *testCase, rest string) {
		name, quoted, _ := strings.Cut(rest, " ")
		var want string
		if got := r.Read(name); json.Unmarshal([]byte(quoted), &want) != nil || got != want {
			t.Errorf("%s holds %q, want %s", name, got, quoted)
		}
	},
	// steps STATUS...: how each step ended.
	"steps": func(t *testing.T, r *testCase, rest string) {
		var got []string
		for _, step := range r.outcome.Steps {
			got = append(got, string(step.Status))
		}
		if strings.Join(got, " ") != rest {
			t.Errorf("the steps ended as %v, want %s", got, rest)
		}
	},
	// notes TEXT...: the steps' notes, the warnings and the reason for a skip hold each text.
	"notes": func(t *testing.T, r *testCase, rest string) {
		notes := append(slices.Clone(r.outcome.Warnings), r.outcome.SkipReason)
		for _, step := range r.outcome.Steps {
			notes = append(notes, step.Notes...)
		}
		for _, text := range list(rest) {
			if !strings.Contains(strings.Join(notes, "\n"), text) {
				t.Errorf("no note says %q: %q", text, notes)
			}
		}
	},
}

func compareGolden(t *testing.T, path, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(path); string(want) != got {
		t.Errorf("%s", diff.Diff(path, want, "now", []byte(got)))
	}
}
