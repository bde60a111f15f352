package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

type saveInput struct {
	Flow      string `json:"flow,omitempty" jsonschema:"The flow's path, such as flows/login.yaml. By default, the one given to open."`
	Name      string `json:"name,omitempty" jsonschema:"A title for a new flow"`
	Drop      []int  `json:"drop,omitempty" jsonschema:"The numbers of steps to leave out: detours, and those that failed after they had acted"`
	Finally   []int  `json:"finally,omitempty" jsonschema:"For a new flow: the numbers of the steps that clean up. They go into finally, which also runs after a failure."`
	Lines     string `json:"lines,omitempty" jsonschema:"To mend a flow: the line of the step that the page's steps replace, such as 12, or the lines of the first and the last, such as 12-15. The rest of the file stays, and so do comments between them."`
	YAML      string `json:"yaml,omitempty" jsonschema:"The flow's whole text, to write it yourself; or with lines, the steps to put there. It needs no page."`
	Overwrite bool   `json:"overwrite,omitempty" jsonschema:"Replace a flow that exists. Not needed with lines, or for one that you saved."`
	Page      string `json:"page,omitempty" jsonschema:"The page's name from open. By default, the one used last."`
}

func (s *server) save(_ context.Context, out *reply, in saveInput) error {
	p, err := s.page(in.Page)
	if err != nil && (in.YAML == "" || in.Page != "") {
		return err
	}
	if p = cmp.Or(p, &page{}); in.Flow == "" && !p.named {
		return fault.BadUsage("save needs flow").WithHint("give a path such as flows/login.yaml")
	}
	path, err := s.flowPath(cmp.Or(in.Flow, p.path))
	if err != nil {
		return err
	}
	kept, err := p.kept(in.Drop, in.YAML != "")
	if err != nil {
		return err
	}
	old, _ := readFlow(path)
	text, line, err := s.compose(p, path, kept, in)
	if err != nil {
		return err
	}
	if err := s.write(out, path, text, kept); err != nil {
		return err
	}
	out.say("Saved %s:", path)
	out.sayFlow(text, line)
	if gone := linesGone(old, text); in.Lines != "" && gone != "" {
		out.say("These lines are gone:\n%s", out.short(gone, longestPart))
	}
	if lost := countChecks(old) - countChecks(text); lost > 0 {
		out.say("Warning: the flow has lost %d of its checks, so it may now pass without doing its job. Put each back, or tell the person why not.", lost)
	}
	if in.YAML == "" {
		p.sayDoubts(out, path, kept)
	}
	if in.Lines != "" && in.YAML == "" {
		p.tried = nil
		out.say("The page's steps are numbered from 1 again.")
	}
	out.say("It has not run yet. Call run to prove that it passes from a fresh browser; that repeats its effects on the site.")
	return nil
}

// kept gives the steps to save. A failed step that had acted must be dropped knowingly, since the later ones ran after its effect.
func (p *page) kept(drop []int, lenient bool) (kept []*tried, err error) {
	if i := slices.IndexFunc(drop, func(number int) bool { return number < 1 || number > len(p.tried) }); i >= 0 {
		return nil, fault.BadUsage("there is no step %d to drop: the page has %d", drop[i], len(p.tried))
	}
	undecided := fault.BadUsage("nothing was saved, since steps failed after they had acted on the page")
	for i, step := range p.tried {
		switch {
		case slices.Contains(drop, i+1):
		case step.failed:
			undecided, drop = undecided.With(fmt.Sprint("step ", i+1), firstLine(step.text)), append(drop, i+1)
		default:
			kept = append(kept, step)
		}
	}
	if undecided.Details != nil && !lenient {
		return nil, undecided.WithHint("if the later steps do not need what they did, save with drop: %s. If they do, write the flow in yaml, or open a new page", jsonvalue.JSON(drop))
	}
	return kept, nil
}

