package steps

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

func screenshotVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "screenshot",
			Summary: "Save a picture of the page among the results, with secrets masked.",
			Example: "screenshot: basket.png",
			Short:   "path",
			Fields: []spec.Field{
				{Name: "path", Doc: "The picture's name.", Example: "basket.png"},
				{
					Name: "full_page", Type: spec.TypeBoolean, Excludes: []string{"target"}, Example: "true",
					Doc: "Take the whole page, and not only what is in view.",
				},
				{Name: "target", Type: spec.TypeTarget, Doc: "Take this element only.", Example: `"#chart"`},
			},
		},
		Run: builtin(runScreenshot, "path"),
	}
}

func pdfVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "pdf",
			Summary: "Print the page to a PDF file. An existing file is never overwritten: the new one gets a suffix.",
			Example: "pdf: statement.pdf",
			Short:   "path",
			Result:  "the path of the file",
			Fields:  bareText("path", "The file, relative to the working directory."),
		},
		Run: builtin(runPDF, "path"),
	}
}

func saveStateVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "save_state",
			Summary: "Save cookies and storage to a file that `browser.storage_state` can read.",
			Example: "save_state: state.json",
			Short:   "path",
			Fields:  bareText("path", "The file, relative to the working directory."),
		},
		Run: builtin(runSaveState, "path"),
	}
}

func runScreenshot(ctx context.Context, s *stepenv.Step) (_ any, err error) {
	shot := browser.Shot{FullPage: s.Args.Bool("full_page")}
	if s.Args.Has("target") {
		if shot.Of, err = s.One(ctx, s.Args.Target("target").Target, browser.Query{}); err != nil {
			return nil, err
		}
	}
	name, err := screenshotName(ctx, s)
	if err != nil {
		return nil, err
	}
	png, err := s.Page.Screen.Screenshot(ctx, shot)
	if err != nil {
		return nil, err
	}
	if name == "" {
		s.Events.Show(result.Picture{Path: s.Events.SavePicture("screenshot", png), Caption: "screenshot"})
	} else {
		s.Events.Show(result.Picture{Path: s.Events.SaveAs(name, png), Caption: name})
	}
	return nil, s.Events.Err()
}

func screenshotName(ctx context.Context, s *stepenv.Step) (string, error) {
	written := s.Spec.Args.Get("path")
	if written == nil {
		return "", nil
	}
	name, err := s.Flow.Path(ctx, written)
	if err != nil {
		return "", err
	}
	if !filepath.IsLocal(name) {
		return "", fault.Failed("%q would leave the flow's folder in the results", name).WithHint("give a plain name, such as basket.png")
	}
	if !strings.EqualFold(filepath.Ext(name), ".png") {
		name += ".png"
	}
	return strings.ReplaceAll(s.Run.Redactor.Text(name), "*", "_"), nil
}

func runPDF(ctx context.Context, s *stepenv.Step) (any, error) {
	path, err := s.Flow.OutputPath(ctx, s.Spec.Args.Get("path"))
	if err != nil {
		return nil, err
	}
	document, err := s.Page.Screen.PDF(ctx)
	if err != nil {
		return nil, err
	}
	if path, err = s.Run.Claim(path); err != nil {
		return nil, err
	}
	s.Run.Made[path] = true
	return path, outfile.Explain(path, os.WriteFile(path, document, 0o644))
}

func runSaveState(ctx context.Context, s *stepenv.Step) (any, error) {
	path, err := s.Flow.OutputPath(ctx, s.Spec.Args.Get("path"))
	if err != nil {
		return nil, err
	}
	state, err := s.Page.State(ctx)
	if err != nil {
		return nil, err
	}
	return nil, outfile.WritePrivate(path, state)
}
