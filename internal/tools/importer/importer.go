// Package importer writes flows from the recordings of other tools: Chrome DevTools Recorder and Selenium IDE.
package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/tools/flowfile"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	maxFileBytes = 20 << 20
	// maxSteps counts a test's commands each time that another test runs it.
	maxSteps = 20_000
)

// Result is what an import wrote.
type Result struct {
	// Path is the one flow, or the folder of several.
	Path  string
	Flows []Written
	// Variables are those that the flows' secrets are read from.
	Variables []string
}

// Written is one flow.
type Written struct {
	Path string
	// Missing names each action that has no counterpart, at which the flow fails. Notes name the other differences.
	Missing, Notes []string
}

// Import writes the flow of a recording to output, or several flows to a folder of that name without its extension.
// It replaces no file, and writes nothing unless all flows are valid.
func Import(source, output string, verbs []spec.VerbDef) (Result, error) {
	loader, err := spec.NewLoader(verbs)
	if err != nil {
		return Result{}, err
	}
	text, err := read(source)
	if err != nil {
		return Result{}, err
	}
	p := &project{source: source, loader: loader}
	drafts, err := p.convert(text)
	if err != nil {
		return Result{}, err
	}
	result, contents := Result{Path: output}, map[string]string{}
	inFolder := len(drafts) > 1 || !isFlowName(output)
	if inFolder && isFlowName(output) {
		result.Path = strings.TrimSuffix(output, filepath.Ext(output))
	}
	for _, d := range drafts {
		written := Written{Path: output, Missing: d.missing, Notes: d.notes}
		if inFolder {
			written.Path = filepath.Join(result.Path, d.file)
		}
		if err := flowfile.MustBeNew(written.Path); err != nil {
			return Result{}, err
		}
		flow := d.finish()
		for _, name := range flow.Secrets {
			result.Variables = append(result.Variables, flowfile.Variable(name))
		}
		result.Flows, contents[d.file] = append(result.Flows, written), flow.String()
	}
	if err := p.validate(drafts, contents); err != nil {
		return Result{}, err
	}
	for i, d := range drafts {
		if err := flowfile.Replace(result.Flows[i].Path, contents[d.file]); err != nil {
			return Result{}, err
		}
	}
	slices.Sort(result.Variables)
	result.Variables = slices.Compact(result.Variables)
	return result, nil
}

func isFlowName(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.BadUsage("%s could not be read: %w", path, safefile.Cause(err))
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, fault.BadUsage("%s could not be read: %w", path, safefile.Cause(err))
	}
	if len(raw) > maxFileBytes {
		return nil, fault.BadUsage("%s is larger than %d MB", path, maxFileBytes>>20).WithHint("save fewer tests in one file")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || !utf8.Valid(text) || bytes.ContainsRune(text, 0) {
		return nil, fault.BadUsage("%s is not UTF-8 text", path).WithHint("save it with the encoding UTF-8")
	}
	return text, nil
}

// convert tells the formats apart by their content.
func (p *project) convert(text []byte) ([]*draft, error) {
	const hint = "in Chrome's Recorder, export as JSON; in Selenium IDE, save the project as a .side file"
	var file struct {
		chromeRecording
		sideProject
	}
	err := json.Unmarshal(text, &file)
	if broken, is := errors.AsType[*json.SyntaxError](err); is {
		// The line itself is not shown, as it may hold a password.
		return nil, fault.BadUsage("%s: this is not JSON: %w", p.placeOf(text, broken.Offset), err).WithHint(hint)
	}
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field != "" {
		key := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return nil, fault.BadUsage("%s: %s must be %s here", p.placeOf(text, wrong.Offset), key, kindName(wrong.Type)).WithHint(hint)
	}
	switch {
	case err == nil && len(file.Steps) > 0 && file.Tests == nil:
		return p.fromChrome(file.chromeRecording)
	case err == nil && len(file.Tests) > 0 && file.Steps == nil:
		return p.fromSide(file.sideProject)
	}
	return nil, fault.BadUsage("%s has neither the steps of a Chrome recording nor the tests of a Selenium IDE project", p.source).WithHint(hint)
}

func (p *project) placeOf(text []byte, offset int64) string {
	before := text[:min(int(offset), len(text))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("%s:%d:%d", p.source, 1+bytes.Count(before, []byte("\n")), max(1, utf8.RuneCount(line)))
}

func kindName(of reflect.Type) string {
	switch of.Kind() {
	case reflect.String:
		return "a text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "a number"
}

func (p *project) tooManySteps() error {
	return fault.BadUsage("%s has more than %d steps", p.source, maxSteps).WithHint("save fewer tests in one file")
}

// validate loads the flows from a folder of their own, since one may use another.
func (p *project) validate(drafts []*draft, contents map[string]string) error {
	folder, err := os.MkdirTemp("", "rpa-import-")
	if err != nil {
		return outfile.Explain("a temporary folder", err)
	}
	defer os.RemoveAll(folder)
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			return outfile.Explain(folder, err)
		}
	}
	for _, d := range drafts {
		if mistakes := p.loader.Check(filepath.Join(folder, d.file)); len(mistakes) > 0 {
			return fault.BadUsage("the flow for %q would not be valid: %s", d.flow.Name, mistakes[0].Message).WithHint("shorten or correct it in %s", p.source)
		}
	}
	return nil
}
