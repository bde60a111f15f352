package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// sideProject is the ProjectShape of @seleniumhq/side-model.
type sideProject struct {
	URL    string
	Tests  []*sideTest
	Suites []struct {
		Name           string
		PersistSession bool
		// Tests are ids.
		Tests []string
	}
}

type sideTest struct {
	ID, Name string
	Commands []sideCommand

	tags []string
	// isRun marks a test that another test runs.
	isRun bool
	// converted is nil until the test has a flow of its own.
	converted *draft
}

type sideCommand struct {
	Command, Target, Value, Comment, WindowHandleName string
	// Targets are pairs of another locator and its kind.
	Targets           [][]string
	Skip, OpensWindow bool

	// place names the command for a person.
	place string
}

func (c sideCommand) isEnabled() bool {
	return !c.Skip && c.Command != "" && !strings.HasPrefix(c.Command, "//")
}

// sideImport is one project on its way to flows.
type sideImport struct {
	*project
	sideProject
	// variables gives each variable that any test stores its name in vars.
	variables map[string]string
	drafts    []*draft
	// running are the tests being converted, the outermost first.
	running  []*sideTest
	commands int
}

// sideDraft follows what Selenium IDE would do in one test.
type sideDraft struct {
	*draft
	side *sideImport
	// rest are the commands after the one that is being converted, and read the names in vars that steps have read.
	rest []sideCommand
	read []string
	// depth counts the blocks around the command, and loops those of them that repeat.
	depth, loops int
	windows
	dialogs
	// chosen has the options that addSelection has given each list.
	chosen map[string][]string
}

func (p *project) fromSide(file sideProject) ([]*draft, error) {
	s := &sideImport{project: p, sideProject: file}
	s.Tests = slices.DeleteFunc(s.Tests, func(test *sideTest) bool { return test == nil })
	if err := s.addSuites(); err != nil {
		return nil, err
	}
	count := 0
	for _, test := range s.Tests {
		if count += len(test.Commands) + 1; count > maxSteps {
			return nil, p.tooManySteps()
		}
		for i := range test.Commands {
			command := &test.Commands[i]
			command.place = fmt.Sprintf("command %d of %s, %s", i+1, cmp.Or(test.Name, "the test"), strings.TrimPrefix(command.Command, "//"))
			if called := s.called(*command); called != nil && called != test {
				called.isRun = true
			}
		}
	}
	s.findVariablesAndPasswords()
	for _, test := range s.Tests {
		// A test that only serves others is written where they need it.
		if !test.isRun || len(test.tags) > 0 {
			s.flowOf(test)
		}
	}
	switch {
	case s.commands > maxSteps:
		return nil, p.tooManySteps()
	case len(s.drafts) == 0:
		return nil, fault.BadUsage("%s has no test to start from", p.source).WithHint("put a test into a suite")
	}
	return s.drafts, nil
}

// addSuites makes each suite a tag. One whose tests share a browser becomes a test that runs them.
func (s *sideImport) addSuites() error {
	for _, suite := range s.Suites {
		var members []*sideTest
		for _, id := range suite.Tests {
			at := slices.IndexFunc(s.Tests, func(test *sideTest) bool { return test.ID == id })
			if at < 0 {
				return fault.BadUsage("%s: the suite %q has the test %q, which is not in the project", s.source, suite.Name, id).
					WithHint("take it out of the suite's tests")
			}
			members = append(members, s.Tests[at])
		}
		if suite.PersistSession && len(members) > 1 {
			whole := &sideTest{Name: suite.Name}
			for _, member := range members {
				whole.Commands = append(whole.Commands, sideCommand{Command: "run", Target: member.ID})
			}
			s.Tests, members = append(s.Tests, whole), []*sideTest{whole}
		}
		for _, member := range members {
			member.tags = append(member.tags, cmp.Or(strings.Trim(notInFileName().ReplaceAllString(strings.ToLower(suite.Name), "-"), "-"), "suite"))
		}
	}
	return nil
}

// called is the test that a run command names, or nil.
func (s *sideImport) called(command sideCommand) *sideTest {
	if command.Command != "run" || !command.isEnabled() || command.Target == "" {
		return nil
	}
	if at := slices.IndexFunc(s.Tests, func(test *sideTest) bool { return test.Name == command.Target || test.ID == command.Target }); at >= 0 {
		return s.Tests[at]
	}
	return nil
}

