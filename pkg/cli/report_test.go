package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/schemas"
)

func init() {
	scriptCommands["sameflows"] = cmdSameFlows
}

// sameflows DIR DIR: both results folders are valid, and hold the same flows and rows with the same endings.
func cmdSameFlows(ts *testscript.TestScript, _ bool, dirs []string) {
	if want, got := checkedFlows(ts, dirs[0]), checkedFlows(ts, dirs[1]); !slices.Equal(got, want) {
		ts.Fatalf("%s holds %q, and %s holds %q", dirs[0], want, dirs[1], got)
	}
}

// checkedFlows lists the flows of a folder whose results fit the schema and name only files that are there.
func checkedFlows(ts *testscript.TestScript, dir string) []string {
	dir = ts.MkAbs(dir)
	document, err := jsonvalue.FromJSON([]byte(ts.ReadFile(filepath.Join(dir, report.ResultsFile))))
	ts.Check(err)
	ts.Check(jsonschema.MustCompileString("mem:///results.json", string(schemas.Results())).Validate(document))
	run, err := report.Read(dir)
	ts.Check(err)
	var flows []string
	for _, flow := range run.Flows {
		ts.ReadFile(filepath.Join(dir, flow.Dir, "events.jsonl"))
		for _, step := range flow.Steps {
			for _, picture := range step.Pictures {
				_, err := os.Stat(filepath.Join(dir, picture.Path))
				ts.Check(err)
			}
		}
		key := ""
		if flow.Key != nil {
			key = *flow.Key
		}
		flows = append(flows, fmt.Sprint(flow.File, " ", key, " ", flow.Status))
	}
	slices.Sort(flows)
	return flows
}
