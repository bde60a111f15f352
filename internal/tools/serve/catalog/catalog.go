// Package catalog is the served folder's flows, read again when they change.
package catalog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Catalog is safe for concurrent use.
type Catalog struct {
	// Dir is the served folder, as an absolute path. Nothing under Data, which callers can write to, is a flow.
	Dir, Data   string
	Environment string
	Verbs       []spec.VerbDef
	Getenv      func(string) string

	mutex sync.Mutex
	flows []*Flow
	// stamp changes with any YAML file in Dir, and with those in needed, which the flows read.
	stamp  string
	needed []string
}

// Flows lists the flows as they are on the disk now. They are shared and must not be changed.
func (c *Catalog) Flows() ([]*Flow, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	files, err := discover.Files(c.Dir, filepath.Join(c.Dir, safefile.Within(c.Dir, c.Data)))
	if err != nil {
		return nil, fault.Broken("cannot read the flows: %w", err)
	}
	// The stamp is taken first, so that a change during the reading shows the next time.
	stamp := c.stampOf(files)
	if stamp == c.stamp {
		return c.flows, nil
	}
	found, err := discover.Each(c.Environment, files, c.Verbs)
	if err != nil {
		return nil, fault.Broken("cannot read the flows: %w", err)
	}
	c.flows, c.stamp = nil, stamp
	parts := partsOfBroken(found)
	for _, each := range found {
		if each.Flow == nil || each.Flow.Schedule != nil || !parts[each.Path] {
			c.flows = append(c.flows, c.describe(each))
		}
		c.needed = append(c.needed, filesRead(each.Flow)...)
		for _, mistake := range each.Mistakes {
			c.needed = append(c.needed, mistake.File)
		}
	}
	slices.Sort(c.needed)
	c.needed = slices.Compact(c.needed)
	return c.flows, nil
}

// partsOfBroken finds in their text the flows that broken ones use. A typo in a flow must not let callers start a part of it alone.
func partsOfBroken(found []discover.Found) map[string]bool {
	named, parts := regexp.MustCompile(`\b(?:use|session|flow|path): *["']?([^\n"',{}#]+\.ya?ml)`), map[string]bool{}
	comment := regexp.MustCompile(`(?m)(^|\s)#.*`)
	for _, each := range found {
		if each.Flow != nil {
			continue
		}
		text, _ := os.ReadFile(each.Path) // Its mistakes say if it cannot be read.
		for _, match := range named.FindAllSubmatch(comment.ReplaceAll(text, nil), -1) {
			parts[filepath.Join(filepath.Dir(each.Path), string(match[1]))] = true
		}
	}
	return parts
}

func (c *Catalog) stampOf(files []string) string {
	var stamp strings.Builder
	// An rpa.yaml may appear in any folder above a flow.
	var projects []string
	seen := map[string]bool{}
	for _, file := range files {
		for dir := filepath.Dir(file); !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir], projects = true, append(projects, safefile.ProjectIn(dir))
		}
	}
	for _, path := range slices.Concat(files, projects, c.needed) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	return stamp.String() + "."
}

// withRelated is a flow, its session, and those that they use. The flow may be nil.
func withRelated(flow *spec.Flow) (flows []*spec.Flow) {
	for ; flow != nil; flow = flow.Session {
		flows = append(flows, job.WithUsed(flow)...)
	}
	return flows
}

func filesRead(flow *spec.Flow) (files []string) {
	for _, each := range withRelated(flow) {
		files = append(append(files, each.File), each.ProjectFiles...)
	}
	return files
}

// Find gives the flow with this path from the folder, or nil. A caller's text is only compared, and never opened.
func (c *Catalog) Find(file string) (*Flow, error) {
	flows, err := c.Flows()
	return Named(flows, file), err
}

// Named is Find in a list.
func Named(flows []*Flow, file string) *Flow {
	if at := slices.IndexFunc(flows, func(flow *Flow) bool { return flow.File == file }); at >= 0 {
		return flows[at]
	}
	return nil
}

// Shorten takes the served folder off the paths in a text.
func (c *Catalog) Shorten(text string) string {
	return strings.ReplaceAll(text, c.Dir+string(filepath.Separator), "")
}

// Failures lists the mistakes in an error, with short paths.
func (c *Catalog) Failures(err error) []result.Failure {
	mistakes, several := errors.AsType[spec.Diagnostics](err)
	failures := []result.Failure{}
	if !several {
		failures = append(failures, *fault.From(err).Failure())
	}
	for _, d := range mistakes {
		failures = append(failures, result.Failure{Message: d.Message, File: d.File, Line: d.Line, Col: d.Col, Width: d.Width, Snippet: d.Snippet, Hint: d.Hint})
	}
	for i := range failures {
		f := &failures[i]
		f.Message, f.File, f.Hint = c.Shorten(f.Message), filepath.ToSlash(c.Shorten(f.File)), c.Shorten(f.Hint)
	}
	return failures
}
