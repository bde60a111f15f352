// Package page holds the scripts that run in every frame, and lets Go name their functions.
//
// They run in an isolated world, apart from the page's own; only those in mainworld/ do not.
// The scripts in this folder are the core. Another package adds a Module, whose scripts reach the core's
// functions through the variable rpa. Go never sends source code: it names a function and passes JSON.
package page

import (
	"embed"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
)

//go:embed *.js
var coreFiles embed.FS

// Module is a folder of scripts that share one scope. Its top-level code runs when one of its functions is first called.
type Module struct {
	name, source string
	functions    []string
}

// Function is a top-level function of the core or of a module. As an argument it reaches the page as its name.
type Function string

var (
	core    = readModule("core", coreFiles)
	modules []*Module
)

func readModule(name string, files fs.FS) *Module {
	m := &Module{name: name}
	var source strings.Builder
	_ = fs.WalkDir(files, ".", func(file string, _ fs.DirEntry, _ error) error {
		if path.Ext(file) == ".js" {
			text, _ := fs.ReadFile(files, file) // The files are embedded.
			for line := range codeLines(string(text)) {
				if rest, declares := strings.CutPrefix(strings.TrimPrefix(line, "async "), "function "); declares {
					m.functions = append(m.functions, rest[:strings.IndexByte(rest, '(')])
				}
				source.WriteString(strings.TrimLeft(line, " "))
			}
		}
		return nil
	})
	m.source = source.String()
	return m
}

// codeLines leaves out the lines that hold only a comment, since every tab has to receive and parse the script.
func codeLines(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		inComment := false
		for line := range strings.Lines(source) {
			text := strings.TrimSpace(line)
			_, afterComment, closes := strings.Cut(text, "*/")
			switch {
			case inComment || strings.HasPrefix(text, "/*") && afterComment == "":
				inComment = !closes
			case !strings.HasPrefix(text, "//") && !yield(line):
				return
			}
		}
	}
}

// Register adds all .js files to the script of every page. Call it while packages are initialized.
func Register(name string, files fs.FS) *Module {
	m := readModule(name, files)
	modules = append(modules, m)
	return m
}

// Function panics if the module declares no such function, so that a misspelled name fails the first test that meets it.
func (m *Module) Function(name string) Function {
	if !slices.Contains(m.functions, name) {
		panic(fmt.Sprintf("the page module %s has no function %s", m.name, name))
	}
	return Function(m.name + "." + name)
}

// Core names a function of the scripts in this folder.
func Core(name string) Function { return core.Function(name) }

func (m *Module) exports() string { return "{" + strings.Join(m.functions, ", ") + "}" }

// wrappedInEngines are the keys of engineWrappers in words.js.
var wrappedInEngines = []string{"normalizeWhiteSpace", "createTextMatcher", "createAttributeMatcher", "shouldSkipForTextMatching", "getTextAlternativeInternal"}

// Script is what runs first in every frame: the core, the modules, and Playwright's selector engines.
//
// The driver would send its engines to each new document and take three round trips for each match.
// As part of this script they are compiled once for a tab, and a match is one call.
func Script(selectorEngines string) string {
	var script strings.Builder
	script.WriteString(`(() => {"use strict"; if (window[Symbol.for("rpa")]) return;` + "\n" + core.source)
	script.WriteString("const rpa = " + core.exports() + ";\nstart({core: () => rpa,\n")
	for _, m := range modules {
		script.WriteString(m.name + ": () => {\n" + m.source + "\nreturn " + m.exports() + "; },\n")
	}
	script.WriteString("}, () => { const module = {};\n" + selectorEngines + "\n")
	for _, name := range wrappedInEngines {
		fmt.Fprintf(&script, "%s = engineWrappers.%[1]s(%[1]s);\n", name)
	}
	script.WriteString("return module.exports; }, '" + channel + "'); })()")
	return script.String()
}
