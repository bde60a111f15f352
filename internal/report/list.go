package report

import (
	"fmt"
	"strings"

	"github.com/rpa/rpa/pkg/result"
)

// ListText is what --list prints: a line for each flow or row, and their count.
func ListText(run *result.Run) string {
	var out strings.Builder
	files := map[string]bool{}
	for i := range run.Flows {
		flow := &run.Flows[i]
		files[flow.File] = true
		fmt.Fprintf(&out, "%s: %s\n", printable(flow.File), printable(title(flow)))
	}
	for _, text := range run.Warnings {
		fmt.Fprintf(&out, "warning: %s\n", printable(text))
	}
	return escapeCommands(out.String()) + fmt.Sprintf("%d to run, in %s\n", len(run.Flows), count(len(files), "file"))
}
