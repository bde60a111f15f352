package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/spec"
)

// validation is what validate found, in the form that --format json prints.
type validation struct {
	Version int  `json:"version"`
	Valid   bool `json:"valid"`
	// Flows counts the valid flows that rpa run would start.
	Flows       int              `json:"flows"`
	Diagnostics spec.Diagnostics `json:"diagnostics"`
	// Warnings do not make a flow invalid.
	Warnings spec.Diagnostics `json:"warnings,omitempty"`
}

func newValidate(c *console) *cobra.Command {
	var format string
	printers := map[string]func(validation) error{"text": c.printMistakes, "json": c.printValidation, "github": c.printAnnotations}
	formats := []string{"text", "json", "github"}
	command := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Check flows for mistakes, with no browser, key, secret or network",
		Example: `  rpa validate flows/login.yaml
  rpa validate --format github flows/`,
		Args: needs("a flow or a folder of flows", cobra.MinimumNArgs(1)),
		RunE: func(_ *cobra.Command, paths []string) error {
			show := printers[format]
			if show == nil {
				return fault.BadUsage("there is no format %q", format).WithHint("%s", suggest.Hint(format, formats, "the formats are"))
			}
			found, err := c.validate(paths)
			if err == nil {
				err = show(found)
			}
			if err == nil && !found.Valid {
				return exitBadUsage
			}
			return err
		},
	}
	command.Flags().StringVar(&format, "format", "text", "how to print mistakes: text, json, or github for annotations in GitHub Actions")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (c *console) validate(paths []string) (validation, error) {
	found := validation{Version: 1, Diagnostics: spec.Diagnostics{}}
	verbs := c.verbDefs()
	if slices.ContainsFunc(paths, func(path string) bool { return !safefile.IsProjectFile(path) }) {
		flows, err := discover.Validate(paths, verbs)
		mistakes, invalid := errors.AsType[spec.Diagnostics](err)
		if err != nil && !invalid {
			return found, err
		}
		found.Flows, found.Diagnostics = len(flows), append(found.Diagnostics, mistakes...)
		found.Warnings = discover.Warnings(flows)
	}
	// An rpa.yaml is checked with each flow below it, and by itself where it is named, as a commit hook may do.
	loader, err := spec.NewLoader(verbs)
	for _, path := range paths {
		if err == nil && safefile.IsProjectFile(path) && !slices.ContainsFunc(found.Diagnostics, func(d spec.Diagnostic) bool { return d.File == filepath.Clean(path) }) {
			found.Diagnostics = append(found.Diagnostics, loader.Check(filepath.Clean(path))...)
		}
	}
	found.Valid = len(found.Diagnostics) == 0
	return found, err
}

func (c *console) printMistakes(found validation) error {
	style := report.StyleFor(c.stdout, c.getenv)
	for _, diagnostic := range found.Diagnostics {
		fmt.Fprintln(c.stdout, report.FailureText(report.FailureOfDiagnostic(diagnostic), style))
	}
	for _, warning := range found.Warnings {
		warning.Message = "warning: " + warning.Message
		fmt.Fprintln(c.stdout, report.FailureText(report.FailureOfDiagnostic(warning), style))
	}
	_, err := fmt.Fprintln(c.stdout, found.summary())
	return err
}

func (c *console) printAnnotations(found validation) error {
	for _, diagnostic := range found.Diagnostics {
		fmt.Fprint(c.stdout, report.Annotation(report.Error, report.FailureOfDiagnostic(diagnostic)))
	}
	for _, warning := range found.Warnings {
		fmt.Fprint(c.stdout, report.Annotation(report.Warning, report.FailureOfDiagnostic(warning)))
	}
	_, err := fmt.Fprintln(c.stdout, found.summary())
	return err
}

func (c *console) printValidation(found validation) error {
	return jsonvalue.WriteJSON(c.stdout, found, "  ")
}

func (v validation) summary() string {
	count := func(n int, noun string) string {
		if n == 1 {
			return "1 " + noun
		}
		return fmt.Sprintf("%d %ss", n, noun)
	}
	files := map[string]bool{}
	for _, diagnostic := range v.Diagnostics {
		files[diagnostic.File] = true
	}
	switch {
	case !v.Valid:
		return count(len(v.Diagnostics), "mistake") + " in " + count(len(files), "file")
	case v.Flows == 0:
		return "no mistakes"
	}
	return "no mistakes in " + count(v.Flows, "flow")
}
