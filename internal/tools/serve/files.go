package serve

import (
	"bytes"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/queue"
)

// maxListedFiles bounds a run's list of files. The others can still be fetched by their paths.
const maxListedFiles = 1000

// listFiles gives the reports, and then what the flow has made here or on workers.
func listFiles(dir string, fetched []string) []api.File {
	files := []api.File{}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return files // The run never started.
	}
	defer func() { _ = root.Close() }()
	add := func(name string) {
		if file, info := openServed(root, name); file != nil {
			files = append(files, api.File{Path: name, Size: info.Size()})
			_ = file.Close()
		}
	}
	for _, name := range slices.Concat([]string{report.HTMLFile, report.RowsFile, report.ResultsFile, report.JUnitFile}, fetched[:min(len(fetched), maxListedFiles)]) {
		add(name)
	}
	_ = fs.WalkDir(root.FS(), queue.WorkFolder, func(name string, _ fs.DirEntry, _ error) error {
		if len(files) >= maxListedFiles {
			return fs.SkipAll
		}
		add(name)
		return nil
	})
	return files
}

// openServed gives nil for what callers do not get: folders, hidden files, the journal, and a saved login.
// The root keeps a path, and any link on its way, inside the run's folder.
func openServed(root *os.Root, name string) (*os.File, fs.FileInfo) {
	if !fs.ValidPath(name) || strings.Contains("/"+name, "/.") || strings.ContainsAny(name, `\`) || strings.EqualFold(name, journal.File) {
		return nil, nil
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, nil
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && !isSavedLogin(file) {
		return file, info
	}
	_ = file.Close()
	return nil, nil
}

// isSavedLogin knows the file of save_state by its start, as it may have any name.
func isSavedLogin(file io.ReaderAt) bool {
	start := make([]byte, 64)
	size, _ := file.ReadAt(start, 0)
	return bytes.HasPrefix(bytes.Join(bytes.Fields(start[:size]), nil), []byte(`{"cookies":`))
}

func (s *Server) getFile(w http.ResponseWriter, r *http.Request) (any, error) {
	run, _, err := s.queue.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	name, missing := r.PathValue("path"), api.Refuse(http.StatusNotFound, "the run has no such file")
	root, err := os.OpenRoot(s.queue.ResultsDir(run.ID))
	if err != nil {
		return nil, missing
	}
	defer func() { _ = root.Close() }()
	file, info := openServed(root, name)
	if file == nil {
		return nil, missing
	}
	defer func() { _ = file.Close() }()
	// Only our own report, which has a policy of its own, may run as this origin. Any other file may be a site's.
	kind := "text/html; charset=utf-8"
	if name != report.HTMLFile {
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
		kind = map[string]string{".png": "image/png", ".jpg": "image/jpeg", ".json": "application/json"}[strings.ToLower(path.Ext(name))]
	}
	if kind == "" {
		kind = "application/octet-stream"
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	}
	w.Header().Set("Content-Type", kind)
	http.ServeContent(w, r, "", info.ModTime(), file)
	return nil, nil
}
