// Package flowfile writes flows for people to read: one line for each step, and no more quotes than YAML needs.
//
// Its functions take one of three kinds of string. A text is any characters. A template is what a flow's value means,
// in which ${{ }} is filled in. YAML is ready to stand in the file.
package flowfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/exec/outfile"
)

// Flow is a file to be written. What is empty is left out.
type Flow struct {
	// Comment, Name and BaseURL are texts.
	Comment, Name, BaseURL string
	// Keys are other top-level keys, as lines of YAML.
	Keys []string
	// Secrets are names, each read from its [Variable].
	Secrets []string
	Steps   []Step
}

// Step is a step, or a block of them.
type Step struct {
	// Line is the verb with its value, or a block's first key, and Keys are the keys beside it. Each is a line of YAML.
	Line string
	Keys []string
	// Comment is a text for the end of the line. Without a Line it stands alone.
	Comment     string
	Steps, Else []Step
}

// Missing stands where an action could not be written as a step. The flow is valid, and fails there until a person
// has replaced the step. What is a text that names the action and says why.
func Missing(what string) Step { return Step{Line: "fail: " + Text("TODO: "+what)} }

// String is the file's content.
func (f Flow) String() string {
	var lines []string
	for line := range strings.Lines(f.Comment) {
		lines = append(lines, comment(line))
	}
	if f.Name != "" {
		// A name is never filled in, and so has no way to write ${{.
		lines = append(lines, "name: "+Scalar(unfilled().ReplaceAllStringFunc(f.Name, func(opener string) string { return strings.ReplaceAll(opener, "{", "(") })))
	}
	if f.BaseURL != "" {
		lines = append(lines, "base_url: "+Text(f.BaseURL))
	}
	lines = append(lines, f.Keys...)
	if len(f.Secrets) > 0 {
		lines = append(lines, "secrets:")
	}
	for _, name := range f.Secrets {
		lines = append(lines, "  "+name+": {env: "+Variable(name)+"}")
	}
	return strings.Join(append(lines, list("steps", f.Steps)...), "\n") + "\n"
}

// String is the step without its dash.
func (s Step) String() string { return strings.Join(s.lines(), "\n") }

func (s Step) lines() []string {
	first := s.Line
	if s.Comment != "" {
		first = strings.TrimSpace(first + " " + comment(s.Comment))
	}
	lines := append([]string{first}, s.Keys...)
	lines = append(lines, list("steps", s.Steps)...)
	return append(lines, list("else", s.Else)...)
}

func list(key string, steps []Step) []string {
	if len(steps) == 0 {
		return nil
	}
	lines := []string{key + ":"}
	for _, step := range steps {
		indent := "  - "
		if step.Line == "" {
			indent = "  "
		}
		for _, line := range step.lines() {
			lines = append(lines, indent+line)
			indent = "    "
		}
	}
	return lines
}

// Replace writes the file whole, and makes its folder.
func Replace(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return outfile.Explain(path, err)
	}
	held, err := safefile.Hold(path)
	if err != nil {
		return outfile.Explain(path, err)
	}
	defer held.Release()
	return outfile.Explain(path, held.Replace([]byte(content)))
}

// MustBeNew refuses a path at which there is anything already.
func MustBeNew(path string) error {
	switch _, err := os.Lstat(path); {
	case err == nil:
		return fault.BadUsage("%s exists already", path).WithHint("name a new file with -o")
	case !errors.Is(err, fs.ErrNotExist):
		return outfile.Explain(path, err)
	}
	return nil
}
