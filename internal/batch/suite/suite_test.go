package suite_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

const (
	simple = "steps: [{log: hello}]\n"
	pay    = "data: {file: pay.csv, key: id}\ninputs: {id: {}, amount: {type: number, default: 1}}\nsteps: [{click: '#pay', once: true}]\n"
	table  = "id,amount\na,1\nb,2\nc,3\n"
)

type files map[string]string

// in writes files into a new working folder.
func in(t testing.TB, content files) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, content)
}

func write(t testing.TB, content files) {
	t.Helper()
	for name, text := range content {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// scripted is a runner whose jobs end as a test says. By default they reach their once step, if any, and pass.
type scripted struct {
	prepare error
	end     func(context.Context, job.Job) result.Status
	mu      sync.Mutex
	jobs    []job.Job
}

func (s *scripted) Prepare(*spec.Flow) error { return s.prepare }

func (s *scripted) Run(ctx context.Context, j job.Job) result.Flow {
	s.mu.Lock()
	s.jobs = append(s.jobs, j)
	s.mu.Unlock()
	flow := result.Flow{Dir: j.Dir, Steps: []result.Step{{}}, Outputs: j.Inputs}
	if s.end == nil {
		flow.Status = send(ctx, j, result.Passed)
	} else {
		flow.Status = s.end(ctx, j)
	}
	if flow.Status == result.Failed {
		flow.Error = &result.Failure{Message: "no luck"}
	}
	return flow
}

func send(ctx context.Context, j job.Job, then result.Status) result.Status {
	if j.Flow.Steps[0].Once && j.OnOnce(ctx, "pay") != nil {
		return result.Errored
	}
	return then
}

func (s *scripted) keys() string {
	var keys []string
	for _, j := range s.jobs {
		keys = append(keys, j.Key)
	}
	return strings.Join(keys, " ")
}

func verbs() []spec.VerbDef { return steps.Defs(steps.Builtins()) }

func try(ctx context.Context, runner job.Runner, options suite.Options) (*result.Run, error) {
	options.Verbs, options.Out = verbs(), "out"
	if options.Paths == nil {
		options.Paths = []string{"."}
	}
	return suite.Run(ctx, runner, options)
}

func run(t testing.TB, runner job.Runner, options suite.Options) *result.Run {
	t.Helper()
	outcome, err := try(t.Context(), runner, options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// refused expects a refusal whose message or hint holds each of the wanted texts, before anything ran.
func refused(t *testing.T, options suite.Options, wanted ...string) {
	t.Helper()
	runner := &scripted{}
	outcome, err := try(t.Context(), runner, options)
	if err == nil || outcome != nil || runner.jobs != nil {
		t.Fatalf("ran %d jobs with error %v, want a refusal with %q", len(runner.jobs), err, wanted)
	}
	said := err.Error() + "\n" + fault.From(err).Hint
	for _, want := range wanted {
		if !strings.Contains(said, want) {
			t.Errorf("the refusal lacks %q:\n%s", want, said)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func statuses(outcome *result.Run) string {
	var all []string
	for _, flow := range outcome.Flows {
		all = append(all, string(flow.Status))
	}
	return strings.Join(all, " ")
}

func filesOf(outcome *result.Run) []string {
	var names []string
	for _, flow := range outcome.Flows {
		names = append(names, filepath.ToSlash(flow.File))
	}
	return names
}

func TestAFolderRunsOnlyItsFlows(t *testing.T) {
	in(t, files{
		"a.yaml": "session: lib/login.yaml\nsteps: [{use: lib/part.yml}]\n", "sub dir/é.YML": simple,
		"lib/login.yaml": simple, "lib/part.yml": simple, "rpa.yaml": "timeout: 5s\n", "a.yaml.lock": "version: 1\n",
		"rows.yaml": "data: people.yaml\ninputs: {type: {}}\n" + simple, "people.yaml": "- type: a\n",
		"unused.yaml": "- {name: Ada, type: b}\n", "compose.yml": "services: {}\n",
		".git/x.yaml": "{", ".hidden.yaml": "{", "node_modules/x.yaml": "{", "rpa-results/x.yaml": "{",
	})
	equal(t, filesOf(run(t, &scripted{}, suite.Options{})), []string{"a.yaml", "rows.yaml", "sub dir/é.YML"})
	named := suite.Options{Paths: []string{"lib/part.yml", "a.yaml", "./a.yaml", "rpa.yaml", "a.yaml.lock"}}
	equal(t, filesOf(run(t, &scripted{}, named)), []string{"lib/part.yml", "a.yaml"})
}

func TestABrokenFlowIsNeverSkipped(t *testing.T) {
	in(t, files{"good.yaml": simple, "syntax.yaml": "a: [", "list.yaml": "- goto: /\n", "slip.yaml": "Step: []\n", "other.yaml": "do: [{goto: /}]\n", "empty.yaml": "", "bare.yaml": "goto: /\n"})
	refused(t, suite.Options{}, "syntax.yaml", "list.yaml", "slip.yaml", "other.yaml", "empty.yaml", "bare.yaml")
}

func TestMistakesInTheCommand(t *testing.T) {
	in(t, files{"login.yaml": "tags: [smoke]\ninputs: {user: {env: WHO}, age: {type: number, default: 1}}\n" + simple, "none/notes.txt": ""})
	user := map[string]any{"user": "ada"}
	for want, options := range map[string]suite.Options{
		"no flow found in none":                  {Paths: []string{"none"}},
		"did you mean login.yaml?":               {Paths: []string{"logn"}},
		"add --input user=VALUE, or set WHO":     {},
		`did you mean "user"?`:                   {Inputs: map[string]any{"uesr": "ada"}},
		`input age: "old" is not a number`:       {Inputs: map[string]any{"user": "ada", "age": "old"}},
		`did you mean "smoke"?`:                  {Inputs: user, Tags: []string{"smoke", "smok"}},
		`--shard "3/2" is not a shard`:           {Inputs: user, Shard: "3/2"},
		`--rate "fast" is not a rate`:            {Inputs: user, Rate: "fast"},
		"--workers cannot be -1":                 {Inputs: user, Workers: -1},
		"cannot be given together":               {Inputs: user, Resume: true, Again: true},
		"out holds no run to resume":             {Inputs: user, Resume: true},
		"--key names a column, but there is no ": {Inputs: user, Key: "id"},
	} {
		refused(t, options, want)
	}
	if _, err := try(t.Context(), &scripted{prepare: os.ErrClosed}, suite.Options{Inputs: user}); err != os.ErrClosed { //nolint:errorlint // It must come back as it is.
		t.Errorf("got %v, want the runner's own error", err)
	}
	if _, err := os.Stat("out"); err == nil {
		t.Error("a refused command made its results folder")
	}
}

func TestWhereInputsComeFrom(t *testing.T) {
	in(t, files{
		"a.yaml": "session: login.yaml\ndata: a.csv\n" + simple +
			"inputs: {flag: {env: X, default: d}, env: {env: X, default: d}, fallback: {default: 007}, email: {default: d}, n: {type: number}}\n",
		"login.yaml": "inputs: {flag: {}, fallback: {default: own}, email: {default: own}, realm: {}}\n" + simple,
		"a.csv":      "Email,N\nrow,\n,2\n",
	})
	runner := &scripted{}
	run(t, runner, suite.Options{Inputs: map[string]any{"flag": "f", "realm": "r", "n": 5}, Getenv: func(string) string { return "e" }})
	equal(t, runner.jobs[0].Inputs, map[string]any{"flag": "f", "env": "e", "fallback": "007", "email": "row", "n": 5})
	equal(t, runner.jobs[1].Inputs, map[string]any{"flag": "f", "env": "e", "fallback": "007", "email": "d", "n": 2})
	equal(t, runner.jobs[0].SessionInputs, map[string]any{"flag": "f", "fallback": "007", "email": "own", "realm": "r"})
}

func TestEveryRowIsCheckedBeforeTheFirstRuns(t *testing.T) {
	in(t, files{"pay.yaml": pay})
	for content, wanted := range map[string][]string{
		"id,amount\na,1\n\nb,\"1,234\"\na,2\n,3\n": {
			`pay.csv: row 2 (line 4), column "amount": "1,234" could mean`,
			`row 3 (line 5), column "id": the key "a" is also that of row 1 (line 2)`, `row 4 (line 6), column "id": the cell is empty`,
		},
		"id,amuont\na,1\n":       {`column "amuont" resembles the input amount`},
		"id,Amount (EUR)\na,1\n": {`column "Amount (EUR)" resembles the input amount`},
		"id,Net amount\na,1\n":   {`column "Net amount" resembles the input amount`},
		"amount\n1\n":            {`there is no column "id" to be the key`},
		"a,1\nb,2\n":             {"no column is named like an input"},
		"id,amount\n" + strings.Repeat(",x\n", 1000): {"and 1980 more mistakes"},
	} {
		write(t, files{"pay.csv": content})
		refused(t, suite.Options{}, wanted...)
	}
	write(t, files{"out/rows.csv": table})
	refused(t, suite.Options{Data: "out/rows.csv"}, "where this run's report would go")
}

func TestShardsCoverEverythingOnce(t *testing.T) {
	rows := "id\n"
	for i := range 30 {
		rows += fmt.Sprintln(i)
	}
	in(t, files{"a.yaml": simple, "b.yaml": simple, "c.yaml": simple, "pay.yaml": pay, "pay.csv": rows})
	ran := func(shard string) (names []string) {
		runner := &scripted{}
		run(t, runner, suite.Options{Shard: shard, Again: true})
		for _, j := range runner.jobs {
			names = append(names, j.Flow.File+j.Key)
		}
		return slices.Sorted(slices.Values(names))
	}
	second := ran("2/3")
	equal(t, slices.Sorted(slices.Values(slices.Concat(ran("1/3"), second, ran("3/3")))), ran(""))
	write(t, files{"pay.csv": strings.Replace(rows, "id\n", "id\nnew\n", 1)})
	equal(t, slices.DeleteFunc(ran("2/3"), func(name string) bool { return name == "pay.yamlnew" }), second)
}

func TestTagsKeepFlowsThatHaveAny(t *testing.T) {
	in(t, files{"a.yaml": "tags: [x]\n" + simple, "b.yaml": "inputs: {needed: {}}\n" + simple, "c.yaml": "tags: [y, z]\n" + simple})
	equal(t, filesOf(run(t, &scripted{}, suite.Options{Tags: []string{"x", "z"}})), []string{"a.yaml", "c.yaml"})
}
