package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/result"
)

// Level is how GitHub shows an annotation.
type Level string

// The levels of annotation.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation is a failure as a GitHub Actions workflow command. It ends in a newline.
func Annotation(level Level, failure result.Failure) string {
	return annotation(level, "", failure, "")
}

func annotation(level Level, heading string, failure result.Failure, dir string) string {
	var properties []string
	if failure.File != "" {
		properties = append(properties, "file="+commandProperty.Replace(printable(filepath.ToSlash(failure.File))))
		if failure.Line > 0 {
			properties = append(properties, fmt.Sprintf("line=%d", failure.Line))
		}
		if failure.Line > 0 && failure.Col > 0 {
			properties = append(properties, fmt.Sprintf("col=%d,endColumn=%d", failure.Col, failure.Col+max(failure.Width, 1)-1))
		}
	}
	if heading != "" {
		properties = append(properties, "title="+commandProperty.Replace(printable(heading)))
	}
	failure.File, failure.Snippet = "", "" // GitHub shows both itself.
	text := strings.TrimSuffix(FailureText(failure, Style{Dir: dir}), "\n")
	return fmt.Sprintf("::%s::%s\n", strings.TrimSpace(string(level)+" "+strings.Join(properties, ",")), commandData.Replace(text))
}

// GitHub annotates the flows' lines on out and adds to the job's summary. Outside GitHub Actions it does nothing.
func GitHub(out io.Writer, dir string, run *result.Run, getenv func(string) string) error {
	if getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	d := digestOf(run)
	if _, err := io.WriteString(out, annotations(run, d, dir, getenv("GITHUB_WORKSPACE"))); err != nil {
		return fault.Broken("cannot write GitHub's annotations: %w", safefile.Cause(err))
	}
	path := getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = io.WriteString(file, jobSummary(run, d, dir))
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fault.Broken("cannot write the job summary %s: %w", path, safefile.Cause(err))
	}
	return nil
}

// GitHub shows this many errors of a step and as many warnings, and drops the rest without a word.
const mostAnnotations = 10

func annotations(run *result.Run, d *digest, dir, workspace string) string {
	var failures, warnings []string
	line := func(level Level, heading string, failure result.Failure) string {
		failure.File = inWorkspace(workspace, failure.File)
		return annotation(level, heading, failure, dir)
	}
	if run.Error != nil {
		failures = append(failures, line(Error, "rpa", *run.Error))
	}
	if d.failsOnHeal(run) {
		failures = append(failures, line(Error, "rpa", result.Failure{Message: failedOnHeal}))
	}
	for _, p := range d.problems {
		failures = append(failures, line(Error, p.heading()+": "+styleOf(p.flows[0].Status).word, p.failure))
	}
	for _, r := range d.remarks {
		warnings = append(warnings, line(Warning, string(r.kind), result.Failure{File: r.file, Line: r.line, Message: r.sentence()}))
	}
	return withinLimit(failures, Error, "more failure") + withinLimit(warnings, Warning, "more warning")
}

// withinLimit gives the last annotation that GitHub shows to a count of the rest.
func withinLimit(lines []string, level Level, noun string) string {
	if len(lines) <= mostAnnotations {
		return strings.Join(lines, "")
	}
	shown := lines[:mostAnnotations-1]
	rest := result.Failure{Message: count(len(lines)-len(shown), noun) + ", in the job's summary and " + HTMLFile}
	return strings.Join(shown, "") + annotation(level, "rpa", rest, "")
}

// inWorkspace is the path from the repository's root, which GitHub needs when a job runs in a folder below it.
func inWorkspace(workspace, file string) string {
	if workspace == "" || file == "" {
		return file
	}
	return cmp.Or(safefile.Within(workspace, file), file)
}

// GitHub drops a summary of over 1 MiB. These limits keep it below that.
const (
	longestFailure  = 8000
	longestCell     = 300
	roomForFailures = 600 << 10
	roomForRemarks  = 200 << 10
)

// fitting joins the texts of as many items as there is room for, and counts the rest.
func fitting[T any](items []T, room int, text func(T) string) (joined string, left int) {
	var out strings.Builder
	for i, item := range items {
		if out.Len() > room {
			return out.String(), len(items) - i
		}
		out.WriteString(text(item))
	}
	return out.String(), 0
}

// baseURLs are the different ones that the flows ran against.
func baseURLs(run *result.Run) []string {
	known := map[string]bool{}
	for i := range run.Flows {
		known[run.Flows[i].BaseURL] = true
	}
	delete(known, "")
	return slices.Sorted(maps.Keys(known))
}

func jobSummary(run *result.Run, d *digest, dir string) string {
	var out strings.Builder
	shown := styleOf(run.Status)
	if d.failsOnHeal(run) {
		shown = statusStyle{word: "failed on a heal", sign: styleOf(result.Failed).sign}
	}
	fmt.Fprintf(&out, "## %s rpa: %s\n\n%s\n\n", shown.sign, shown.word, d.totals(run, false))
	for _, address := range head(baseURLs(run), mostFailedFlows) {
		out.WriteString("Base URL: " + code(address) + "\n\n")
	}
	if run.Error != nil {
		out.WriteString(fenced(FailureText(*run.Error, Style{Dir: dir})))
	}
	failures, left := fitting(d.problems, roomForFailures, func(p *problem) string {
		return fmt.Sprintf("### %s %s\n\n%s", code(p.heading()), styleOf(p.flows[0].Status).word, fenced(FailureText(p.failure, Style{Dir: dir})))
	})
	out.WriteString(failures + more(left) + "\n")
	if len(d.inDoubt) > 0 {
		out.WriteString("### In doubt\n\n" + doubtAdvice + "\n\n")
		for _, flow := range head(d.inDoubt, mostListed) {
			out.WriteString("- " + code(title(flow)) + "\n")
		}
		out.WriteString("\n" + more(len(d.inDoubt)-mostListed) + "\n")
	}
	if len(d.remarks) > 0 {
		remarks, left := fitting(d.remarks, roomForRemarks, func(r remark) string {
			return fmt.Sprintf("- **%s** %s %s\n", r.kind, code(place(r.file, r.line, 0)), code(r.sentence()))
		})
		out.WriteString("### To review\n\n" + remarks + "\n" + more(left) + "\n")
	}
	return out.String()
}

var backticks = regexp.MustCompile("`+")

// fence is a run of backticks that the text cannot close.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// code keeps a page's words from being Markdown, a link or a mention.
func code(text string) string {
	if text == "" {
		return ""
	}
	text = clip(printable(text), longestCell)
	ticks := fence(text, 1)
	return ticks + " " + text + " " + ticks
}

func fenced(text string) string {
	if len(text) > longestFailure {
		text = strings.ToValidUTF8(text[:longestFailure], "") + "…\n"
	}
	ticks := fence(text, 3)
	return ticks + "text\n" + text + ticks + "\n\n"
}
