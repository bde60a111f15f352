package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
	"github.com/rpa/rpa/pkg/vision"
)

// modelCheckLimit keeps a check from waiting through all the retries that a run would make.
const modelCheckLimit = 30 * time.Second

func (d *doctor) checkModel(ctx context.Context, client *vision.Client, name string) {
	options := projectModel()
	options.Name = cmp.Or(name, options.Name, vision.DefaultModel)
	model := client.Model(options)
	if !model.Configured() {
		_, hint := model.Setup()
		d.say("note", "key", "none is set: selectors and local healing work; goals, verify and the model's fallback do not\n  hint: "+hint)
		d.skip("a key", "model")
		return
	}
	d.check("key", "the provider of "+options.Name+" is set up; the next checks try it", nil)
	limited := func(limit time.Duration) (context.Context, context.CancelFunc) {
		return context.WithTimeoutCause(ctx, limit, fault.Broken("%s did not answer in %s", options.Name, limit).
			WithHint("check the network, and HTTPS_PROXY if it needs a proxy; a slow model needs vision.timeout in rpa.yaml"))
	}
	limit := max(modelCheckLimit, options.Timeout)
	first, cancel := limited(limit)
	defer cancel()
	if !d.check("model", options.Name+" answers", model.Check(first)) {
		return
	}
	rest, cancel := limited(4 * limit)
	defer cancel()
	for _, ability := range model.CheckAbilities(rest) {
		if ability.Err == nil && ability.Warning != "" {
			d.say("note", ability.Name, ability.Warning)
		} else {
			d.check(ability.Name, ability.Found, ability.Err)
		}
	}
}

// projectModel gives the model settings that a flow in the working folder would inherit from rpa.yaml.
// Those that are expressions are left out, since they need a flow's inputs.
func projectModel() (options vision.Options) {
	loader, err := spec.NewLoader(steps.Defs(steps.Builtins()))
	if err != nil {
		return options
	}
	text := func(key string) string {
		if value := loader.Defaults(".").Get("vision").Get(key); value != nil && !expr.IsTemplate(value.Text) {
			return value.Text
		}
		return ""
	}
	options.Timeout, _ = time.ParseDuration(text("timeout"))
	options.Name, options.Coordinates, options.TextOnly = text("model"), text("coordinates"), strings.EqualFold(text("images"), "false")
	return options
}
