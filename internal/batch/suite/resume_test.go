package suite_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/pkg/result"
)

var (
	resume   = suite.Options{Resume: true}
	keyless  = strings.Replace(pay, ", key: id", "", 1)
	unmarked = strings.Replace(pay, ", once: true", "", 1)
)

// crash runs the table, and leaves the journal as a kill during its second row would have.
func crash(t *testing.T, afterOnce bool, wrap func(*scripted) job.Runner) {
	t.Helper()
	crashWith(t, suite.Options{}, afterOnce, wrap)
}

func crashWith(t *testing.T, options suite.Options, afterOnce bool, wrap func(*scripted) job.Runner) {
	t.Helper()
	saved := files{}
	run(t, wrap(&scripted{end: func(ctx context.Context, j job.Job) result.Status {
		if j.Row != 2 || afterOnce {
			send(ctx, j, result.Passed)
		}
		if j.Row == 2 {
			saved = snapshot("out/journal.jsonl", "out/.journal.synced", "ledger/pay/rows.log", "ledger/pay/size")
		}
		return result.Passed
	}}), options)
	write(t, saved)
}

func snapshot(names ...string) files {
	saved := files{}
	for _, name := range names {
		if content, err := os.ReadFile(name); err == nil {
			saved[name] = string(content)
		}
	}
	return saved
}

func local(s *scripted) job.Runner { return s }

func wantRun(t *testing.T, options suite.Options, keys, ends string) *result.Run {
	t.Helper()
	runner := &scripted{}
	outcome := run(t, runner, options)
	equal(t, runner.keys(), keys)
	equal(t, statuses(outcome), ends)
	return outcome
}

func TestResumeAfterACrash(t *testing.T) {
	for _, c := range []struct {
		flow       string
		afterOnce  bool
		keys, ends string
	}{
		{pay, false, "b c", "passed passed passed"},
		{pay, true, "c", "passed in_doubt passed"},
		{unmarked, false, "c", "passed in_doubt passed"},
	} {
		in(t, files{"pay.yaml": c.flow, "pay.csv": table})
		crash(t, c.afterOnce, local)
		refused(t, suite.Options{}, "out holds an unfinished batch of pay.yaml", "--resume")
		outcome := wantRun(t, resume, c.keys, c.ends)
		equal(t, outcome.Flows[0].Outputs, map[string]any{"id": "a", "amount": 1})
		wantRun(t, resume, "", c.ends)
	}
}

func TestAJournalThatWasCutShortSendsNoRowAgain(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	run(t, failing("c"), suite.Options{})
	lines := strings.SplitAfter(snapshot("out/journal.jsonl")["out/journal.jsonl"], "\n")
	write(t, files{"out/journal.jsonl": strings.Join(lines[:5], "")})
	refused(t, suite.Options{}, "unfinished batch")
	outcome := wantRun(t, resume, "c", "passed in_doubt passed")
	warned(t, outcome, "journal.jsonl was cut short and has lost what it knew of 1 row")
	wantRun(t, suite.Options{MarkDone: []string{"b"}}, "", "passed passed passed")
}

// crashing ends each row with an error after its click, as a crash of the driver does.
type crashing struct{ scripted }

func (*crashing) Run(context.Context, job.Job) result.Flow {
	return result.Flow{Status: result.Errored, Error: &result.Failure{Message: "crashed"}, Steps: []result.Step{{Verb: "click", Line: 3, Status: result.Passed}}}
}

func TestARowThatHadActedIsNamedBeforeItRunsAgain(t *testing.T) {
	in(t, files{"pay.yaml": unmarked, "pay.csv": "id\na\n"})
	warned(t, run(t, &crashing{}, suite.Options{}), "a row had acted (click at pay.yaml:3) before it went wrong")
	warned(t, wantRun(t, resume, "a", "passed"), "row 1 (a) had acted (click at pay.yaml:3) before going wrong")
	warned(t, run(t, &crashing{}, suite.Options{Retries: 1}), "before it was retried")

	in(t, files{"pay.yaml": unmarked, "pay.csv": "id\na\n"})
	equal(t, statuses(run(t, &crashing{}, nightly)), "in_doubt")
	wantRun(t, nightly, "", "in_doubt")

	in(t, files{"pay.yaml": strings.Replace(pay, "once: true", "once: false", 1), "pay.csv": "id\na\n"})
	equal(t, run(t, &crashing{}, suite.Options{}).Flows[0].Warnings, nil)
}

