package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/vision"
)

// visitPlan is a flow to run in a browser context of its own: a job's, or its session's.
type visitPlan struct {
	flow                  *spec.Flow
	inputs, sessionInputs map[string]any
	// baseURL serves a flow that has none.
	baseURL string
	// beforeClose is given the page after a pass.
	beforeClose func(context.Context, *browser.Session) error
}

// visit is one browser context, with the flow that it was opened for and those that this flow uses.
type visit struct {
	*attempt
	shared *stepenv.Run
	opened browser.Settings
	// handlers are those of the flows in progress, the outermost first.
	handlers []handler
	// nested counts the steps in progress that run others within themselves: a handler's, or a goal's.
	nested int
	// sentByHandlers is not held against the step that they interrupted.
	sentByHandlers int
	// byHand is set once a person has stepped in. What such a run learned stays out of the lock.
	byHand    bool
	inHandler bool
}

func (a *attempt) visit(ctx context.Context, plan visitPlan) (map[string]any, error) {
	env, err := a.newEnv(plan.flow, plan.inputs)
	if err != nil {
		return nil, err
	}
	v := &visit{attempt: a}
	if err := v.open(ctx, plan, env); err != nil {
		return nil, err
	}
	defer v.shared.Page.Close()
	defer v.saveRecordings(ctx, plan.flow)
	env.Page = stepenv.PageOf(v.shared.Page)

	outputs, err := v.runFile(ctx, plan.flow, env, inherited{timeout: cmp.Or(a.options.Timeout, plan.flow.Timeout), fallback: a.options.Fallback})
	if err == nil && plan.beforeClose != nil {
		err = plan.beforeClose(ctx, v.shared.Page)
	}
	if err == nil && !a.options.Frozen && !v.byHand {
		if err := v.shared.Lock.Commit(); err != nil {
			a.events.Warn(err.Error())
		}
	}
	return outputs, err
}

func (a *attempt) newEnv(flow *spec.Flow, inputs map[string]any) (*expr.Env, error) {
	secrets, err := a.readSecrets(flow)
	return &expr.Env{Inputs: inputs, Secrets: secrets, Vars: map[string]any{}, OnSecret: a.addSecret}, err
}

// open resolves the flow's settings, logs in if it has a session, and opens its page.
func (v *visit) open(ctx context.Context, plan visitPlan, env *expr.Env) (err error) {
	finder := &locate.Finder{Events: v.events, Redactor: &v.redactor, HasKey: v.gemini.Configured(), Frozen: v.options.Frozen}
	v.shared = &stepenv.Run{
		Finder: finder, PictureEveryStep: v.options.PictureEveryStep, Handlers: v.runHandlers,
		Trusted: v.trustedTexts(), Made: map[string]bool{}, Loader: v.loader,
	}
	if finder.BaseURL, err = v.baseURL(ctx, plan, env); err != nil {
		return err
	}
	if finder.Lock, err = v.locks.Open(plan.flow); err != nil {
		return err
	}
	if v.shared.Vision, err = stepenv.Resolve(ctx, env, plan.flow.Vision, spec.VisionFields()); err != nil {
		return err
	}
	finder.Model = v.newModel(v.shared.Vision)
	settings, err := v.settings(ctx, plan.flow, env)
	if err != nil {
		return err
	}
	if plan.flow.Session != nil {
		if settings.State, err = v.logIn(ctx, plan, finder.BaseURL); err != nil {
			return err
		}
	}
	v.opened = settings
	finder.Page, err = v.host.NewSession(ctx, settings)
	return err
}

func (v *visit) baseURL(ctx context.Context, plan visitPlan, env *expr.Env) (string, error) {
	if v.options.BaseURL != "" || plan.flow.BaseURL == nil {
		return cmp.Or(v.options.BaseURL, plan.baseURL), nil
	}
	address, err := stepenv.ResolveField(ctx, env, plan.flow.BaseURL, spec.Field{Name: "base_url"})
	text, _ := address.(string)
	return text, err
}