// compose gives the file's new text, and the line at which it has changed.
func (s *server) compose(p *page, path string, kept []*tried, in saveInput) (text string, line int, err error) {
	old := ""
	if _, missing := os.Lstat(path); missing == nil || in.Lines != "" {
		if old, err = readFlow(path); err != nil {
			return "", 0, err
		}
	}
	switch {
	case in.YAML+in.Lines != "" && (in.Name != "" || in.Finally != nil):
		return "", 0, fault.BadUsage("name and finally are for a new flow from the page's steps, so they do not go with yaml or lines")
	case strings.TrimSpace(old) != "" && !stepsKey().MatchString(old):
		return "", 0, fault.BadUsage("%s exists, and is not a flow", path).WithHint("choose another path")
	case in.Lines == "" && old != "" && old != s.saved[path] && !in.Overwrite:
		return "", 0, fault.BadUsage("%s exists already", path).WithHint("to replace some of its steps, give lines; to replace all of it, give overwrite: true")
	case in.YAML != "" && in.Lines != "":
		return replaceLines(old, in.Lines, splitSteps(in.YAML))
	case in.YAML != "":
		return strings.TrimRight(in.YAML, "\n") + "\n", 0, nil
	case len(kept) == 0:
		return "", 0, fault.BadUsage("the page has no steps to save").WithHint("try some with step, or give the flow's text in yaml")
	case in.Lines != "":
		var texts []string
		for _, step := range kept {
			texts = append(texts, step.text)
		}
		return replaceLines(old, in.Lines, texts)
	case p.header == nil:
		return "", 0, fault.BadUsage("this page began with the steps of %s, which its own do not include", p.path).WithHint("give lines, or the whole text in yaml")
	}
	flow, texts := *p.header, ""
	flow.Name = in.Name
	var cleanup []string
	for _, step := range kept {
		if texts += step.text + "\n"; slices.Contains(in.Finally, slices.Index(p.tried, step)+1) {
			cleanup = append(cleanup, listItem(step.text, "  ", "\n")+"\n")
		} else if cleanup != nil {
			return "", 0, fault.BadUsage("finally must have the last steps, and step %d follows some of them", slices.Index(p.tried, step)+1).WithHint("add it to finally or to drop")
		} else {
			lines := strings.Split(step.text, "\n")
			flow.Steps = append(flow.Steps, flowfile.Step{Line: lines[0], Keys: lines[1:]})
		}
	}
	if len(cleanup) != len(in.Finally) {
		return "", 0, fault.BadUsage("finally must name steps that are kept, each once")
	}
	if cleanup != nil {
		cleanup = slices.Insert(cleanup, 0, "finally:\n")
	}
	return s.withSecrets(flow, path, func(name string) bool {
		return regexp.MustCompile(`\bsecrets\W+` + name + `\b`).MatchString(texts)
	}).String() + strings.Join(cleanup, ""), 0, nil
}

var stepsKey = lazy.Regexp(`(?m)(^|[{,] *)["']?steps["']? *:`)

// withSecrets declares the allowed secrets that the flow names, unless its rpa.yaml does.
func (s *server) withSecrets(flow flowfile.Flow, path string, names func(string) bool) flowfile.Flow {
	keys, shared := []string{"secrets:"}, s.loader().Defaults(filepath.Dir(path)).Get("secrets")
	for _, allowed := range s.limits.Secrets {
		source := "env: " + allowed.Env
		if allowed.File != "" {
			file, _ := filepath.Rel(filepath.Dir(path), allowed.File)
			source = "file: " + jsonvalue.JSON(filepath.ToSlash(file))
		}
		if allowed.Origins != nil {
			source += ", origins: " + jsonvalue.JSON(allowed.Origins)
		}
		if key := "  " + allowed.Name + ": {" + source + "}"; names(allowed.Name) && shared.Get(allowed.Name) == nil && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if len(keys) > 1 {
		flow.Keys = slices.Concat(flow.Keys, keys)
	}
	return flow
}

func readFlow(path string) (string, error) {
	const largest = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", fault.BadUsage("%s could not be read: %w", path, safefile.Cause(err))
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), largest+1))
	if err == nil && len(content) > largest {
		err = fault.BadUsage("%s is larger than a flow may be", path)
	}
	return string(content), err
}

// write saves a valid flow, and gives its lock the fingerprints that were taken as its steps were tried.
func (s *server) write(out *reply, path, text string, kept []*tried) error {
	flow, err := s.loader().Parse(path, text)
	if err != nil {
		out.say("Nothing was saved, since the flow would not be valid:")
		return err
	}
	if err := s.checkFiles(flow); err != nil {
		return err
	}
	if err := flowfile.Replace(path, text); err != nil {
		return err
	}
	s.saved[path] = text
	lock, err := new(lockfile.Store).Open(flow)
	if err != nil {
		return err
	}
	var learned []*lockfile.Changes
	for _, step := range kept {
		learned = append(learned, step.learned)
	}
	lock.Adopt(learned)
	return lock.Commit()
}

// sayDoubts names what may keep the saved steps from doing what they did on the page.
func (p *page) sayDoubts(out *reply, path string, kept []*tried) {
	place := func(address string) string {
		address, _, _ = strings.Cut(address, "?")
		return out.short(p.Redactor().Text(address), longestText)
	}
	for i, step := range kept {
		number := slices.Index(p.tried, step) + 1
		if number == 1 || step.verb == "goto" || i > 0 && p.tried[number-2] == kept[i-1] {
			continue
		}
		reached := p.tried[0].from
		if i > 0 {
			reached = kept[i-1].to
		}
		if place(reached) != place(step.from) {
			out.say("Warning: step %d was tried at %s, but without the dropped steps it begins at %s.", number, place(step.from), place(reached))
		}
	}
	if filepath.Dir(path) != filepath.Dir(p.path) && slices.ContainsFunc(kept, func(step *tried) bool { return namesFile().MatchString(step.text) }) {
		out.say("Warning: the steps were tried for a flow in another folder. Files to read are relative to the flow, so check their paths.")
	}
}

var namesFile = lazy.Regexp(`\b(files?|read|use):`)
