package importer

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
	"github.com/rpa/rpa/pkg/spec"
)

// pollPeriod is the pause between the tries of a check that no single step can wait for.
const pollPeriod = 200 * time.Millisecond

// project is what the flows of one import share.
type project struct {
	source  string
	loader  *spec.Loader
	secrets flowfile.Secrets
	files   []string
}

// draft is a flow that is being written. Its Steps are the list that is being added to, which may be a block's.
type draft struct {
	*project
	file string
	flow flowfile.Flow
	// place names the source's action that is being converted.
	place          string
	missing, notes []string
	// stored has the names in vars that a step sets.
	stored   map[string]bool
	viewport string
}

var notInFileName = lazy.Regexp(`[^\pL\pN]+`)

func (p *project) newDraft(name string) *draft {
	stem := []rune(notInFileName().ReplaceAllString(strings.ToLower(name), "-"))
	file := strings.Trim(string(stem[:min(len(stem), 50)]), "-")
	if file == "" || file == "rpa" || !filepath.IsLocal(file) {
		file += "flow"
	}
	file = unusedName(file, "-", p.files)
	p.files = append(p.files, file)
	return &draft{project: p, file: file + ".yaml", flow: flowfile.Flow{Name: p.shown(name)}, stored: map[string]bool{}}
}

func unusedName(wanted, separator string, taken []string) string {
	name := wanted
	for number := 2; slices.Contains(taken, name); number++ {
		name = fmt.Sprint(wanted, separator, number)
	}
	return name
}

// shown is a text of the source for a message or a comment: one line, with no password or control character.
func (p *project) shown(text string) string {
	const longest = 200
	words := strings.FieldsFunc(p.secrets.Redactor.Text(text), func(c rune) bool { return c == ' ' || !unicode.IsPrint(c) })
	line := []rune(strings.Join(words, " "))
	if len(line) > longest {
		return string(line[:longest]) + "..."
	}
	return string(line)
}

// add appends a step, with more keys beside it. It refuses one that is not valid or shows a password.
func (d *draft) add(step flowfile.Step, keys ...string) error {
	step.Keys = slices.Concat(step.Keys, keys)
	if d.showsPassword(step.String()) {
		return errors.New("it holds a password in a place where a secret cannot stand")
	}
	parsed, err := d.loader.ParseStep("step", step.String())
	if mistakes, invalid := errors.AsType[spec.Diagnostics](err); invalid {
		return errors.New(mistakes[0].Message)
	} else if err != nil {
		return err
	}
	d.stored[parsed.As] = true
	if values := parsed.Args.Get("values"); values != nil {
		for _, entry := range values.Entries {
			d.stored[entry.Key] = true
		}
	}
	d.append(step)
	return nil
}

func (d *draft) addLine(line string, keys ...string) error {
	return d.add(flowfile.Step{Line: line}, keys...)
}

func (d *draft) append(step flowfile.Step) { d.flow.Steps = append(d.flow.Steps, step) }

// inner gives the steps that fill adds, for a block. A block needs at least one.
func (d *draft) inner(fill func()) []flowfile.Step {
	outer := d.flow.Steps
	d.flow.Steps = nil
	fill()
	d.ensureStep()
	steps := d.flow.Steps
	d.flow.Steps = outer
	return steps
}

func (d *draft) ensureStep() {
	if !slices.ContainsFunc(d.flow.Steps, func(step flowfile.Step) bool { return step.Line != "" }) {
		d.append(flowfile.Step{Line: "log: Nothing to do"})
	}
}

// markMissing leaves the mark for an action that could not be converted, unless why is nil.
func (d *draft) markMissing(why error) {
	if why != nil {
		what := d.shown(d.place) + ": " + d.shown(why.Error())
		d.missing = append(d.missing, what)
		d.append(flowfile.Missing(what))
	}
}

// note names a difference that changes neither what the flow does nor what it checks.
func (d *draft) note(text string) {
	text = d.shown(d.place) + ": " + d.shown(text)
	d.notes = append(d.notes, text)
	d.append(flowfile.Step{Comment: text})
}

