package cli

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func everyCommand() []*cobra.Command {
	return newRoot(&console{stdout: io.Discard, stderr: io.Discard, getenv: os.Getenv}).Commands()
}

func readRepoFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

var documentedFlag = regexp.MustCompile("(?m)^\\| `(?:-\\w, )?--([a-z-]+)")

func TestManualListsEveryCommandAndFlag(t *testing.T) {
	sections := map[string]string{}
	for _, section := range strings.Split(readRepoFile(t, "docs/commands.md"), "\n## ") {
		heading, text, _ := strings.Cut(section, "\n")
		sections[heading] = text
	}
	for _, command := range everyCommand() {
		text, documented := sections[command.CommandPath()]
		if delete(sections, command.CommandPath()); !documented {
			t.Errorf("docs/commands.md has no section %q", command.CommandPath())
			continue
		}
		if strings.Contains(text, "(#browser-flags)") {
			text += sections["Browser flags"]
		}
		var listed, real []string
		for _, row := range documentedFlag.FindAllStringSubmatch(text, -1) {
			listed = append(listed, row[1])
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				real = append(real, flag.Name)
			}
		})
		slices.Sort(listed)
		if slices.Sort(real); !slices.Equal(listed, real) {
			t.Errorf("%s has the flags\n%v\nbut docs/commands.md lists\n%v", command.CommandPath(), real, listed)
		}
	}
	for heading := range maps.Keys(sections) {
		if strings.HasPrefix(heading, "rpa ") {
			t.Errorf("docs/commands.md describes %q, which is no command", heading)
		}
	}
}

func TestManualListsEveryVariable(t *testing.T) {
	manual := readRepoFile(t, "docs/commands.md")
	sources, _ := filepath.Glob("*.go")
	for _, source := range slices.DeleteFunc(sources, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		for _, name := range regexp.MustCompile(`\bRPA_[A-Z_]+`).FindAllString(readRepoFile(t, "pkg/cli/"+source), -1) {
			if !strings.Contains(manual, "| `"+name+"`") {
				t.Errorf("%s reads %s, which docs/commands.md does not list", source, name)
			}
		}
	}
}

// The command lines that people copy must be ones that rpa takes.
func TestExamplesAndRecipesUseRealFlags(t *testing.T) {
	var texts []string
	for _, command := range everyCommand() {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example in its help", command.CommandPath())
		}
		texts = append(texts, command.Example)
	}
	for _, name := range []string{"examples/ci/github-actions.yml", "examples/ci/gitlab-ci.yml", "docs/ci.md", "docs/install.md", "docs/secrets.md"} {
		texts = append(texts, readRepoFile(t, name))
	}
	commandLine := regexp.MustCompile(`(?m)^[ -]*(?:run: )?rpa ([a-z][^#>|$\n]*[^.:\n])$`)
	for _, line := range commandLine.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		command, rest, err := everyCommand()[0].Root().Find(strings.Fields(line[1]))
		if err == nil {
			err = command.ParseFlags(rest)
		}
		if err != nil {
			t.Errorf("rpa %s: %v", line[1], err)
		}
	}
}
