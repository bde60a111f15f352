package rpa_test

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/rpa/rpa/"

// rowsOfTheMap reads CONTRIBUTING.md, so that the map cannot go stale.
func rowsOfTheMap(t *testing.T) map[string]int {
	t.Helper()
	text, err := os.ReadFile("CONTRIBUTING.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for row, line := range regexp.MustCompile("(?m)^\\| (`.*?) \\|").FindAllStringSubmatch(string(text), -1) {
		for name := range strings.SplitSeq(strings.ReplaceAll(line[1], "`", ""), ", ") {
			rows[path.Base(name)] = row
		}
	}
	return rows
}

func TestImportsPointDownTheMap(t *testing.T) {
	rows := rowsOfTheMap(t)
	listed, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/...", "./pkg/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		names := strings.Fields(line)
		if !strings.HasPrefix(names[0], module) || strings.HasPrefix(names[0], module+"examples/") {
			continue
		}
		own, mapped := rows[path.Base(names[0])]
		if !mapped {
			t.Errorf("%s is not on the map", names[0])
		}
		for _, imported := range names[1:] {
			if row, ours := rows[path.Base(imported)]; ours && strings.HasPrefix(imported, module) && row <= own {
				t.Errorf("%s imports %s, which does not stand below it", names[0], imported)
			}
		}
	}
}
