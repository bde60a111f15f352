package steps

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

const downloadsFolder = "downloads/"

func downloadVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "download",
			Summary: "Click an element and keep the file that it downloads. An existing file is never overwritten: the new one gets a suffix.",
			Example: "download: {role: link, name: PDF}\nas: pdf",
			Result:  "`{path, name, size, sha256}`",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The element to click."),
				{
					Name: "path", Example: "invoices/latest.pdf",
					Doc: "Where to save it, relative to the working directory. By default it goes into `downloads/` under the site's name for it.",
				},
			},
		},
		Run: builtin(runDownload, "path"),
	}
}

func runDownload(ctx context.Context, s *stepenv.Step) (_ any, err error) {
	path := s.Run.InDir(downloadsFolder)
	if written := s.Spec.Args.Get("path"); written != nil {
		if path, err = s.Flow.OutputPath(ctx, written); err != nil {
			return nil, err
		}
	}
	tabs := s.Page.Tabs.Count()
	download, err := s.Page.Downloads.Start(ctx, s.Timeout, func() error { return s.Perform(ctx, "target", browser.Action{Kind: browser.Click}) })
	if err != nil {
		return nil, err
	}
	if download == nil {
		return nil, fault.Failed("the target was clicked, but no download began in %s", s.Timeout)
	}
	if path, err = keepDownload(ctx, s, download, path); err != nil {
		return nil, err
	}
	s.Events.Note("saved " + path)
	if err := s.Page.Tabs.CloseEmpty(ctx, tabs); err != nil {
		return nil, err
	}
	return describeFile(path)
}

// keepDownload saves to a path or into a folder, and gives the path that was free.
func keepDownload(ctx context.Context, s *stepenv.Step, download *browser.Download, path string) (_ string, err error) {
	if info, err := os.Stat(path); strings.HasSuffix(path, "/") || err == nil && info.IsDir() {
		path = filepath.Join(path, outfile.SafeName(download.Name))
	}
	if path, err = s.Run.Claim(path); err != nil {
		return "", err
	}
	if err := download.SaveAs(ctx, path); err != nil {
		_ = os.Remove(path) // The reserved file is empty, or holds part of a file.
		return "", err
	}
	s.Run.Made[path] = true
	return path, nil
}

func describeFile(path string) (any, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, outfile.Explain(path, err)
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return map[string]any{"path": path, "name": filepath.Base(path), "size": int(size), "sha256": hex.EncodeToString(hash.Sum(nil))}, outfile.Explain(path, err)
}
