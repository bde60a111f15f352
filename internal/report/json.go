package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
)

// JSON writes the run as results.json holds it.
func JSON(w io.Writer, run *result.Run) error {
	return jsonvalue.WriteJSON(w, normalized(run), "  ")
}

// normalized is the run as the schema promises it, with empty lists where Go has nil.
func normalized(run *result.Run) *result.Run {
	whole := *run
	whole.Version = result.Version
	whole.Flows = append([]result.Flow{}, run.Flows...)
	for i := range whole.Flows {
		flow := &whole.Flows[i]
		flow.Outputs = encodable(flow.Outputs)
		if flow.Steps == nil {
			flow.Steps = []result.Step{}
		}
	}
	return &whole
}

// encodable spells out what JSON cannot hold, such as 1/0, so that one output cannot keep the results from being written.
func encodable(outputs map[string]any) map[string]any {
	safe := make(map[string]any, len(outputs))
	for name, value := range outputs {
		if _, err := json.Marshal(value); err != nil {
			value = fmt.Sprint(value)
		}
		safe[name] = value
	}
	return safe
}

func valueText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return jsonvalue.JSON(value)
}

func outputNames(flows []result.Flow) []string {
	names := map[string]bool{}
	for i := range flows {
		for name := range flows[i].Outputs {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Read loads the run in a results folder. Where there is none, the error wraps fs.ErrNotExist.
func Read(dir string) (*result.Run, error) {
	path := filepath.Join(dir, ResultsFile)
	file, err := os.Open(path)
	if err != nil {
		failure := fault.BadUsage("cannot read %s: %w", path, safefile.Cause(err))
		if !errors.Is(err, fs.ErrPermission) {
			failure = failure.WithHint("name a folder that `rpa run --out` wrote, such as rpa-results")
		}
		return nil, failure
	}
	defer func() { _ = file.Close() }()

	var run result.Run
	decoder := json.NewDecoder(file)
	decoder.UseNumber() // An output keeps every digit.
	// A field of another type does not stop the decoder, so a newer file still gives its version.
	err = decoder.Decode(&run)
	switch {
	case run.Version > result.Version:
		return nil, fault.BadUsage("%s is in format version %d, and this rpa reads up to version %d", path, run.Version, result.Version).
			WithHint("upgrade rpa to the release that wrote it")
	case err != nil || run.Version < 1 || run.Status == "":
		return nil, fault.BadUsage("%s is cut short, or is not the results of an rpa run", path).
			WithHint("download it again, or repeat the run")
	}
	return &run, nil
}