// flowOf converts a test to a flow of its own, once.
func (s *sideImport) flowOf(test *sideTest) *draft {
	if test.converted != nil {
		return test.converted
	}
	d := &sideDraft{draft: s.newDraft(test.Name), side: s, windows: newWindows(), chosen: map[string][]string{}}
	test.converted, s.drafts = d.draft, append(s.drafts, d.draft)
	d.flow.BaseURL = origin.Of(s.URL)
	if len(test.tags) > 0 {
		tags := slices.Compact(slices.Sorted(slices.Values(test.tags)))
		for i, tag := range tags {
			tags[i] = flowfile.Text(tag)
		}
		d.flow.Keys = append(d.flow.Keys, "tags: ["+strings.Join(tags, ", ")+"]")
	}
	if d.convertTest(test); len(d.flow.Steps) == 0 {
		d.place = "the test"
		d.markMissing(errors.New("it has no commands"))
	}
	d.declareInputs()
	return d.draft
}

func (d *sideDraft) convertTest(test *sideTest) {
	after := d.rest
	d.rest, d.side.running = test.Commands, append(d.side.running, test)
	for d.convertBlock(); len(d.rest) > 0; d.convertBlock() {
		d.take()
		d.markMissing(errors.New("no block is open here"))
	}
	d.rest, d.side.running = after, d.side.running[:len(d.side.running)-1]
}

// run becomes use where it can. Selenium IDE's tests share variables, frames and windows, and flows do not,
// so a test that has any is written out in place.
func (d *sideDraft) run(command sideCommand) error {
	test := d.side.called(command)
	switch {
	case test == nil:
		return errors.New("the project has no test of that name")
	case slices.Contains(d.side.running, test):
		return errors.New("a flow cannot run itself")
	case len(d.frames) > 0 || !d.side.standsAlone(test):
		d.append(flowfile.Step{Comment: "From the test " + d.shown(test.Name) + ":"})
		d.convertTest(test)
		d.append(flowfile.Step{Comment: "End of " + d.shown(test.Name) + "."})
		return nil
	}
	used := d.side.flowOf(test)
	d.append(flowfile.Step{Line: "use: " + flowfile.Text(used.file)})
	// The settings of a used flow do not apply.
	if used.viewport != "" && d.viewport == "" {
		d.viewport, d.flow.Keys = used.viewport, append(d.flow.Keys, "browser: {viewport: "+used.viewport+"}")
	}
	return nil
}

func (s *sideImport) standsAlone(test *sideTest) bool {
	return !slices.ContainsFunc(test.Commands, func(command sideCommand) bool {
		shares := command.storesInto() != "" || command.OpensWindow || isDialogCommand(command.Command) ||
			slices.Contains([]string{"run", "assert", "verify", "selectFrame", "selectWindow", "storeWindowHandle", "close"}, command.Command)
		return command.isEnabled() && (shares || len(s.references(command.Target+" "+command.Value)) > 0)
	})
}

// declareInputs asks the flow's caller for the variables that only another test stores.
func (d *sideDraft) declareInputs() {
	var declared, values []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.read))) {
		if !d.stored[name] {
			key := flowfile.Scalar(name)
			declared, values = append(declared, "  "+key+": {type: string}"), append(values, key+`: "${{ inputs.`+name+` }}"`)
			d.notes = append(d.notes, "no step sets the variable "+name+", so it is an input")
		}
	}
	if len(declared) > 0 {
		d.flow.Keys = slices.Concat(d.flow.Keys, []string{"inputs:"}, declared)
		d.flow.Steps = slices.Insert(d.flow.Steps, 0, flowfile.Step{Line: "set: {" + strings.Join(values, ", ") + "}"})
	}
}

// take gives the next command, and makes it the place that marks and notes name.
func (d *sideDraft) take() sideCommand {
	command := d.rest[0]
	d.rest, d.place = d.rest[1:], command.place
	if !slices.Contains([]string{"store", "storeJson", "answerOnNextPrompt", "answerPrompt", "webdriverAnswerOnVisiblePrompt"}, strings.TrimPrefix(command.Command, "//")) {
		d.place = strings.TrimSpace(d.place + " " + command.Target)
	}
	if d.side.commands++; d.side.commands > maxSteps {
		d.rest = nil
	}
	if command.Comment != "" {
		d.append(flowfile.Step{Comment: d.shown(command.Comment)})
	}
	return command
}

// peek gives the command that comes after this many others, or an empty one.
func (d *sideDraft) peek(after int) sideCommand {
	if after >= len(d.rest) || !d.rest[after].isEnabled() {
		return sideCommand{}
	}
	return d.rest[after]
}
