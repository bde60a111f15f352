package discover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/pkg/spec"
)

// tableExtensions leaves out JSON and YAML, in which flows are written too.
var tableExtensions = []string{".csv", ".tsv", ".xlsx", ".jsonl"}

var flowKeys = []string{"steps", "finally", "handlers", "inputs", "outputs", "base_url", "session", "goto"}

// otherToolsKeys stand beside a name in the files of GitHub Actions, Docker Compose and Helm.
var otherToolsKeys = []string{"jobs", "runs", "services", "apiVersion"}

// meantAsFlow is false only for valid YAML that has no flow keys and no list of steps. A name counts, except in another tool's file.
func meantAsFlow(path string, verbs []spec.VerbDef) bool {
	top := topOf(path)
	if top == nil {
		return true
	}
	if top.Kind != yaml.MappingNode {
		return top.Kind != yaml.SequenceNode || startWithVerbs(top, verbs)
	}
	named, anothers := false, false
	for i := 0; i+1 < len(top.Content); i += 2 {
		key := top.Content[i].Value
		if slices.Contains(flowKeys, key) || suggest.Closest(key, flowKeys[:1]) != "" || startWithVerbs(top.Content[i+1], verbs) {
			return true
		}
		named, anothers = named || key == "name", anothers || slices.Contains(otherToolsKeys, key)
	}
	return named && !anothers
}

// startWithVerbs tells a list of steps from a table, one of whose columns may have a verb's name too.
func startWithVerbs(list *yaml.Node, verbs []spec.VerbDef) bool {
	return list.Kind == yaml.SequenceNode && slices.ContainsFunc(list.Content, func(item *yaml.Node) bool {
		if item.Kind != yaml.MappingNode || len(item.Content) != 2 {
			return false
		}
		name := item.Content[0].Value
		return name == spec.VerbUse || slices.ContainsFunc(verbs, func(verb spec.VerbDef) bool { return verb.Name == name })
	})
}

// isRecording holds for what rpa import reads: a Selenium IDE project, or JSON with the title and steps of Chrome's Recorder.
func isRecording(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".json" {
		return extension == ".side"
	}
	var recording struct {
		Title string
		Steps []struct{ Type string }
	}
	top := topOf(path)
	return top != nil && top.Decode(&recording) == nil && recording.Title != "" && len(recording.Steps) > 0 && recording.Steps[0].Type != ""
}

// topOf gives the top of a file's YAML, or nil where there is none that can be read.
func topOf(path string) *yaml.Node {
	const largest = 16 << 20
	if info, err := os.Stat(path); err != nil || info.Size() > largest || !info.Mode().IsRegular() {
		return nil
	}
	var document yaml.Node
	if text, err := os.ReadFile(path); err != nil || yaml.Unmarshal(text, &document) != nil || len(document.Content) != 1 {
		return nil
	}
	return document.Content[0]
}
