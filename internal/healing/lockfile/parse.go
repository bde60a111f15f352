package lockfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/base/fault"
)

const header = "# Written by rpa from passing runs. Commit it with the flow; `rpa heal` reviews its heals.\n"

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7}|={7})(\s|$)`)

// parse reads a lock's bytes. An empty file is an empty lock.
func parse(path string, content []byte) (document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return document{}, damaged(path, "it is not text")
	}
	if at := conflictMarker.FindIndex(text); at != nil {
		return document{}, fault.BadUsage("%s:%d: the lock file holds a merge conflict", path, 1+bytes.Count(text[:at[0]], []byte("\n"))).
			WithHint("keep either side (git checkout --ours %s); the next passing run adds what is missing", path)
	}
	var doc document
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(&doc)
	switch {
	case errors.Is(err, io.EOF):
		return document{}, nil
	case doc.Version > Version:
		return document{}, fault.BadUsage("%s: the lock file has version %d, and this rpa reads up to version %d", path, doc.Version, Version).
			WithHint("upgrade rpa to the release that wrote it")
	case err != nil:
		return document{}, unreadable(path, err)
	case doc.Version < 1:
		return document{}, damaged(path, "it has no version")
	case !errors.Is(decoder.Decode(&yaml.Node{}), io.EOF):
		return document{}, damaged(path, "it holds more than one document")
	}
	for i, entry := range doc.Steps {
		if problem := entry.problem(); problem != "" {
			return document{}, damaged(path, fmt.Sprintf("entry %d %s", i+1, problem))
		}
	}
	return doc, nil
}

func (e *Entry) problem() string {
	if e == nil || e.Key == "" || e.Hash == "" {
		return "lacks its key or hash"
	}
	for _, element := range e.Targets {
		if element.empty() || element.Fingerprint != nil && element.Fingerprint.Role == "" {
			return "has an empty target"
		}
		for _, heal := range element.Heals {
			if heal == nil || !heal.To.Locates() || heal.Fingerprint.Role == "" {
				return "has a heal without its locator or fingerprint"
			}
		}
	}
	for _, goal := range e.Goals {
		if goal == nil || goal.Until+goal.ConfirmingText == "" {
			return "has a goal without its postcondition"
		}
	}
	return ""
}

var (
	faultyLine = regexp.MustCompile(`line (\d+):`)
	unknownKey = regexp.MustCompile(`field (\S+) not found`)
)

// unreadable keeps the place from the YAML library's message, and none of its wording.
func unreadable(path string, err error) error {
	first, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:\n"), "\n")
	if line := faultyLine.FindStringSubmatch(first); line != nil {
		path += ":" + line[1]
	}
	if key := unknownKey.FindStringSubmatch(first); key != nil {
		return damaged(path, fmt.Sprintf("%q is not one of its keys", key[1]))
	}
	return damaged(path, "this is not what rpa writes there")
}

func damaged(place, why string) error {
	return fault.BadUsage("%s: the lock file is damaged: %s", place, why).
		WithHint("restore it from version control, or delete it and the next passing run writes a new one")
}

// encode has a blank line before each entry, which is easier to read and to merge.
func encode(entries []*Entry) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(document{Version: Version, Steps: entries}); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	return append([]byte(header), bytes.ReplaceAll(out.Bytes(), []byte("\n  - step: "), []byte("\n\n  - step: "))...), nil
}
