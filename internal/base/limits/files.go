package limits

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

// CheckRead refuses a path that leads out of the folder, or to a file that is hidden or holds secrets.
// Hidden files include .env, .git and the configuration that holds these limits.
func (l *Limits) CheckRead(path string) error { return l.checkPath(path, false) }

// CheckWrite also refuses rpa.yaml, from which the next server would take its limits.
func (l *Limits) CheckWrite(path string) error { return l.checkPath(path, true) }

func (l *Limits) checkPath(path string, writes bool) error {
	if l == nil {
		return nil
	}
	// Some callers clean a path first, and link/.. then means another place.
	for _, target := range []string{resolve(path), resolve(filepath.Clean(path))} {
		inside, err := filepath.Rel(l.Dir, target)
		if target == "" || err != nil || !filepath.IsLocal(inside) {
			return fault.Failed("%s leads outside the project's folder", path).WithHint("files stay inside the folder that rpa mcp was started on, also through links")
		}
		hidden := inside != "." && strings.Contains("/"+filepath.ToSlash(inside), "/.")
		private := slices.ContainsFunc(l.Private, func(file string) bool { return strings.EqualFold(file, target) })
		switch {
		case hidden || private || strings.EqualFold(filepath.Ext(target), ".env"):
			return fault.Failed("%s is hidden or holds secrets, so it is not allowed", path).WithHint("use a secret by its name, as in ${{ secrets.NAME }}")
		case writes && safefile.IsProjectFile(target):
			return fault.Failed("%s holds the project's settings, which only a person may change", path).WithHint("put the setting into the flow")
		}
	}
	return nil
}

// resolve follows a path's links as the system would. It gives nothing for a link to a missing file, which a write would create.
func resolve(path string) string {
	const separator = string(filepath.Separator)
	if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
		path = safefile.Abs(".") + separator + path
	}
	volume := filepath.VolumeName(path)
	at := volume + separator
	for name := range strings.SplitSeq(path[len(volume):], separator) {
		at = filepath.Join(at, name)
		if info, err := os.Lstat(at); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			if at, err = filepath.EvalSymlinks(at); err != nil {
				return ""
			}
		}
	}
	return at
}
