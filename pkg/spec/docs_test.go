package spec_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/pkg/spec"
)

var (
	// yamlBlock leaves out blocks with a further word after "yaml", which is how a page marks YAML that is no flow.
	yamlBlock = regexp.MustCompile("(?ms)^( *)```ya?ml\n(.*?)^ *```")
	topKey    = regexp.MustCompile(`(?m)^([\w-]+):`)
	firstDash = regexp.MustCompile(`\A(\s*#.*\n)*\s*- `)
	// undeclared are the mistakes that a part of a flow has only because the rest is not shown.
	undeclared = regexp.MustCompile(`^(the flow declares no|no step sets|there is no loop|break stands outside|mail needs a mailbox)`)
)

// TestEveryFlowOfTheProjectIsValid checks the flows that ship, and those that the manual shows, whole or in part.
func TestEveryFlowOfTheProjectIsValid(t *testing.T) {
	t.Chdir("../..")
	loader, checked := newLoader(t), 0
	for _, path := range projectFiles(t) {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := strings.ReplaceAll(string(content), "\r\n", "\n")
		if filepath.Ext(path) == ".md" {
			checked += checkBlocks(t, loader, path, text)
		} else if keys := keysOf(text); filepath.Base(path) == "rpa.yaml" || slices.Contains(keys, "steps") && !slices.Contains(keys, "pool") {
			if checked++; loader.Check(path) != nil {
				t.Error(loader.Check(path))
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d flows were found", checked)
	}
}

func projectFiles(t *testing.T) []string {
	t.Helper()
	paths, _ := filepath.Glob("*.md")
	for _, folder := range []string{"docs", "examples", "flows"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			// Flows in testdata have verbs of their own, and are run by the tests beside them.
			if name := filepath.Base(path); name == "testdata" || name == "rpa-results" {
				return filepath.SkipDir
			}
			if slices.Contains([]string{".md", ".yaml", ".yml"}, filepath.Ext(path)) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func keysOf(text string) []string {
	var keys []string
	for _, match := range topKey.FindAllStringSubmatch(text, -1) {
		keys = append(keys, match[1])
	}
	return keys
}

func checkBlocks(t *testing.T, loader *spec.Loader, path, page string) (checked int) {
	t.Helper()
	for _, match := range yamlBlock.FindAllStringSubmatch(page, -1) {
		block := strings.ReplaceAll("\n"+match[2], "\n"+match[1], "\n")[1:]
		flow, whole := asFlow(block)
		if flow == "" {
			continue
		}
		checked++
		_, err := loader.LoadText(flow)
		diagnostics, _ := errors.AsType[spec.Diagnostics](err)
		for _, d := range diagnostics {
			if !strings.HasPrefix(d.Message, "cannot read ") && (whole || !undeclared.MatchString(d.Message)) {
				t.Errorf("%s: %s\n%s\nin:\n%s", path, d.Message, d.Snippet, block)
			}
		}
	}
	return checked
}

// asFlow completes a list of steps or some top-level keys. It gives "" for other YAML, such as a CI configuration.
func asFlow(block string) (flow string, whole bool) {
	keys := keysOf(block)
	isOurs := func(key string) bool {
		return key != "name" && key != "version" && slices.ContainsFunc(spec.FlowFields(), func(field spec.Field) bool { return field.Name == key })
	}
	switch {
	case firstDash.MatchString(block):
		return "steps:\n" + block, false
	case slices.Contains(keys, "steps"):
		return block, true
	case slices.ContainsFunc(keys, isOurs):
		return block + "steps: [back]\n", false
	}
	return "", false
}
