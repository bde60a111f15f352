package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

const version = 1

// Flow says whose rows a folder of the ledger holds, and what they mean.
type Flow struct {
	// Folder is the name of the flow's folder in the ledger, and File the flow's path.
	Folder, File string
	// By says what identifies a row, and Site is the base URL.
	By, Site string
}

// header is flow.json.
type header struct {
	Version int `json:"rpa_ledger"`
	// File is the flow's path from the ledger's root.
	File string `json:"file"`
	By   string `json:"by"`
	Site string `json:"site"`
}

// readHeader gives the zero header for a folder that has none.
func readHeader(dir string) (h header, err error) {
	path := filepath.Join(dir, headerFile)
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return h, nil
	case err != nil:
		return h, unusable(dir, err)
	case json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &h) != nil || h.Version < 1:
		return h, fault.BadUsage("%s is damaged, or is not part of a ledger", path).WithHint("restore it from a backup, or choose another folder with --ledger")
	case h.Version > version:
		return h, fault.BadUsage("%s has format %d, and this rpa reads up to %d", path, h.Version, version).WithHint("use the newer rpa that wrote it")
	}
	return h, nil
}

// flowPath is where the header's flow was at its last run.
func (h header) flowPath(root string) string {
	if filepath.IsAbs(h.File) {
		return h.File
	}
	return filepath.Join(root, h.File)
}

// checkOwner refuses a second flow of the same name, which would skip the first one's rows. A flow that has moved keeps its folder.
func (l *Ledger) checkOwner(flow Flow, rows []string) error {
	h, err := readHeader(l.dir)
	if err != nil {
		return err
	}
	if h.Version == 0 {
		return l.refuseRenamed(flow, rows)
	}
	other := h.flowPath(filepath.Dir(l.dir))
	if safefile.IsFile(other) && safefile.Real(other) != safefile.Real(flow.File) {
		return fault.BadUsage("%s holds the rows of %s, not of %s", l.dir, other, flow.File).
			WithHint("if they are two jobs, rename one file or give it another --ledger; if the flow has moved, delete the old copy, or change \"file\" in %s", l.path(headerFile))
	}
	return nil
}

// refuseRenamed notices a flow whose rows are in another folder of the ledger, and would all look new: its file was
// renamed, or a server, which names the folder by the flow's path, now serves a folder above or below the earlier one.
func (l *Ledger) refuseRenamed(flow Flow, rows []string) error {
	root := filepath.Dir(l.dir)
	folders, _ := os.ReadDir(root) // A new ledger has none.
	for _, folder := range folders {
		dir := filepath.Join(root, folder.Name())
		h, err := readHeader(dir)
		if err != nil || h.Version == 0 || dir == l.dir {
			continue
		}
		if log, err := os.Stat(filepath.Join(dir, logFile)); err == nil && log.Size() > 0 && samePlace(h.flowPath(root), flow.File) {
			return fault.BadUsage("the ledger knows %s as %s, and now it would be %s, so all of its rows would look new", flow.File, folder.Name(), flow.Folder).
				WithHint("serve the same folder of flows as before, or rename %s to %s", dir, l.dir)
		}
		if h.By != flow.By || safefile.IsFile(h.flowPath(root)) {
			continue
		}
		wanted, shared := newIndex(rows).latest, false
		_, _ = readLog(filepath.Join(dir, logFile), func(key attemptKey, _ item) {
			_, ours := wanted[key.row]
			shared = shared || ours
		})
		if shared {
			return fault.BadUsage("%s is new to the ledger, but some of its rows were sent by %s, which is gone", flow.File, h.flowPath(root)).
				WithHint("if the flow was renamed, rename %s to %s; if it is another job, move %[1]s out of the ledger", dir, l.dir)
		}
	}
	return nil
}

// samePlace follows links to folders but not to the files, as two links to one flow may be two jobs.
func samePlace(a, b string) bool {
	return filepath.Base(a) == filepath.Base(b) && safefile.Real(filepath.Dir(a)) == safefile.Real(filepath.Dir(b))
}

// updateHeader refuses a change under which the entries would mean something else.
func (l *Ledger) updateHeader(flow Flow) error {
	old, err := readHeader(l.dir)
	switch known := old.Version > 0 && l.size > 0; {
	case err != nil:
		return err
	case known && old.By != flow.By:
		return fault.BadUsage("%s knows the rows of %s by %s, but now they are known by %s, so it cannot tell which were sent", l.dir, flow.File, old.By, flow.By).
			WithHint("put the key and the inputs back as they were; or take the rows that are done out of the table, and move %s out of the ledger", l.dir)
	case known && old.Site != flow.Site:
		return fault.BadUsage("%s holds rows that went to %q, and this run goes to %q", l.dir, old.Site, flow.Site).
			WithHint("give each site its own --ledger; if the site has only moved, change \"site\" in %s", l.path(headerFile))
	}
	next := header{Version: version, File: safefile.Abs(flow.File), By: flow.By, Site: flow.Site}
	if relative, err := filepath.Rel(safefile.Abs(filepath.Dir(l.dir)), next.File); err == nil {
		next.File = relative
	}
	if next.File = filepath.ToSlash(next.File); next == old {
		return nil
	}
	text, err := json.MarshalIndent(next, "", "  ")
	if err == nil {
		err = safefile.WriteBytes(l.path(headerFile), safefile.Options{Durable: true}, append(text, '\n'))
	}
	return l.unwritable(err)
}
