package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/pkg/result"
)

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitCase struct {
	Name      string         `xml:"name,attr"`
	Classname string         `xml:"classname,attr"`
	File      string         `xml:"file,attr,omitempty"`
	Time      seconds        `xml:"time,attr"`
	Failure   *junitOutcome  `xml:"failure"`
	Error     *junitOutcome  `xml:"error"`
	Skipped   *junitOutcome  `xml:"skipped"`
	Flaky     []junitOutcome `xml:"flakyFailure"`
	Out       string         `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// seconds holds milliseconds, and is written as JUnit's seconds.
type seconds int64

func (ms seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", float64(ms)/1000), nil
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	c.Time += test.Time
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

// writeJUnit makes a suite of each flow file, and a case of each flow or row.
func writeJUnit(w io.Writer, run *result.Run, dir string) error {
	report, suites := junitRun{Name: "rpa"}, map[string]*junitSuite{}
	add := func(suite string, test junitCase) {
		if suites[suite] == nil {
			suites[suite] = &junitSuite{Name: suite, Timestamp: run.StartedAt.UTC().Format("2006-01-02T15:04:05")}
			report.Suites = append(report.Suites, suites[suite])
		}
		suites[suite].Cases = append(suites[suite].Cases, test)
		suites[suite].add(test)
		report.add(test)
	}
	for i := range run.Flows {
		add(run.Flows[i].File, junitCaseOf(&run.Flows[i], dir))
	}
	if run.Error != nil {
		add("rpa", junitCase{Name: "the run", Classname: "rpa", Error: junitOutcomeOf([]result.Failure{*run.Error}, result.Errored, dir)})
	}
	if digestOf(run).failsOnHeal(run) {
		add("rpa", junitCase{Name: "the run", Classname: "rpa", Failure: &junitOutcome{Message: failedOnHeal, Type: "healed"}})
	}
	report.Time = seconds(run.DurationMS)

	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func junitCaseOf(flow *result.Flow, dir string) junitCase {
	file := filepath.ToSlash(flow.File)
	test := junitCase{
		Name: printable(title(flow)),
		// Jenkins reads the dots as packages.
		Classname: strings.TrimLeft(strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", "."), "."),
		File:      file,
		Time:      seconds(flow.DurationMS),
		Out:       junitOutput(flow, dir),
	}
	switch flow.Status {
	case result.Passed:
		for _, failure := range flow.EarlierFailures {
			test.Flaky = append(test.Flaky, junitOutcome{Message: printable(failure.Message), Type: string(result.Failed)})
		}
	case result.Skipped:
		test.Skipped = &junitOutcome{Message: printable(cmp.Or(flow.SkipReason, "skipped"))}
	case result.Failed, result.InDoubt:
		test.Failure = junitOutcomeOf(failuresOf(flow), flow.Status, dir)
	default:
		test.Error = junitOutcomeOf(failuresOf(flow), flow.Status, dir)
	}
	return test
}

func junitOutcomeOf(failures []result.Failure, status result.Status, dir string) *junitOutcome {
	texts := make([]string, len(failures))
	for i, failure := range failures {
		texts[i] = FailureText(failure, Style{Dir: dir})
	}
	text := strings.Join(texts, "\n")
	if status == result.InDoubt {
		text += "In doubt: " + doubtAdvice + "\n"
	}
	return &junitOutcome{Message: printable(failures[0].Message), Type: string(status), Text: text}
}

func junitOutput(flow *result.Flow, dir string) string {
	var out strings.Builder
	for _, r := range remarksOn(flow) {
		line := fmt.Sprintf("%s %s: %s\n", r.kind, printable(place(r.file, r.line, 0)), printable(r.sentence()))
		// A page's words must not attach a file of the CI machine.
		out.WriteString(strings.ReplaceAll(line, "[[ATTACHMENT", "[ [ATTACHMENT"))
	}
	if screenshot := failureOf(flow).Screenshot; screenshot != "" {
		fmt.Fprintf(&out, "[[ATTACHMENT|%s]]\n", filepath.ToSlash(inFolder(dir, screenshot)))
	}
	return out.String()
}