func warned(t *testing.T, outcome *result.Run, want string) {
	t.Helper()
	warnings := strings.Join(outcome.Warnings, "\n")
	for _, flow := range outcome.Flows {
		warnings += "\n" + strings.Join(flow.Warnings, "\n")
	}
	if !strings.Contains(warnings, want) {
		t.Errorf("warned %q, want %q", warnings, want)
	}
}

func TestRerunAndMarkDoneResolveARowInDoubt(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": "id\na\nb's\nc\n"})
	crash(t, true, local)
	doubt := wantRun(t, resume, "c", "passed in_doubt passed").Flows[1]
	if !strings.HasSuffix(doubt.Error.Hint, `--mark-done 'b'\''s' or --rerun 'b'\''s'`) {
		t.Errorf("the hint is %q", doubt.Error.Hint)
	}
	refused(t, suite.Options{Rerun: []string{"b's", "a"}}, "--rerun a: no row of that name is in doubt", "in doubt: b's")
	refused(t, suite.Options{Rerun: []string{"b's"}, MarkDone: []string{"b's"}}, "named twice")
	wantRun(t, suite.Options{Rerun: []string{"b's"}}, "b's", "passed passed passed")

	in(t, files{"pay.yaml": keyless, "pay.csv": table})
	crash(t, true, local)
	for range 2 {
		doubt = wantRun(t, resume, "", "passed in_doubt passed").Flows[1]
		equal(t, doubt.Error.Details, []result.Detail{{Label: "table", Text: "row 2 (line 3)"}})
	}
	wantRun(t, suite.Options{MarkDone: []string{"2"}}, "", "passed passed passed")
	refused(t, suite.Options{}, "row 1, row 2, row 3 already reached")
}

func TestAnInterruptLosesNoRow(t *testing.T) {
	for flow, keys := range map[string]string{pay: "b c", unmarked: "c"} {
		in(t, files{"pay.yaml": flow, "pay.csv": table})
		ctx, interrupt := context.WithCancel(t.Context())
		outcome, err := try(ctx, &scripted{end: func(_ context.Context, j job.Job) result.Status {
			if j.Key == "a" {
				return result.Passed
			}
			interrupt()
			return result.Interrupted
		}}, suite.Options{Retries: 1})
		interrupt()
		if err != nil {
			t.Fatal(err)
		}
		equal(t, statuses(outcome), "passed interrupted interrupted")
		runner := &scripted{}
		run(t, runner, resume)
		equal(t, runner.keys(), keys)
	}
}

func TestASentRowIsRememberedAcrossOtherRuns(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table, "april.csv": "id\nd\n", "other/a.yaml": simple})
	march, april := suite.Options{Paths: []string{"pay.yaml"}}, suite.Options{Paths: []string{"pay.yaml"}, Data: "april.csv"}
	wantRun(t, march, "a b c", "passed passed passed")
	wantRun(t, april, "d", "passed")
	wantRun(t, suite.Options{Paths: []string{"other"}, Again: true}, "", "passed")
	refused(t, march, "row 1 (a), row 2 (b), row 3 (c) already reached a `once` step", "--again")
	march.Again = true
	wantRun(t, march, "a b c", "passed passed passed")
	refused(t, april, "row 1 (d) already reached")
}

func TestAFlowWithoutATableIsKnownByItsInputs(t *testing.T) {
	in(t, files{"pay.yaml": pay[strings.Index(pay, "inputs"):]})
	with := func(id string) suite.Options { return suite.Options{Inputs: map[string]any{"id": id}} }
	wantRun(t, with("a"), "", "passed")
	wantRun(t, with("b"), "", "passed")
	refused(t, with("a"), "pay.yaml already reached")
}

