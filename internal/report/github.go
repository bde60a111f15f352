package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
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

func annotations(run *result.Run, d *digest, dir, workspace string) string {
	var out strings.Builder
	add := func(level Level, heading string, failure result.Failure) {
		failure.File = inWorkspace(workspace, failure.File)
		out.WriteString(annotation(level, heading, failure, dir))
	}
	if run.Error != nil {
		add(Error, "rpa", *run.Error)
	}
	for _, p := range head(d.problems, mostListed) {
		add(Error, p.heading()+": "+styleOf(p.flows[0].Status).word, p.failure)
	}
	for _, r := range head(d.remarks, mostListed) {
		add(Warning, string(r.kind), result.Failure{File: r.file, Line: r.line, Message: r.sentence()})
	}
	return out.String()
}

// inWorkspace is the path from the repository's root, which GitHub needs when a job runs in a folder below it.
func inWorkspace(workspace, file string) string {
	if workspace == "" || file == "" {
		return file
	}
	return cmp.Or(safefile.Within(workspace, file), file)
}

// GitHub drops a summary of over 1 MiB. These and the limits on counts keep it below that.
const (
	longestFailure = 8000
	longestCell    = 300
)

func jobSummary(run *result.Run, d *digest, dir string) string {
	var out strings.Builder
	shown := styleOf(run.Status)
	fmt.Fprintf(&out, "## %s rpa: %s\n\n%s\n\n", shown.sign, shown.word, d.totals(run, false))
	if run.Error != nil {
		out.WriteString(fenced(FailureText(*run.Error, Style{Dir: dir})))
	}
	for _, p := range head(d.problems, mostProblems) {
		fmt.Fprintf(&out, "### %s %s\n\n%s", code(p.heading()), styleOf(p.flows[0].Status).word, fenced(FailureText(p.failure, Style{Dir: dir})))
	}
	out.WriteString(more(len(d.problems)-mostProblems) + "\n")
	if len(d.inDoubt) > 0 {
		out.WriteString("### In doubt\n\n" + doubtAdvice + "\n\n")
		for _, flow := range head(d.inDoubt, mostListed) {
			out.WriteString("- " + code(title(flow)) + "\n")
		}
		out.WriteString("\n" + more(len(d.inDoubt)-mostListed) + "\n")
	}
	if len(d.remarks) > 0 {
		out.WriteString("### To review\n\n")
		for _, r := range head(d.remarks, mostListed) {
			fmt.Fprintf(&out, "- **%s** %s %s\n", r.kind, code(place(r.file, r.line, 0)), code(r.sentence()))
		}
		out.WriteString("\n" + more(len(d.remarks)-mostListed) + "\n")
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
