package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Flow is a file in the folder, without its last and next run.
type Flow struct {
	api.Flow
	Path string
	// Spec is nil where the flow has errors.
	Spec *spec.Flow
	// Secret names the inputs whose values are never stored or shown.
	Secret []string
	// Fixed names the inputs that no caller may give, each with the setting that it decides.
	Fixed map[string]string
	// NeedsLedger is false for a flow that may run beside itself, unless a table is uploaded.
	NeedsLedger bool
}

func (c *Catalog) describe(found discover.Found) *Flow {
	file := filepath.ToSlash(c.Shorten(found.Path))
	flow := &Flow{Path: found.Path, Spec: found.Flow, Flow: api.Flow{
		File: file, Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)),
		Inputs: []api.Input{}, Errors: c.Failures(found.Mistakes), Warnings: []result.Failure{},
	}}
	written := found.Flow
	if written == nil {
		return flow
	}
	flow.Name, flow.Description = written.Name, written.Description
	flow.Fixed, flow.NeedsLedger = fixedInputs(written), suite.NeedsLedger(written)
	flow.Warnings = c.Failures(discover.Warnings([]*spec.Flow{written}))
	for _, input := range inputsOf(written) {
		shown := api.Input{Name: input.Name, Type: input.Type, Description: input.Description, Secret: input.Type != "boolean" && IsSecretName(input.Name)}
		shown.Required = input.Required && (input.Env == "" || c.Getenv(input.Env) == "")
		if shown.Secret {
			flow.Secret = append(flow.Secret, input.Name)
		} else if input.Env == "" || c.Getenv(input.Env) == "" {
			shown.Default = input.Default
		}
		if flow.Fixed[input.Name] == "" {
			flow.Inputs = append(flow.Inputs, shown)
		}
	}
	if written.Data != nil {
		flow.Table = &api.Table{File: filepath.Base(written.Data.File), Key: written.Data.Key}
	} else if slices.ContainsFunc(written.Inputs, func(input spec.Input) bool { return flow.Fixed[input.Name] == "" }) {
		flow.Table = &api.Table{}
	}
	if written.Schedule != nil {
		flow.Schedule = &api.Schedule{Cron: written.Schedule.Cron, Timezone: written.Schedule.Timezone}
		if flow.NeedsLedger && written.Data == nil && written.OncePer == "" {
			flow.Warnings = append(flow.Warnings, result.Failure{
				File: file, Message: "this flow has a once step and no once_per, so after it has passed, its schedule sends nothing more",
				Hint: "add once_per: day, or hour, week or month",
			})
		}
	}
	return flow
}

// inputsOf lists a flow's inputs, and then those that only its session has.
func inputsOf(flow *spec.Flow) (inputs []spec.Input) {
	for ; flow != nil; flow = flow.Session {
		for _, input := range flow.Inputs {
			if !slices.ContainsFunc(inputs, func(known spec.Input) bool { return known.Name == input.Name }) {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}
