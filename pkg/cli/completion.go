package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/vision"
)

var (
	flowFiles = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
	folders   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	anyFile   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
)

// flagValues complete a flag of this name in whichever command has it. Other flags offer nothing.
func (c *console) flagValues() map[string]cobra.CompletionFunc {
	return map[string]cobra.CompletionFunc{
		"browser-path": anyFile,
		"data":         cobra.FixedCompletions([]string{"csv", "tsv", "xlsx", "json", "jsonl", "yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
		"env-file":     anyFile,
		"fallback":     oneOf("auto", "local", "off"),
		"format":       oneOf("text", "json", "github"),
		"input":        c.fromFlows(inputNames, cobra.ShellCompDirectiveNoSpace),
		"model":        oneOf(vision.DefaultModel),
		"out":          folders,
		"output":       flowFiles,
		"tag":          c.fromFlows(func(flow *spec.Flow) []string { return flow.Tags }, cobra.ShellCompDirectiveDefault),
	}
}

// addCompletions goes by each command's usage line and its flags' names, so a new command needs no change here.
func (c *console) addCompletions(root *cobra.Command) {
	flagValues := c.flagValues()
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	for _, command := range root.Commands() {
		switch {
		case strings.Contains(command.Use, "PATH") || strings.Contains(command.Use, " FLOW"):
			command.ValidArgsFunction = flowFiles
		case strings.Contains(command.Use, "DIR"):
			command.ValidArgsFunction = folders
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if complete := flagValues[flag.Name]; complete != nil {
				_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // It fails only where the command has its own.
			}
		})
	}
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Short = "Print the completion script for bash, zsh, fish or PowerShell"
		completion.Example = `  source <(rpa completion bash)
  rpa completion zsh > "${fpath[1]}/_rpa"
  rpa completion fish > ~/.config/fish/completions/rpa.fish`
	}
}

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

// fromFlows offers what the flows on the command line declare.
func (c *console) fromFlows(declared func(*spec.Flow) []string, directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, paths []string, _ string) (offers []string, _ cobra.ShellCompDirective) {
		flows, _ := discover.Flows(paths, c.verbDefs()) // A broken flow offers nothing.
		for _, flow := range flows {
			offers = append(offers, declared(flow)...)
		}
		slices.Sort(offers)
		return slices.Compact(offers), directive | cobra.ShellCompDirectiveNoFileComp
	}
}

func inputNames(flow *spec.Flow) (names []string) {
	for _, input := range flow.Inputs {
		names = append(names, input.Name+"=")
	}
	return names
}
