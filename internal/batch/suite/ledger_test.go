package suite_test

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/pkg/result"
)

var nightly = suite.Options{Ledger: "ledger"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheSameCommandWorksEveryNight(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table + "d,4\n"})
	first := run(t, &scripted{end: func(ctx context.Context, j job.Job) result.Status {
		if status, early := map[string]result.Status{"b": result.Failed, "d": result.Skipped}[j.Key]; early {
			return status
		}
		return send(ctx, j, map[string]result.Status{"a": result.Passed, "c": result.Failed}[j.Key])
	}}, nightly)
	equal(t, statuses(first), "passed failed in_doubt skipped")

	must(t, os.RemoveAll("out"))
	write(t, files{"pay.csv": "id,amount\ne,5\nd,4\nc,3\nb,2\na,1\n"})
	second := wantRun(t, nightly, "e d b", "passed passed in_doubt passed skipped")
	equal(t, second.Flows[4].Outputs, map[string]any{"id": "a", "amount": 1})
	equal(t, second.Flows[2].Error.Message, "no luck")
	equal(t, second.Warnings, nil)
	if reason := second.Flows[4].SkipReason; !regexp.MustCompile(`^ran \d{4}-\d\d-\d\d \d\d:\d\d \S+$`).MatchString(reason) {
		t.Errorf("the reason is %q", reason)
	}
	refused(t, suite.Options{}, "had a ledger", "add --ledger ledger")
	refused(t, resume, "had a ledger")
	wantRun(t, suite.Options{Ledger: "ledger", MarkDone: []string{"c"}}, "", "passed passed skipped passed skipped")
	wantRun(t, nightly, "", "skipped skipped skipped skipped skipped")
	wantRun(t, suite.Options{Ledger: "ledger", Again: true}, "e d c b a", "passed passed passed passed passed")
}

func TestALedgerAfterACrash(t *testing.T) {
	for _, c := range []struct {
		flow       string
		afterOnce  bool
		keys, ends string
	}{
		{pay, false, "b c", "skipped passed passed"},
		{pay, true, "c", "skipped in_doubt passed"},
		{unmarked, false, "c", "skipped in_doubt passed"},
	} {
		in(t, files{"pay.yaml": c.flow, "pay.csv": table})
		crashWith(t, nightly, c.afterOnce, local)
		wantRun(t, nightly, c.keys, c.ends)
	}
	wantRun(t, suite.Options{Ledger: "ledger", Rerun: []string{"b"}}, "b", "skipped passed passed")

	in(t, files{"pay.yaml": keyless, "pay.csv": table})
	crashWith(t, nightly, true, local)
	doubt := wantRun(t, nightly, "", "skipped in_doubt passed").Flows[1]
	equal(t, doubt.Error.Details[0], result.Detail{Label: "table", Text: "row 2 (line 3)"})
}

func TestALedgerCollectsWhatAClusterStillHas(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	first, second := &remote{}, &remote{scripted: &scripted{}}
	crashWith(t, nightly, false, func(s *scripted) job.Runner { first.scripted = s; return first })
	wantRun(t, nightly, "c", "skipped in_doubt passed")
	equal(t, statuses(run(t, second, nightly)), "skipped passed skipped")
	equal(t, second.attached, []string{first.jobs[1].ID})
	wantRun(t, nightly, "", "skipped skipped skipped")
}

func TestALedgerTakesOverTheJournalOfItsResultsFolder(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	crash(t, true, local)
	refused(t, suite.Options{Ledger: "other", BaseURL: "https://example.com"}, "another --base-url")
	equal(t, wantRun(t, nightly, "c", "skipped in_doubt passed").Warnings, nil)
	must(t, os.RemoveAll("out"))
	wantRun(t, nightly, "", "skipped in_doubt skipped")
}

func TestARowThatChangedUnderItsKeyIsNamed(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	run(t, &scripted{}, nightly)
	write(t, files{"pay.csv": strings.Replace(table, "b,2", "b,20", 1), "pay.yaml": strings.Replace(pay, "id: {}", "id: {}, note: {default: x}", 1)})
	outcome := wantRun(t, nightly, "", "skipped skipped skipped")
	equal(t, outcome.Warnings, []string{"row 2 (b) already ran with other values than it has now, and the new ones are not entered; --rerun ROW sends them"})
	equal(t, strings.Contains(outcome.Flows[1].SkipReason, "other values"), true)
	refused(t, suite.Options{Ledger: "ledger", Rerun: []string{"a"}}, "nothing is in doubt")
	equal(t, wantRun(t, suite.Options{Ledger: "ledger", Rerun: []string{"b"}}, "b", "skipped passed skipped").Warnings, nil)
}

