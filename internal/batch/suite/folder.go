package suite

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

// reportFiles are what Options.Report writes at the top of the results folder. The last is for tables only.
var reportFiles = []string{"results.json", "junit.xml", "report.html", "rows.csv"}

// refuseTableInReports keeps a table that is named rows.csv from being overwritten by the report of that name.
func (p *plan) refuseTableInReports(out string) error {
	for _, g := range p.groups {
		for _, name := range reportFiles {
			if g.rows != nil && strings.EqualFold(safefile.Real(g.rows.Path), safefile.Real(filepath.Join(out, name))) {
				return fault.BadUsage("the table %s is where this run's report would go", g.rows.Path).WithHint("copy the table elsewhere, or choose another --out")
			}
		}
	}
	return nil
}

var (
	unsafeInName = regexp.MustCompile(`[^\pL\pN_]+`)
	deviceName   = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// folderName is safe on every system, those that ignore letter case included.
func folderName(file string) string {
	stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	name := strings.Trim(fmt.Sprintf("%.50s", unsafeInName.ReplaceAllString(strings.ToLower(stem), "-")), "-")
	if deviceName.MatchString(name) {
		return name + "-flow"
	}
	return cmp.Or(name, "flow")
}

// nameFolders gives each flow a name of its own before any runs, so that the names do not depend on timing.
func (r *run) nameFolders() {
	for _, g := range r.groups {
		g.folder = numbered(folderName(g.flow.File), func(name string) bool {
			info, err := os.Lstat(filepath.Join(r.Out, name))
			return !r.folders[name] && (err != nil || info.IsDir())
		})
		r.folders[g.folder] = true
	}
}

// attemptFolder is one that does not exist yet, so that it holds only files that rpa wrote.
func (r *run) attemptFolder(t task, attempt int) string {
	name := t.folder
	if t.rows != nil {
		name += fmt.Sprintf("/row-%0*d", len(strconv.Itoa(t.size)), t.row())
	}
	if t.repeat() > 1 {
		name += ".repeat-" + strconv.Itoa(t.repeat())
	}
	if attempt > 0 {
		name += ".retry-" + strconv.Itoa(attempt)
	}
	return numbered(name, func(candidate string) bool {
		_, err := os.Lstat(filepath.Join(r.Out, candidate))
		return err != nil && (candidate == name || !r.folders[candidate])
	})
}

func numbered(name string, free func(string) bool) string {
	candidate := name
	for n := 2; !free(candidate); n++ {
		candidate = name + "." + strconv.Itoa(n)
	}
	return candidate
}

func filesUnder(out, dir string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(out), dir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return nil
	})
	return files
}

// eventFile is what an attempt writes as it goes.
var eventFile = regexp.MustCompile(`(^|/)(events\.jsonl|trace\.zip)$|\.(png|jpg|har)$`)

// removeOldResults removes what the last run wrote, and the folders that this leaves empty. Other files belong to the user.
func (r *run) removeOldResults() error {
	left, err := r.journal.Outputs()
	if err != nil {
		return err
	}
	for _, dir := range left.Unlisted {
		left.Files = append(left.Files, slices.DeleteFunc(filesUnder(r.Out, dir), func(file string) bool { return !eventFile.MatchString(file) })...)
	}
	// A root keeps a journal's paths, and any link on their way, inside the folder.
	root, err := os.OpenRoot(r.Out)
	if err != nil {
		return fault.Broken("cannot open %s: %w", r.Out, err)
	}
	defer func() { _ = root.Close() }()
	for _, file := range slices.Concat(left.Files, left.Unlisted) {
		// Remove fails at the first folder that still holds something.
		for file != "." && root.Remove(file) == nil {
			file = path.Dir(file)
		}
	}
	return nil
}
