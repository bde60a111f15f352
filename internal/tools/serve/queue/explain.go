package queue

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/table"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/pkg/result"
)

// explain turns an error from before a run's first step into messages for a caller. The command's own may quote any value, and name flags.
func (q *Queue) explain(err error, flow *catalog.Flow, inputs map[string]any, upload string) []result.Failure {
	failures := secret.Clean(q.Catalog.Redactor(flow, inputs), q.Catalog.Failures(err))
	shorten := func(text string) string {
		if upload == "" {
			return text
		}
		folder := q.Catalog.Shorten(filepath.Dir(upload) + string(filepath.Separator))
		return strings.NewReplacer(folder, "", filepath.ToSlash(folder), "").Replace(text)
	}
	for i := range failures {
		f := &failures[i]
		f.Message, f.File, f.Hint = shorten(f.Message), shorten(f.File), callersHint(shorten(f.Hint))
		if place, hidden := hiddenValue(f.Message, flow); hidden {
			f.Message, f.Hint = place+": the value does not fit, and is not shown", "check it against the input's type"
		}
	}
	return failures
}

// hiddenValue finds a message about a value that is secret or is the server's own, and gives the place that it starts with.
func hiddenValue(message string, flow *catalog.Flow) (place string, hidden bool) {
	if before, after, found := strings.Cut(message, `, column "`); found {
		column, problem, _ := strings.Cut(after, `": `)
		for _, name := range flow.Secret {
			if table.Fold(name) == table.Fold(column) && problem != "the cell is empty" {
				return before + `, column "` + column + `"`, true
			}
		}
	}
	if before, after, found := strings.Cut(message, ": input "); found {
		source, _, _ := strings.Cut(after, ":")
		return before + ": input " + source, slices.Contains(flow.Secret, source) || strings.Contains(source, ", from ")
	}
	return "", false
}

// callersHint replaces advice about flags, which a caller has none of.
func callersHint(hint string) string {
	switch {
	case strings.HasPrefix(hint, "add a column"):
		before, _, _ := strings.Cut(hint, ", or add --input")
		return before + ", or give the input a value"
	case strings.HasPrefix(hint, "add --input") && strings.Contains(hint, ", or set "):
		_, variable, _ := strings.Cut(hint, ", or set ")
		return "set " + variable + " on the server; or, if the flow lists this input, give it a value"
	case strings.HasPrefix(hint, "add --input"):
		return "give it a value"
	case strings.Contains(hint, "--mark-done"):
		return "check on the site whether it went through; then resume the run, and mark it as done or have it run again"
	case strings.Contains(hint, "--resume"):
		return "resume the run to go on with what is left"
	case strings.Contains(hint, "--data"):
		return "upload a table, or put the flow's own in its place"
	case strings.Contains(hint, "--sheet"):
		return "keep only that sheet in the file, or name it under data in the flow"
	}
	return hint
}
