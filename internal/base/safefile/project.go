package safefile

import (
	"path/filepath"
	"slices"
	"strings"
)

// ProjectFile is the name of the file that holds a project's defaults.
const ProjectFile = "rpa.yaml"

var projectFiles = []string{ProjectFile, "rpa.yml"}

// IsProjectFile reports whether a path has one of the project file's names.
func IsProjectFile(path string) bool {
	return slices.Contains(projectFiles, strings.ToLower(filepath.Base(path)))
}

// ProjectIn is the project file in this folder itself, or "".
func ProjectIn(dir string) string {
	for _, name := range projectFiles {
		if path := filepath.Join(dir, name); IsFile(path) {
			return path
		}
	}
	return ""
}

// FindProject is the project file in this folder or the nearest one above it, or "". It is relative if dir is.
func FindProject(dir string) string {
	for ; ; dir = filepath.Join(dir, "..") {
		if path := ProjectIn(dir); path != "" {
			return path
		}
		if absolute, err := filepath.Abs(dir); err != nil || filepath.Dir(absolute) == absolute {
			return ""
		}
	}
}