func TestResumeExplainsWhatChanged(t *testing.T) {
	for _, c := range []struct {
		change        files
		keys, warning string
	}{
		{files{"pay.csv": "Amount;ID;note\n3;c;\n2;b;\n1,0;a;done\n", "pay.yaml": "# tidied\n" + pay}, "c b", ""},
		{files{"pay.csv": table + "d,4\n"}, "b c d", "pay.csv has changed since the run began: 1 row new, and 0 gone"},
		{files{"pay.csv": "id,amount\nb,2\nc,3\n"}, "b c", "pay.csv has changed since the run began: 0 rows new, and 1 gone"},
		{files{"pay.csv": "id,amount\na,9\nb,9\nc,9\n"}, "b c", "row 1 (a) already ran with other values"},
		{files{"pay.yaml": strings.Replace(pay, "#pay", "#send", 1)}, "b c", "pay.yaml has changed since the run began"},
	} {
		in(t, files{"pay.yaml": pay, "pay.csv": table})
		crash(t, false, local)
		write(t, c.change)
		runner := &scripted{}
		warnings := strings.Join(run(t, runner, resume).Warnings, "\n")
		equal(t, runner.keys(), c.keys)
		if !strings.HasPrefix(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("warned %q, want %q", warnings, c.warning)
		}
	}
}

func TestResumeRefusesWhereASentRowWouldLookNew(t *testing.T) {
	in(t, files{"pay.yaml": keyless, "pay.csv": table})
	crash(t, false, local)
	write(t, files{"pay.csv": strings.Replace(table, "a,1", "a,10", 1)})
	refused(t, resume, "it has lost 1 row that already ran")
	write(t, files{"pay.csv": table, "moved.yaml": keyless})
	refused(t, suite.Options{Resume: true, Key: "id"}, "by the values of amount, id, but now they are known by the key id")
	refused(t, suite.Options{Resume: true, Paths: []string{"moved.yaml"}}, "out holds a run of pay.yaml, not of moved.yaml")
}

func TestResumeKeepsToItsShardAndItsSite(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	const site = "https://staging.example.com"
	run(t, &scripted{}, suite.Options{Shard: "1/2", BaseURL: site})
	refused(t, suite.Options{Resume: true, BaseURL: site}, "out holds shard 1/2", "--shard 1/2")
	refused(t, suite.Options{Resume: true, Shard: "1/3", BaseURL: site}, "out holds shard 1/2")
	refused(t, suite.Options{Resume: true, Shard: "1/2"}, "another --base-url")
	refused(t, suite.Options{Resume: true, Shard: "1/2", BaseURL: "https://example.com"}, "another --base-url")
	runner := &scripted{}
	run(t, runner, suite.Options{Resume: true, Shard: "1 / 2", BaseURL: site + "/"})
	equal(t, runner.keys(), "")

	run(t, &scripted{}, suite.Options{Again: true})
	refused(t, suite.Options{Resume: true, Shard: "1/2"}, "without --shard")
}

// If a later release made other IDs, it would take the rows that today's has sent for new ones.
func TestRowIDsNeverChange(t *testing.T) {
	sent := func(id, by string) string {
		return `{"rpa_journal":1}` + "\n" + `{"type":"earlier","id":"` + id + `","start":{"flow":"../pay.yaml","by":"` + by + `"},"status":"passed"}`
	}
	in(t, files{"pay.yaml": pay, "pay.csv": table, "out/journal.jsonl": sent("d7144dc5f29b41eca50c5305", "the key id")})
	refused(t, suite.Options{}, "row 1 (a) already reached")
	write(t, files{"pay.yaml": keyless, "out/journal.jsonl": sent("5b23e6bb4449117227b5ed46", "the values of amount, id")})
	refused(t, suite.Options{}, "row 2 already reached")
	write(t, files{"pay.yaml": pay[strings.Index(pay, "inputs"):], "out/journal.jsonl": sent("edcb008e9fbe37834001d2b1", "")})
	refused(t, suite.Options{Inputs: map[string]any{"id": "c"}}, "pay.yaml already reached")
}

// remote is a runner whose jobs outlive the run that sent them.
type remote struct {
	*scripted
	attached []string
}

func (r *remote) Attach(_ context.Context, j job.Job) result.Flow {
	r.attached = append(r.attached, j.ID)
	return result.Flow{Status: result.Passed}
}

func TestResumeAsksAClusterHowARowWent(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	first, second := &remote{}, &remote{scripted: &scripted{}}
	crash(t, false, func(s *scripted) job.Runner { first.scripted = s; return first })
	wantRun(t, resume, "c", "passed in_doubt passed")
	equal(t, statuses(run(t, second, resume)), "passed passed passed")
	equal(t, second.attached, []string{first.jobs[1].ID})
	equal(t, second.keys(), "")
}
