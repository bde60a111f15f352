package safefile

import (
	"os"
	"path/filepath"
)

// Abs is the absolute form of a path, or the path itself where the working directory is unknown.
func Abs(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Real is Abs with symbolic links resolved, so that every path to one file gives the same result. The file need not exist.
func Real(path string) string {
	path = Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Within is path relative to dir, with forward slashes, or "" where it lies outside dir.
func Within(dir, path string) string {
	relative, err := filepath.Rel(Real(dir), Real(path))
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// IsFile reports whether the path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
