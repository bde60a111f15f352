package recorder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/lockfile"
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
	redactor := redactorOf(steps[:len(steps)-1])
	if over {
		redactor = redactorOf(steps)
	}
	text, lines := f.render(steps, redactor)
	// Typing more of a password does not change the file's text, so only the final save must be forced.
	if text == f.saved && !over {
		return nil
	}
	if text != f.saved {
		if err := f.write(text); err != nil {
			return outfile.Explain(f.path, err)
		}
		f.saved = text
		f.onSave(lines)
	}
	return f.fingerprint(steps, redactor)
}

func (f *flowFile) render(steps []*step, redactor *secret.Redactor) (text string, lines []string) {
	f.summary = Summary{}
	secrets, declarations := map[string]string{}, ""
	for _, step := range steps {
		if step.verb == "upload" {
			f.summary.Files = append(f.summary.Files, step.report.Texts...)
		}
		if step.isSecret() && secrets[step.text] == "" {
			name := "password"
			if len(secrets) > 0 {
				name = fmt.Sprint("password_", len(secrets)+1)
			}
			secrets[step.text] = name
			f.summary.Variables = append(f.summary.Variables, strings.ToUpper(name))
			declarations += fmt.Sprintf("  %s: {env: %s}\n", name, strings.ToUpper(name))
		}
	}
	text = "base_url: " + f.base + "\n"
	if declarations != "" {
		text += "secrets:\n" + declarations
	}
	for _, step := range steps {
		lines = append(lines, step.line(f.base, secrets, redactor))
	}
	return text + "steps:\n  - " + strings.Join(lines, "\n  - ") + "\n", lines
}

func (f *flowFile) write(text string) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	held, err := safefile.Hold(f.path)
	if err != nil {
		return err
	}
	defer held.Release()
	return held.Replace([]byte(text))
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
		if step.element != nil && step.element.seen != nil && step.verb != "assert" {
			changes.SetFingerprint(flow.Steps[i], "target", fingerprint.New(*step.element.seen, fingerprint.Run{Redact: redactor.Text}))
		}
	}
	return changes.Commit()
}