func TestADoubtThatLeftTheTableIsStillListed(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	crashWith(t, nightly, true, local)
	write(t, files{"pay.csv": "id\nd\n"})
	outcome := wantRun(t, nightly, "d", "passed")
	warned(t, outcome, "is still in doubt")
	name := strings.Trim(regexp.MustCompile(`--mark-done (\S+)`).FindStringSubmatch(outcome.Warnings[0])[1], "'")
	equal(t, wantRun(t, suite.Options{Ledger: "ledger", MarkDone: []string{name}}, "", "passed").Warnings, nil)
	write(t, files{"pay.csv": table})
	wantRun(t, nightly, "c", "skipped skipped passed")
}

func TestALedgerRefusesWhereARowWouldLookNewOrDone(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	with := func(path string) suite.Options { return suite.Options{Ledger: "ledger", Paths: []string{path}} }
	run(t, &scripted{}, suite.Options{Ledger: "ledger", Report: func(*result.Run) error {
		_, err := suite.Run(t.Context(), &scripted{}, suite.Options{Paths: []string{"."}, Verbs: verbs(), Out: "elsewhere", Ledger: "ledger"})
		equal(t, err != nil && strings.Contains(err.Error(), "another run is using the ledger"), true)
		return nil
	}})
	refused(t, suite.Options{Ledger: "ledger", Key: "amount"}, "by the key id, but now they are known by the key amount")
	refused(t, suite.Options{Ledger: "ledger", BaseURL: "https://me:pw@example.com/"}, `this run goes to "https://example.com"`)
	refused(t, suite.Options{Ledger: "out/ledger"}, "inside the results folder")

	write(t, files{"new/pay.yaml": pay, "new/pay.csv": table})
	refused(t, with("new/pay.yaml"), "holds the rows of pay.yaml, not of new/pay.yaml")
	must(t, os.Remove("pay.yaml"))
	wantRun(t, with("new/pay.yaml"), "", "skipped skipped skipped")

	must(t, os.Rename("new/pay.yaml", "new/enter.yaml"))
	refused(t, with("new/enter.yaml"), "is new to the ledger", "rename ledger/pay to ledger/enter")
	must(t, os.Rename("ledger/pay", "ledger/enter"))
	wantRun(t, with("new/enter.yaml"), "", "skipped skipped skipped")
}

func TestAFlowWithoutATableIsInTheLedgerOnlyIfItSaysOnce(t *testing.T) {
	in(t, files{"a.yaml": simple, "b.yaml": "steps: [{click: '#pay', once: true}]\n", "c.yaml": "once_per: month\n" + simple})
	equal(t, statuses(run(t, &scripted{}, nightly)), "passed passed passed")
	equal(t, statuses(run(t, &scripted{}, nightly)), "passed skipped skipped")
	warned(t, run(t, &scripted{}, suite.Options{Again: true}), "c.yaml has once_per, which has no effect without --ledger")
}

// The clock of these runs is simulated.
func TestOncePerFollowsTheBrowsersTimeZone(t *testing.T) {
	for unit, times := range map[string][3]string{
		// The first two are in one period in Berlin, and the third starts the next.
		"hour":  {"2026-10-25T00:00:00Z", "2026-10-25T00:59:59Z", "2026-10-25T01:00:00Z"}, // The clocks go back.
		"day":   {"2026-03-28T23:00:00Z", "2026-03-29T21:59:59Z", "2026-03-29T22:00:00Z"}, // The clocks go forward.
		"week":  {"2026-12-27T23:00:00Z", "2027-01-03T22:59:59Z", "2027-01-03T23:00:00Z"},
		"month": {"2026-01-31T23:00:00Z", "2026-02-28T22:59:59Z", "2026-02-28T23:00:00Z"},
	} {
		in(t, files{"pay.yaml": "once_per: " + unit + "\nbrowser: {timezone: Europe/Berlin}\n" + pay, "pay.csv": "id\na\nb\n"})
		synctest.Test(t, func(t *testing.T) {
			for i, want := range []string{"passed in_doubt", "skipped in_doubt", "passed in_doubt"} {
				at, err := time.Parse(time.RFC3339, times[i])
				must(t, err)
				time.Sleep(time.Until(at))
				outcome := run(t, &scripted{end: func(ctx context.Context, j job.Job) result.Status {
					return send(ctx, j, map[string]result.Status{"a": result.Passed, "b": result.Failed}[j.Key])
				}}, nightly)
				equal(t, unit+" "+statuses(outcome), unit+" "+want)
				equal(t, len(outcome.Warnings), i/2) // The doubt of the period before.
			}
		})
	}
}

// refusing has the site refuse each row after its once step.
type refusing struct{ scripted }

func (*refusing) Run(ctx context.Context, j job.Job) result.Flow {
	return result.Flow{Status: send(ctx, j, result.Failed), NotSent: true}
}

func TestARefusedRowIsFailedAndRunsAgain(t *testing.T) {
	for _, options := range [][2]suite.Options{{{}, resume}, {{}, {}}, {nightly, nightly}} {
		in(t, files{"pay.yaml": pay, "pay.csv": "id\na\n"})
		equal(t, statuses(run(t, &refusing{}, options[0])), "failed")
		wantRun(t, options[1], "a", "passed")
	}
}
