package recorder

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/tools/flowfile"
	"github.com/rpa/rpa/pkg/spec"
)

// flowFile keeps the flow and its lock in step with the recording.
type flowFile struct {
	path, base string
	verbs      []spec.VerbDef
	onSave     func(steps []string)

	// shown holds the steps of the last save, and saved the file's text then.
	shown   []step
	saved   string
	summary Summary
}

func (f *flowFile) save(steps []*step, over bool) error {
	if !over && slices.EqualFunc(steps, f.shown, func(now *step, then step) bool { return *now == then }) {
		return nil
	}
	f.shown = f.shown[:0]
	for _, step := range steps {
		f.shown = append(f.shown, *step)
	}
	// The last step may be a password with one letter typed so far. Redacting it would hide that letter everywhere.
	secrets := secretsOf(steps, len(steps)-1)
	if over {
		secrets = secretsOf(steps, len(steps))
	}
	text, lines := f.render(steps, secrets)
	// Typing more of a password does not change the file's text, so only the final save must be forced.
	if text == f.saved && !over {
		return nil
	}
	if text != f.saved {
		if err := flowfile.Replace(f.path, text); err != nil {
			return err
		}
		f.saved = text
		f.onSave(lines)
	}
	return f.fingerprint(steps, &secrets.Redactor)
}

func (f *flowFile) render(steps []*step, secrets *flowfile.Secrets) (text string, lines []string) {
	f.summary = Summary{Typed: map[string]string{}}
	flow := flowfile.Flow{BaseURL: f.base, Secrets: secrets.Names}
	var passwords []string
	for _, step := range steps {
		if step.isSecret() && !slices.Contains(passwords, step.text) {
			// The secrets were named in this order.
			variable := flowfile.Variable(secrets.Names[len(passwords)])
			passwords, f.summary.Variables, f.summary.Typed[variable] = append(passwords, step.text), append(f.summary.Variables, variable), step.text
		}
		if step.files != nil {
			f.summary.Files = append(f.summary.Files, *step.files...)
		}
		if what := step.missing(); what != "" {
			f.summary.Missing = append(f.summary.Missing, secrets.Redactor.Text(what))
		}
		written := step.written(f.base, secrets)
		flow.Steps, lines = append(flow.Steps, written), append(lines, written.String())
	}
	return flow.String(), lines
}

// fingerprint gives the lock an entry for each action's element. The flow's steps are the recording's, one for one.
func (f *flowFile) fingerprint(steps []*step, redactor *secret.Redactor) error {
	flow, err := spec.Load(f.path, f.verbs)
	if err != nil {
		return err
	}
	// A lock keeps a target's first fingerprint, which may hold a password that has been typed since.
	if err := os.Remove(f.path + lockfile.Suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return outfile.Explain(f.path+lockfile.Suffix, err)
	}
	changes, err := new(lockfile.Store).Open(flow)
	if err != nil {
		return err
	}
	for i, step := range steps {
		targets := map[string]*named{"target": step.element}
		if step.verb == "drag" {
			targets = map[string]*named{"from": step.element, "to": step.onto}
		}
		for field, element := range targets {
			if element != nil && element.seen != nil && step.verb != "assert" && step.missing() == "" {
				changes.SetFingerprint(flow.Steps[i], field, fingerprint.New(*element.seen, fingerprint.Run{Redact: redactor.Text}))
			}
		}
	}
	return changes.Commit()
}
