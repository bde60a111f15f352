package steps

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func scriptVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "script",
			Summary: "Run JavaScript in the page.",
			Example: "script: {run: \"name => localStorage.getItem(name)\", args: cart}\nas: cart",
			Short:   "run",
			OneOf:   []string{"run", "file"},
			Result:  "what the script returns",
			Acts:    true,
			Fields: []spec.Field{
				{
					Name: "run", Type: spec.TypeCode, Example: "document.title",
					Doc: "An expression or a function. It is never interpolated: values go in through `args`.",
				},
				{Name: "file", Literal: true, Doc: "A file that holds the expression or function, relative to this flow.", Example: "scripts/seed.js"},
				{Name: "args", Type: spec.TypeAny, Doc: "The function's argument.", Example: "{id: 17}"},
			},
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
			source := s.Args.Text("run")
			if file := s.Spec.Args.Get("file"); file != nil {
				path, content, err := s.Flow.ReadFile(ctx, file)
				if err != nil {
					return nil, err
				}
				// Editors on Windows may save a byte order mark, UTF-16, and line ends with a carriage return.
				content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
				source = strings.ReplaceAll(string(content), "\r\n", "\n")
				if strings.TrimSpace(source) == "" {
					return nil, stepenv.At(file.Pos, fault.Failed("%s is empty", path).WithHint("put an expression or a function into it"))
				}
			}
			value, err := stepenv.Env{Step: s}.Script(ctx, source, s.Args["args"])
			if errors.Is(err, browser.ErrScriptCutOff) && s.Spec.As == "" {
				// Leaving the page may be the script's whole job.
				return nil, nil
			}
			return value, err
		}),
	}
}
