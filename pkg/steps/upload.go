package steps

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func uploadVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "upload",
			Summary: "Give files to a file input.",
			Example: "upload: {label: Receipt, files: receipt.pdf}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The input, which may be hidden, or the button that opens a file chooser."),
				{
					Name: "files", Type: spec.TypeTextList, Required: true, Example: "receipt.pdf",
					Doc: "One path or a list, relative to this file.",
				},
			},
		},
		Run: builtin(runUpload, "files"),
	}
}

func runUpload(ctx context.Context, s *stepenv.Step) (any, error) {
	files, err := s.Flow.Files(ctx, s.Spec.Args.Get("files"))
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if info, err := os.Stat(file); err != nil || info.IsDir() {
			return nil, fault.Failed("there is no file %s", file).WithHint("a path to read is relative to the flow's own folder")
		}
		if files[i], err = filepath.Abs(file); err != nil {
			return nil, err
		}
	}
	return nil, s.Perform(ctx, "target", browser.Action{Kind: browser.Upload, Files: files})
}
