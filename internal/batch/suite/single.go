package suite

import (
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/spec"
)

// SingleJob loads the one flow that the options name and binds its inputs, for a page that is run step by step.
// It reads no table, so an input that has no value is left out.
func SingleJob(options Options) (job.Job, error) {
	flows, err := discover.FlowsIn(options.Environment, options.Paths, options.Verbs)
	if err != nil {
		return job.Job{}, err
	}
	if len(flows) > 1 {
		return job.Job{}, fault.BadUsage("a page takes its settings from one flow, and %s has %d", strings.Join(options.Paths, ", "), len(flows))
	}
	s, g := &settings{Options: options}, &group{flow: flows[0]}
	if err := s.refuseUnknownInputs([]*spec.Flow{g.flow}); err != nil {
		return job.Job{}, err
	}
	if g.given, err = s.given(g.flow); err != nil {
		return job.Job{}, err
	}
	g.shared = job.WithDefaults(g.flow, g.given)
	err = s.bindSession(g)
	return job.Job{Flow: g.flow, Inputs: g.shared, SessionInputs: g.session}, err
}
