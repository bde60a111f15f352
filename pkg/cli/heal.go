package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/tools/healreview"
	"github.com/rpa/rpa/pkg/spec"
)

func newHeal(c *console) *cobra.Command {
	var write bool
	var reject, forget, origin string
	command := &cobra.Command{
		Use:   "heal PATH...",
		Short: "Review the heals in lock files: show, accept or reject them",
		Long: `Show each recorded heal as a change to its flow. Nothing is changed without a flag.
A STEP is a step's id, its line, or FILE:LINE.`,
		Example: `  rpa heal flows/
  rpa heal flows/ --write
  rpa heal flows/login.yaml --reject 12
  rpa heal flows/login.yaml --forget sign-in`,
		Args: needs("a flow or a folder", cobra.MinimumNArgs(1)),
		RunE: func(command *cobra.Command, paths []string) error {
			flows, err := discover.Flows(paths, c.verbDefs())
			if err != nil {
				return err
			}
			review, err := healreview.Open(flows, origin)
			switch {
			case err != nil:
				return err
			case command.Flags().Changed("reject"):
				return c.rejectHeal(review, reject)
			case command.Flags().Changed("forget"):
				return c.forgetStep(review, forget)
			}
			return c.reviewHeals(review, write)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&write, "write", false, "put the heals into the flows, and change nothing else in them")
	flags.StringVar(&reject, "reject", "", "forget the heal of this `STEP`, and never make it again")
	flags.StringVar(&forget, "forget", "", "drop all that the lock holds for this `STEP`")
	flags.StringVar(&origin, "origin", "", "take only the heals of this `SITE`: base_url, or an address")
	command.MarkFlagsMutuallyExclusive("write", "reject", "forget")
	command.MarkFlagsMutuallyExclusive("origin", "forget")
	return command
}

func (c *console) rejectHeal(review *healreview.Review, step string) error {
	rejected, err := review.Reject(step)
	for _, each := range rejected {
		fmt.Fprintf(c.stdout, "%s: rejected %s\n", each.Step.Pos, each.To)
	}
	return err
}

func (c *console) forgetStep(review *healreview.Review, name string) error {
	step, err := review.Forget(name)
	if err == nil {
		fmt.Fprintf(c.stdout, "%s: forgot this %s; the next passing run learns it anew\n", step.Pos, step.Verb)
	}
	return err
}

// reviewHeals keeps stdout for the diff, so that it can be saved or piped to patch.
func (c *console) reviewHeals(review *healreview.Review, write bool) error {
	edits, err := review.Plan()
	if err == nil && write {
		err = c.writeHeals(review, edits)
	}
	if err != nil {
		return err
	}
	fit, unwritable := 0, 0
	for _, edit := range edits {
		for _, each := range edit.Heals {
			fmt.Fprintln(c.stderr, each)
			if each.Problem == "" {
				fit++
			} else {
				unwritable++
			}
		}
		fmt.Fprint(c.stdout, edit.Diff())
	}
	switch {
	case fit+unwritable == 0:
		fmt.Fprintln(c.stderr, "No heals are recorded.")
	case write && unwritable > 0:
		return fault.Failed("%d of %s could not be written", unwritable, heals(fit+unwritable)).WithHint("edit those steps by hand; until then the lock file serves them")
	case write:
		fmt.Fprintf(c.stderr, "Wrote %s.\n", heals(fit))
	default:
		fmt.Fprintf(c.stderr, "%s. Accept with --write, or turn one down with --reject LINE.\n", heals(fit+unwritable))
	}
	return nil
}

func (c *console) writeHeals(review *healreview.Review, edits []healreview.Edit) error {
	loader, err := spec.NewLoader(c.verbDefs())
	if err != nil {
		return err
	}
	return review.Write(edits, loader.Load)
}

func heals(count int) string {
	if count == 1 {
		return "1 heal"
	}
	return fmt.Sprintf("%d heals", count)
}
