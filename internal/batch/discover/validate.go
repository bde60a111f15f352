package discover

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/spec"
)

// Validate is Flows, and also checks the lock files: those of the flows, and any that the paths name.
func Validate(paths []string, verbs []spec.VerbDef) ([]*spec.Flow, error) {
	flows, err := Flows(paths, verbs)
	mistakes, invalid := errors.AsType[spec.Diagnostics](err)
	if err != nil && !invalid {
		return flows, err
	}
	var owners []string
	for _, path := range paths {
		if owner, isLock := strings.CutSuffix(filepath.Clean(path), lockfile.Suffix); isLock {
			owners = append(owners, owner)
		}
	}
	for _, flow := range flows {
		for ; flow != nil; flow = flow.Session {
			for _, file := range job.WithUsed(flow) {
				owners = append(owners, file.File)
			}
		}
	}
	slices.Sort(owners)
	for _, owner := range slices.Compact(owners) {
		if _, err := lockfile.Read(&spec.Flow{File: owner}); err != nil {
			mistakes = append(mistakes, lockMistake(owner+lockfile.Suffix, err))
		}
	}
	if mistakes != nil {
		return flows, mistakes
	}
	return flows, nil
}

var linePrefix = regexp.MustCompile(`^(?::(\d+))?: `)

// lockMistake moves the path and line that start a lock file's error into their own fields.
func lockMistake(path string, err error) spec.Diagnostic {
	mistake := spec.Diagnostic{File: path, Message: strings.TrimPrefix(err.Error(), path), Hint: fault.From(err).Hint}
	if prefix := linePrefix.FindStringSubmatch(mistake.Message); prefix != nil {
		mistake.Line, _ = strconv.Atoi(prefix[1])
		mistake.Col, mistake.Message = min(mistake.Line, 1), mistake.Message[len(prefix[0]):]
	}
	return mistake
}
