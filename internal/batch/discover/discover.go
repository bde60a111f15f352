// Package discover finds and loads the flows that paths and folders name.
package discover

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/pkg/spec"
)

// candidate is a file that may be a flow.
type candidate struct {
	path, real string
	// named is true for a file given by its own path, which is never skipped.
	named bool
	flow  *spec.Flow
	err   error
}

// Flows loads the named flows, and those under the named folders. In a folder it skips YAML that is
// clearly not a flow, flows that another one names in use or session, and the given table files.
//
// Where flows are invalid it returns the valid ones, and every mistake as
// [spec.Diagnostics]. Any other error is a usage fault.
func Flows(paths []string, verbs []spec.VerbDef, tables ...string) ([]*spec.Flow, error) {
	return FlowsIn("", paths, verbs, tables...)
}

// FlowsIn is Flows in one of the environments of rpa.yaml.
func FlowsIn(environment string, paths []string, verbs []spec.VerbDef, tables ...string) ([]*spec.Flow, error) {
	loader, err := spec.NewLoader(verbs)
	if err != nil {
		return nil, err
	}
	return FlowsBy(loader.InEnvironment(environment), paths, verbs, tables...)
}

// FlowsBy is Flows with a loader for those verbs.
func FlowsBy(loader *spec.Loader, paths []string, verbs []spec.VerbDef, tables ...string) ([]*spec.Flow, error) {
	candidates, err := list(paths)
	if err != nil {
		return nil, err
	}
	if err := load(candidates, loader); err != nil {
		return nil, err
	}
	support := supportFiles(candidates)
	for _, data := range tables {
		support[safefile.Real(data)] = true
	}
	var flows []*spec.Flow
	var mistakes spec.Diagnostics
	for _, c := range candidates {
		switch {
		case !c.named && support[c.real]:
		case c.err == nil:
			flows = append(flows, c.flow)
		case c.named && slices.Contains(tableExtensions, strings.ToLower(filepath.Ext(c.path))):
			mistakes = append(mistakes, spec.Diagnostic{File: c.path, Message: "this is a table, not a flow", Hint: "give it to rpa run as --data " + suggest.ShellWord(c.path)})
		case c.named && isRecording(c.path):
			mistakes = append(mistakes, spec.Diagnostic{File: c.path, Message: "this is a recording, not a flow", Hint: "make a flow of it with rpa import " + suggest.ShellWord(c.path)})
		case c.named || meantAsFlow(c.path, verbs):
			mistakes = append(mistakes, diagnosticsOf(c)...)
		}
	}
	switch {
	case mistakes != nil:
		return flows, Distinct(mistakes)
	case flows == nil:
		return nil, fault.BadUsage("no flow found in %s", strings.Join(paths, ", ")).WithHint("a flow is a .yaml or .yml file with `steps`; `rpa init` writes a first one")
	}
	return flows, nil
}

// Found is a flow in a folder: either valid, or with its mistakes.
type Found struct {
	Path     string
	Flow     *spec.Flow
	Mistakes spec.Diagnostics
}

// Each is FlowsIn for the Files of a folder, with every mistake beside the flow that it breaks.
// It keeps a flow with a schedule even where another one uses it, since the schedule would otherwise never start.
func Each(environment string, files []string, verbs []spec.VerbDef) (found []Found, _ error) {
	var candidates []*candidate
	for _, path := range files {
		candidates = append(candidates, &candidate{path: path, real: safefile.Real(path)})
	}
	loader, err := spec.NewLoader(verbs)
	if err == nil {
		err = load(candidates, loader.InEnvironment(environment))
	}
	if err != nil {
		return nil, err
	}
	support := supportFiles(candidates)
	for _, c := range candidates {
		switch {
		case support[c.real] && (c.err != nil || c.flow.Schedule == nil):
		case c.err == nil:
			found = append(found, Found{Path: c.path, Flow: c.flow})
		case meantAsFlow(c.path, verbs):
			found = append(found, Found{Path: c.path, Mistakes: diagnosticsOf(c)})
		}
	}
	return found, nil
}

