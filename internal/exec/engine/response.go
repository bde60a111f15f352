package engine

import (
	"context"
	"slices"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/spec"
)

// withResponse runs a verb, and then waits for the step's response if it has one. That becomes the step's result.
// The watch begins before the input is sent, so a quick response cannot be missed.
func (w *walker) withResponse(ctx context.Context, s *stepenv.Step, run func() (any, error)) (any, error) {
	written := s.Spec.Response
	if written == nil {
		return run()
	}
	args, err := stepenv.Resolve(ctx, s.Eval, written, spec.ResponseField().Fields)
	if err != nil {
		return nil, err
	}
	expected := browser.Expected{Status: args.Int("status"), WithBody: s.Spec.As != ""}
	expected.Method = args.Text("method")
	if expected.URL, err = s.Flow.URLPattern(ctx, written.Get("url")); err != nil {
		return nil, err
	}
	watch, sentBefore := w.page.Traffic.Watch(&expected), w.run.sent()
	defer watch.Close()
	var outer func(context.Context) error
	outer = w.page.Effects.BeforeInput(func(ctx context.Context) (err error) {
		if outer != nil {
			err = outer(ctx)
		}
		// What began while the step waited for its target is no answer to it.
		if w.run.sent() == sentBefore {
			watch.Restart()
		}
		return err
	})
	defer func() { w.page.Effects.BeforeInput(outer) }()
	if _, err := run(); err != nil {
		return nil, err
	}
	answered, err := watch.Response(ctx, s.Timeout)
	if err != nil {
		return nil, stepenv.At(written.Pos, err)
	}
	request, reply := httpMessage(answered.Request.Headers, answered.Request.Body), httpMessage(answered.Response.Headers, answered.Response.Body)
	request["method"], request["url"] = answered.Request.Method, answered.Request.URL
	reply["status"], reply["request"] = answered.Response.Status, request
	if answered.BodyLost {
		reply["body"] = nil
		w.events.Note("the response's body is null: the browser dropped it, as it does when the page is left")
	}
	return reply, nil
}

func httpMessage(headers map[string]string, body []byte) map[string]any {
	named := map[string]any{}
	for name, value := range headers {
		named[name] = value
	}
	decoded, _ := jsonvalue.FromJSON(body) // A body that is not JSON gives null.
	return map[string]any{"headers": named, "body": string(body), "json": decoded}
}

var consoleField = lazy.Regexp(`\bpage\W+console\b`)

// readsConsole reports whether the flow names page.console. Other flows are spared the messages, which a page may send in thousands.
func readsConsole(flow *spec.Flow) bool {
	found := namesConsole(flow.Outputs)
	flow.Walk(func(step *spec.Step) {
		found = found || slices.ContainsFunc([]*spec.Value{step.Args, step.If, step.Until}, namesConsole)
	})
	return found
}

func namesConsole(value *spec.Value) bool {
	return value != nil && (consoleField().MatchString(value.Text) || slices.ContainsFunc(value.Items, namesConsole) ||
		slices.ContainsFunc(value.Entries, func(entry spec.Entry) bool { return namesConsole(entry.Value) }))
}