// trustedTexts leaves out what came from a table.
func (a *attempt) trustedTexts() map[string]bool {
	trusted := map[string]bool{}
	trust := func(value any) {
		members, _ := value.([]any)
		for _, member := range append(members[:len(members):len(members)], value) {
			if text, isText := member.(string); isText {
				trusted[text] = true
			}
		}
	}
	for _, value := range a.options.Inputs {
		trust(value)
	}
	for _, input := range a.job.Flow.Inputs {
		trust(input.Default)
		if a.job.Row == 0 {
			trust(a.job.Inputs[input.Name])
		} else if input.Env != "" {
			trust(a.options.Getenv(input.Env))
		}
	}
	// What the author wrote is still the author's after it has passed through vars or another flow's inputs.
	for _, file := range job.WithUsed(a.job.Flow) {
		for _, input := range file.Inputs {
			trust(input.Default)
		}
		file.Walk(func(step *spec.Step) {
			trust(step.Args.Get("for_each").Plain())
			for _, key := range []string{"values", "with"} {
				named, _ := step.Args.Get(key).Plain().(map[string]any)
				for _, value := range named {
					trust(value)
				}
			}
		})
	}
	return trusted
}

func (a *attempt) newModel(args stepenv.Args) *vision.Model {
	maxCalls := args.Int("max_calls")
	if maxCalls == 0 || a.options.Frozen {
		maxCalls = -1
	}
	return a.gemini.Model(vision.Options{
		Name: cmp.Or(a.options.Model, args.Text("model")), Context: args.Text("context"), MaxCalls: maxCalls,
		Redact: a.redactor.Text, OnCall: a.events.ModelCalled, OnRetry: a.events.Note, Confirm: a.options.Confirm,
	})
}

func (v *visit) settings(ctx context.Context, flow *spec.Flow, env *expr.Env) (browser.Settings, error) {
	args, err := stepenv.Resolve(ctx, env, flow.Browser, spec.BrowserFields())
	if err != nil {
		return browser.Settings{}, err
	}
	env.Locale = args.Text("locale")
	viewport, proxy := args.Object("viewport"), args.Object("proxy")
	settings := browser.Settings{
		BaseOrigin: origin.Of(v.shared.BaseURL), Viewport: browser.Size{Width: viewport.Int("width"), Height: viewport.Int("height")},
		Device: args.Text("device"), Locale: env.Locale, Timezone: args.Text("timezone"),
		Headers: stepenv.Get[map[string]string](args, "headers"), HTTPLogin: loginOf(args.Object("http_credentials")),
		Proxy: proxy.Text("server"), ProxyLogin: loginOf(proxy),
		IgnoreHTTPSErrors: args.Bool("ignore_https_errors"), Permissions: args.Texts("permissions"),
		Redactor: &v.redactor, Record: v.recording(flow), Revivable: slices.ContainsFunc(job.WithUsed(flow), hasFinally),
	}
	for _, mask := range stepenv.Get[[]expr.Resolved](v.shared.Vision, "mask") {
		settings.Masks = append(settings.Masks, mask.Target)
	}
	if err := checkHeaders(settings); err != nil {
		return settings, &stepenv.Placed{Pos: flow.Browser.Get("headers").Pos, Err: err}
	}
	if settings.MayType, err = v.typingRule(flow); err != nil {
		return settings, err
	}
	if written := flow.Browser.Get("storage_state"); written != nil && args.Text("storage_state") != "" {
		settings.State, err = v.readState(ctx, env, written)
	}
	return settings, err
}

func (v *visit) readState(ctx context.Context, env *expr.Env, written *spec.Value) ([]byte, error) {
	path, err := (&stepenv.Flow{Run: v.shared, Eval: env}).Path(ctx, written)
	if err != nil {
		return nil, err
	}
	path = written.Pos.Resolve(path)
	state, err := os.ReadFile(path)
	if err != nil {
		return nil, &stepenv.Placed{Pos: written.Pos, Err: fault.Failed("%s could not be read: %w", path, safefile.Cause(err)).
			WithHint("make it with save_state; the path is relative to this file")}
	}
	return state, nil
}

func loginOf(args stepenv.Args) *browser.Login {
	if !args.Has("username") {
		return nil
	}
	return &browser.Login{Username: args.Text("username"), Password: args.Text("password")}
}

func checkHeaders(settings browser.Settings) error {
	if len(settings.Headers) > 0 && settings.BaseOrigin == "" {
		return errors.New("headers go to the origin of base_url only, and there is no base_url")
	}
	for name, value := range settings.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("the header %q holds a line break or another character that HTTP forbids", name)
		}
	}
	return nil
}
