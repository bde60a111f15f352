package vision

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

const (
	// maxAsks is how often one question is asked before its unusable replies fail the step.
	maxAsks      = 3
	longestQuote = 400
)

// call is the only way to a service. A request that gets no answer is not billed, and so is not counted.
func (m *Model) call(ctx context.Context, purpose string, request provider.Request) (provider.Reply, error) {
	if info := m.provider.Info(); !info.Configured {
		return provider.Reply{}, provider.NotConfigured(info).Failure
	}
	if m.name == "" {
		return provider.Reply{}, fault.Broken("%s names a provider and no model", m.options.Name).WithHint("write the model's name after the slash")
	}
	if err := m.spend(); err != nil {
		return provider.Reply{}, err
	}
	request.Model, request.Timeout = m.name, m.options.Timeout
	started := time.Now()
	reply, err := m.sendWithRetries(ctx, request)
	if err != nil {
		m.budget.refund()
		m.client.budget.refund()
		return provider.Reply{}, err
	}
	if reply.Text = strings.TrimSpace(reply.Text); reply.Problem == "" && reply.Text == "" && len(reply.Calls) == 0 {
		reply.Problem = "the model answered with nothing (an empty reply)"
	}
	m.audit(purpose, request, reply, time.Since(started))
	return reply, nil
}

func (m *Model) spend() error {
	if !m.budget.take() {
		return fault.Broken("the flow's budget of model calls is spent (vision.max_calls is %d)", max(m.budget.limit, 0)).
			WithHint("raise vision.max_calls, or turn part of the goal into ordinary steps")
	}
	if !m.client.budget.take() {
		m.budget.refund()
		return fault.Broken("the run's budget of model calls is spent (--max-model-calls is %d)", max(m.client.budget.limit, 0)).
			WithHint("raise --max-model-calls")
	}
	return nil
}

// askUntilUsable repeats a question. Build gets what was wrong with the last reply, and check says what is wrong with this one.
func (m *Model) askUntilUsable(
	ctx context.Context, purpose string, build func(lastProblem string) provider.Request, check func(provider.Reply) (problem string),
) (provider.Reply, error) {
	for asked, problem := 1, ""; ; asked++ {
		reply, err := m.call(ctx, purpose, build(problem))
		if err != nil {
			return reply, err
		}
		if problem = reply.Problem; problem == "" && check != nil {
			problem = check(reply)
		}
		switch {
		case problem == "":
			return reply, nil
		case reply.Blocked:
			return reply, fault.Failed("%s", m.quote(problem)).WithHint("reword the step, or hide what the service objects to with vision.mask")
		case asked == maxAsks:
			return reply, fault.Failed("%s", m.quote(problem)).With("asked", fmt.Sprintf("%d times", asked)).
				WithHint("run again, reword the step, or try another model with --model")
		}
	}
}

// quote makes a text from the service fit for a message: one short line, without secrets or the key.
func (m *Model) quote(text string) string {
	if key := m.provider.Info().Key; key != "" {
		text = strings.ReplaceAll(text, key, "***")
	}
	runes := []rune(strings.Join(strings.Fields(m.options.Redact(text)), " "))
	if len(runes) > longestQuote {
		return string(runes[:longestQuote]) + "…"
	}
	return string(runes)
}
