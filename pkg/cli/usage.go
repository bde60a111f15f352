package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
)

// refuseFlagAsValue notices `--out $UNSET --frozen`, which would run without --frozen.
func refuseFlagAsValue(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if name, dashed := strings.CutPrefix(flag.Value.String(), "--"); dashed && flags.Lookup(name) != nil {
			err = fmt.Errorf("--%s needs a value, but --%s follows it", flag.Name, name)
		}
	})
	return err
}

// explainUsage describes a mistake in the command line, with a hint.
func explainUsage(command *cobra.Command, args []string, err error) error {
	problem := fault.BadUsage("%w", err).WithHint("see %s --help", command.CommandPath())
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		problem = fault.BadUsage("--%s cannot be %q", invalid.GetFlag().Name, invalid.GetValue())
		switch invalid.GetFlag().Value.Type() {
		case "int":
			return problem.WithHint("give a whole number")
		case "bool":
			return problem.WithHint("give the flag alone, or leave it out")
		}
		return problem.WithHint("%v", invalid.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		typed := unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			typed = letters
		}
		if meant := suggest.Closest(typed, names); meant != "" {
			return problem.WithHint("did you mean --%s?", meant)
		}
	} else if !command.HasParent() && len(args) > 0 {
		var names []string
		for _, child := range command.Commands() {
			names = append(names, child.Name())
		}
		if meant := suggest.Closest(args[0], append(names, "--version")); meant != "" {
			return problem.WithHint("did you mean rpa %s?", meant)
		}
		if _, err := os.Stat(args[0]); err == nil {
			return problem.WithHint("did you mean rpa run %s?", args[0])
		}
	}
	return problem
}