func (d *draft) finish() flowfile.Flow {
	d.ensureStep()
	d.flow.Comment = "Imported from " + d.shown(filepath.Base(d.source)) + "."
	if len(d.missing) > 0 {
		d.flow.Comment += " It fails until each step that says TODO has been replaced."
	}
	text := d.flow.String()
	for _, name := range d.secrets.Names {
		if regexp.MustCompile(`secrets\.` + name + `\b`).MatchString(text) {
			d.flow.Secrets = append(d.flow.Secrets, name)
		}
	}
	return d.flow
}

// setViewport takes the first size for the whole flow. More are other keys of browser, each with a comma before it.
func (d *draft) setViewport(width, height int, more string) error {
	size := fmt.Sprintf("{width: %d, height: %d}", width, height)
	switch {
	case width < 1 || height < 1:
		return errors.New("this is not a width and a height")
	case d.viewport == "":
		d.viewport = size
		d.flow.Keys = append(d.flow.Keys, "browser: {viewport: "+size+more+"}")
	case d.viewport != size:
		return errors.New("a flow keeps one size of window, so what follows needs a flow of its own")
	}
	return nil
}

// goTo opens an address, which template turns into a template. The first one gives the flow its base URL.
func (d *draft) goTo(address string, template func(string) string, keys ...string) error {
	if d.flow.BaseURL == "" && !strings.Contains(origin.Of(address), "$") {
		d.flow.BaseURL = origin.Of(address)
	}
	written := template(flowfile.Relative(d.flow.BaseURL, address))
	if login := loginInAddress().FindStringSubmatch(address); login != nil && !strings.Contains(login[2], "${") {
		password := addressPassword(address)
		written = template(login[1]) + "${{ urlencode(" + flowfile.Concat(d.secrets.Literal(password)) + ") }}" + template(login[3])
	} else if strings.HasPrefix(address, "/") && d.flow.BaseURL == "" {
		d.note("the flow needs a base_url, or --base-url")
	}
	return d.addLine("goto: "+flowfile.Scalar(written), keys...)
}

var loginInAddress = lazy.Regexp(`^(https?://[^/:@]*:)([^/]+)(@.*)$`)

func addressPassword(address string) string {
	login := loginInAddress().FindStringSubmatch(address)
	if login == nil || strings.Contains(login[2], "${") {
		return ""
	}
	if plain, err := url.PathUnescape(login[2]); err == nil {
		return plain
	}
	return login[2]
}

// upload gives a file input the file that a browser recorded as its value, and reports false for any other value.
func (d *draft) upload(t target.Target, value string, keys ...string) (bool, error) {
	name, isFile := strings.CutPrefix(value, `C:\fakepath\`)
	if !isFile {
		return false, nil
	}
	d.note("copy the file " + name + " beside the flow")
	return true, d.add(flowfile.Action("upload", t, "files: "+flowfile.Text(name)), keys...)
}

// findAll stores a list with an item for each match in vars. Unlike visible and elements, it counts hidden ones too.
func findAll(t target.Target, name string) flowfile.Step {
	t.Describe = ""
	step := flowfile.Action("extract", t, "all: true", "attr: hidden", "type: boolean")
	step.Keys = []string{"as: " + name}
	return step
}

// checkCount adds a check on how many elements match, such as "== 0", that is tried for this long.
func (d *draft) checkCount(t target.Target, name, comparison string, limit time.Duration, keys ...string) error {
	step := findAll(t, name)
	step.Comment = "counts hidden matches too"
	step.Keys = append(step.Keys, "until: len(vars."+name+") "+comparison)
	if tries := int(limit / pollPeriod); tries > 0 {
		step.Keys = append(step.Keys, fmt.Sprintf("retry: {times: %d, delay: %s}", tries, pollPeriod))
	}
	return d.add(step, keys...)
}

// enclose puts a piece of the source's JavaScript between two of ours, where a comment at its end cannot hide the second.
func enclose(before, code, after string) string {
	if strings.Contains(code[strings.LastIndex(code, "\n")+1:], "//") {
		code += "\n"
	}
	return before + code + after
}

// truthOf is a function with this parameter that tells whether a JavaScript expression holds.
func truthOf(parameter, expression string) string {
	return enclose("async "+parameter+" => Boolean(await (", strings.TrimRight(strings.TrimSpace(expression), ";"), "))")
}

func milliseconds(count float64) time.Duration {
	const longest = 24 * time.Hour
	return time.Duration(min(count, float64(longest.Milliseconds()))) * time.Millisecond
}