// Files lists the files under a folder that may be flows, and reads none. It leaves out skip, and any folder below that cannot be read.
func Files(dir, skip string) (paths []string, err error) {
	err = walk(dir, func(folder string, err error) bool { return folder == skip || err != nil }, func(path string) { paths = append(paths, path) })
	return paths, err
}

func list(paths []string) ([]*candidate, error) {
	var candidates []*candidate
	seen := map[string]*candidate{}
	add := func(path string, named bool) {
		c := &candidate{path: filepath.Clean(path), real: safefile.Real(path)}
		if seen[c.real] == nil {
			seen[c.real], candidates = c, append(candidates, c)
		}
		seen[c.real].named = seen[c.real].named || named
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, noSuchPath(path)
		case err == nil && info.IsDir():
			err = walk(path, nil, func(path string) { add(path, false) })
		case err == nil && !isProjectFile(path):
			add(path, true)
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fault.BadUsage("cannot read %s: %v", pathErr.Path, pathErr.Err)
		}
	}
	return candidates, nil
}

func noSuchPath(path string) error {
	entries, _ := os.ReadDir(filepath.Dir(path))
	var neighbours []string
	for _, entry := range entries {
		if entry.IsDir() || isYAML(entry.Name()) {
			neighbours = append(neighbours, entry.Name())
		}
	}
	missing := fault.BadUsage("there is no flow or folder at %s", path)
	if strings.Contains(filepath.Base(path), "=") {
		return missing.WithHint("each input needs a flag of its own: --input %s", suggest.ShellWord(path))
	}
	for _, name := range []string{filepath.Base(path), filepath.Base(path) + ".yaml"} {
		if near := suggest.Closest(name, neighbours); near != "" {
			return missing.WithHint("did you mean %s?", filepath.Join(filepath.Dir(path), near))
		}
	}
	return missing
}

// walk asks leaveOut, which may be nil, of each folder below root, and again if it cannot be read.
func walk(root string, leaveOut func(folder string, err error) bool, found func(path string)) error {
	// The separator makes a root that is a link count as its folder.
	root += string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.Base(path)
		switch {
		case path != root && leaveOut != nil && entry.IsDir() && leaveOut(path, err):
			return filepath.SkipDir
		case err != nil || path == root:
			return err
		case entry.IsDir() && (name[0] == '.' || name == "node_modules" || name == "rpa-results" || journal.Exists(path)):
			return filepath.SkipDir
		case !entry.IsDir() && name[0] != '.' && isYAML(name) && !isProjectFile(name):
			found(path)
		}
		return nil
	})
}

func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// isProjectFile holds for named files too, since a shell's * takes in everything.
func isProjectFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	unlocked, locked := strings.CutSuffix(name, ".lock")
	return safefile.IsProjectFile(path) || locked && isYAML(unlocked)
}

func load(candidates []*candidate, loader *spec.Loader) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range candidates {
		group.Go(func() error {
			c.flow, c.err = loader.Load(c.path)
			return nil
		})
	}
	return group.Wait()
}

// supportFiles are those that a flow takes as its session, its table or its settings, or through use.
func supportFiles(candidates []*candidate) map[string]bool {
	support := map[string]bool{}
	for _, c := range candidates {
		if c.err != nil {
			continue
		}
		for _, file := range c.flow.ProjectFiles {
			support[safefile.Real(file)] = true
		}
		if c.flow.Data != nil {
			support[safefile.Real(c.flow.Data.File)] = true
		}
		if c.flow.Session != nil {
			support[safefile.Real(c.flow.Session.File)] = true
		}
		for _, used := range job.WithUsed(c.flow)[1:] {
			support[safefile.Real(used.File)] = true
		}
	}
	return support
}

func diagnosticsOf(c *candidate) spec.Diagnostics {
	if mistakes, ok := errors.AsType[spec.Diagnostics](c.err); ok {
		return mistakes
	}
	return spec.Diagnostics{{File: c.path, Message: c.err.Error()}}
}

// Distinct removes repeats, so that a mistake in a shared file is reported once.
func Distinct(mistakes spec.Diagnostics) spec.Diagnostics {
	seen := map[spec.Diagnostic]bool{}
	return slices.DeleteFunc(mistakes, func(d spec.Diagnostic) bool {
		again := seen[d]
		seen[d] = true
		return again
	})
}
