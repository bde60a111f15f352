package steps

import (
	"context"

	"github.com/rpa/rpa/internal/exec/infile"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func readVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:        "read",
			Summary:     "Read a PDF, a table, JSON or text, by the file's extension. A PDF that is scanned or locked fails.",
			Example:     "read: invoice.pdf\nas: invoice",
			Short:       "path",
			Result:      "`{text, pages}` for a PDF, with a text for each page; `{rows}` for a table; `{json}` for JSON; and `{text}` for any other file",
			Replaceable: true,
			Fields: []spec.Field{
				{Name: "path", Required: true, Doc: "The file, relative to this file.", Example: "invoice.pdf"},
				{Name: "password", Doc: "The password of a locked PDF. Take it from a secret.", Example: `"${{ secrets.pdf }}"`},
				{Name: "sheet", Doc: "The sheet of a workbook in which several have data.", Example: "Invoices"},
				{
					Name: "columns", Type: spec.TypeTextList, Example: "[invoice, total]",
					Doc: "The columns of a table to read, which must be there. They are found as `data` finds inputs, and get these names. By default, all.",
				},
			},
		},
		Run: builtin(runRead, "path"),
	}
}

func runRead(ctx context.Context, s *stepenv.Step) (any, error) {
	path, err := s.Flow.InputPath(ctx, s.Spec.Args.Get("path"))
	if err != nil {
		return nil, err
	}
	s.Run.Redactor.Add(s.Args.Text("password"))
	return infile.Read(ctx, path, infile.Options{
		Password: s.Args.Text("password"), Sheet: s.Args.Text("sheet"), Columns: s.Args.Texts("columns"), Warn: s.Events.Warn,
	})
}
