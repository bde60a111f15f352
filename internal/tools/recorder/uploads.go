package recorder

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rpa/rpa/internal/tools/flowfile"
)

// keepFiles copies an upload's files beside the flow, since a page is told a file's bytes but not its folder.
// A step whose files could not be copied stays marked as missing.
func (r *recorder) keepFiles(files *report) {
	at := slices.IndexFunc(r.steps, func(s *step) bool { return s.verb == "upload" && s.report.Upload == files.Upload })
	if at < 0 || len(r.steps[at].report.Texts) != len(files.Contents) {
		return
	}
	var copies []string
	for i, name := range r.steps[at].report.Texts {
		kept, err := keepCopy(r.file.path, name, files.Contents[i])
		if err != nil {
			return
		}
		copies = append(copies, kept)
	}
	r.steps[at].files = &copies
}

// keepCopy gives the copy's path from the flow's folder. The file keeps its name, which the site sees,
// so another of the same name goes into a numbered folder.
func keepCopy(flow, name string, content []byte) (string, error) {
	// A script can give a file any name.
	if name == "." || name != filepath.Base(name) || !filepath.IsLocal(name) {
		return "", fs.ErrInvalid
	}
	folder := filepath.Base(flow) + "-files"
	for kept, n := path.Join(folder, name), 2; ; kept, n = path.Join(folder, strconv.Itoa(n), name), n+1 {
		whole := filepath.Join(filepath.Dir(flow), kept)
		switch there, err := os.ReadFile(whole); {
		case errors.Is(err, fs.ErrNotExist):
			return kept, flowfile.Replace(whole, string(content))
		case err != nil || bytes.Equal(there, content):
			return kept, err
		}
	}
}
