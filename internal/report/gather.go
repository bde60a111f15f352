package report

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/result"
)

// gather makes a part's paths relative to out, after copying its flows' files into out's folder of this name.
// A part that already lies inside out is not copied.
func gather(out string, p part, folder string) error {
	if inside := safefile.Within(out, p.dir); inside != "" {
		for _, file := range localPaths(p.run) {
			*file = path.Join(inside, *file)
		}
		return nil
	}
	// A results folder may come from elsewhere, so its paths and links must not lead out of it.
	source, err := os.OpenRoot(p.dir)
	if err != nil {
		return fault.BadUsage("cannot read %s: %w", p.dir, safefile.Cause(err))
	}
	defer func() { _ = source.Close() }()
	c := copier{source: source.FS(), to: filepath.Join(out, folder), done: map[string]bool{}}
	for _, file := range localPaths(p.run) {
		if !filepath.IsLocal(*file) || path.Clean(*file) == "." {
			*file = ""
			continue
		}
		if err := fs.WalkDir(c.source, path.Clean(*file), c.visit); err != nil {
			return err
		}
		*file = path.Join(folder, *file)
	}
	return nil
}

func filesAreRemote(flow *result.Flow) bool { return flow.Worker != nil && flow.Worker.Out != "" }

// localPaths points at every path of a run that is relative to its results folder.
func localPaths(run *result.Run) []*string {
	var paths []*string
	add := func(file *string) {
		if *file != "" {
			paths = append(paths, file)
		}
	}
	addFailure := func(failure *result.Failure) {
		if failure != nil {
			add(&failure.Screenshot)
		}
	}
	addFailure(run.Error)
	for i := range run.Flows {
		flow := &run.Flows[i]
		if filesAreRemote(flow) {
			continue
		}
		for j := range flow.Files {
			add(&flow.Files[j])
		}
		add(&flow.Dir)
		addFailure(flow.Error)
		for j := range flow.EarlierFailures {
			addFailure(&flow.EarlierFailures[j])
		}
		for _, step := range flow.Steps {
			addFailure(step.Error)
			for j := range step.Pictures {
				add(&step.Pictures[j].Path)
			}
			for j := range step.ModelCalls {
				add(&step.ModelCalls[j].Picture)
			}
		}
	}
	return paths
}

type copier struct {
	source fs.FS
	to     string
	done   map[string]bool
}

// visit passes over what is missing, since an artifact may have been trimmed to its results.json.
func (c copier) visit(name string, entry fs.DirEntry, _ error) error {
	if entry == nil || !entry.Type().IsRegular() || c.done[name] {
		return nil
	}
	c.done[name] = true
	file, err := c.source.Open(name)
	if err != nil {
		return fault.BadUsage("cannot read %s: %w", name, safefile.Cause(err))
	}
	defer func() { _ = file.Close() }()
	copied := filepath.Join(c.to, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(copied), 0o755); err != nil {
		return unwritable(copied, err)
	}
	return replace(copied, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}
