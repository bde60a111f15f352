package rpa_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var (
	systemTag = regexp.MustCompile(`(?m)^//go:build (.*[ (])?system\b`)
	testName  = regexp.MustCompile(`(?m)^func (Test\w+)\(\w+ \*testing\.T\)`)
)

// make test-system picks its tests by name, so one that has the tag and not the name would never run.
func TestTheSystemTagAndNameGoTogether(t *testing.T) {
	for _, name := range goFiles(t) {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range testName.FindAllStringSubmatch(string(source), -1) {
			if systemTag.Match(source) != strings.HasPrefix(test[1], "TestSystem") {
				t.Errorf("%s: %s needs both //go:build system and a name that starts with TestSystem, or neither", name, test[1])
			}
		}
	}
}
