// Package scaffold writes the files of a new project.
package scaffold

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/examples/ci"
	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/schemas"
)

var (
	//go:embed files/rpa.yaml
	settings []byte
	//go:embed files/first.yaml
	firstFlow []byte
	//go:embed files/gitignore
	ignoreRules []byte
)

const ignoreFile = ".gitignore"

type file struct {
	name    string
	content []byte
}

var workflows = map[string]file{
	"github": {".github/workflows/rpa.yml", ci.GitHub()},
	"gitlab": {".gitlab-ci.yml", ci.GitLab()},
}

// Write creates the files that the folder lacks, and returns a line about each file. Service may be empty.
func Write(dir, service string) (outcomes []string, err error) {
	files := []file{
		{safefile.ProjectFile, settings}, {"flows/first.yaml", firstFlow},
		{".rpa/flow.schema.json", schemas.Flow()}, {".rpa/project.schema.json", schemas.Project()}, {ignoreFile, ignoreRules},
	}
	if workflow, known := workflows[strings.ToLower(service)]; known {
		files = append(files, workflow)
	} else if service != "" {
		return nil, fault.BadUsage("--ci cannot be %q", service).WithHint("use github or gitlab")
	}
	// A new rpa.yaml would hide an existing rpa.yml.
	if existing := safefile.ProjectIn(dir); existing != "" {
		files[0].name = filepath.Base(existing)
	}
	return createAll(dir, files)
}

func createAll(dir string, files []file) (outcomes []string, err error) {
	for _, file := range files {
		path := filepath.Join(dir, file.name)
		switch err := create(path, file.content); {
		case err == nil:
			outcomes = append(outcomes, "wrote "+path)
		case !errors.Is(err, fs.ErrExist):
			return outcomes, outfile.Explain(path, err)
		case file.name == ignoreFile:
			outcomes = append(outcomes, "kept  "+path+missingRules(path))
		default:
			outcomes = append(outcomes, "kept  "+path)
		}
	}
	return outcomes, nil
}

func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = created.Write(content)
	return cmp.Or(err, created.Close())
}

func missingRules(path string) string {
	existing, _ := os.ReadFile(path)
	var missing []string
	for rule := range strings.Lines(string(ignoreRules)) {
		if rule = strings.TrimSpace(rule); !strings.HasPrefix(rule, "#") && !slices.Contains(strings.Fields(string(existing)), rule) {
			missing = append(missing, rule)
		}
	}
	if missing == nil {
		return ""
	}
	return "; add these lines to it: " + strings.Join(missing, " ")
}
