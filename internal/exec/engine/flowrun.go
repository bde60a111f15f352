package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/vision"
)

// flowPlan is a flow to run in a browser context of its own: a job's, or its session's.
type flowPlan struct {
	flow                  *spec.Flow
	inputs, sessionInputs map[string]any
	// baseURL is used if the flow sets none.
	baseURL string
	// login is set for a flow whose session can expire.
	login *loginUse
	// beforeClose is given the page after a pass.
	beforeClose func(context.Context, *browser.Session) error
}

// flowRun is one browser context, with the flow that it was opened for and those that this flow uses.
type flowRun struct {
	jobRun *jobRun
	engine *Engine
	events *eventlog.Log
	shared *stepenv.Run
	opened browser.Settings
	// walkers and handlers are those of the flows in progress, the outermost first.
	walkers  []*walker
	handlers []handler
	// nested counts the steps in progress that run others within themselves: a handler's, or a goal's.
	nested int
	// sentByHandlers counts the handlers' effects, which must not block a retry of the step that they interrupted.
	sentByHandlers int
	// debugged is set once a person has used the debugger. Such a run does not write the lock.
	debugged bool
	// atPrompt is set while that person decides, and continuing from their Continue until a failure ends a list of steps.
	atPrompt, continuing bool
	inHandler            bool
	// inFinally counts the finally lists in progress.
	inFinally int
	// login is nil unless the flow's session can expire.
	login *loginUse
	// started is set once the outermost flow has begun.
	started bool
}

// runOnPage runs a flow from its first step, in a new browser context.
func (a *jobRun) runOnPage(ctx context.Context, plan flowPlan) (map[string]any, error) {
	plan.flow = a.engine.latest(plan.flow)
	env, err := a.newEnv(plan.flow, plan.inputs)
	if err != nil {
		return nil, err
	}
	r := &flowRun{jobRun: a, engine: a.engine, events: a.events}
	if err := r.open(ctx, plan, env); err != nil {
		return nil, err
	}
	defer r.shared.Page.Close()
	defer r.shared.CloseMailboxes()
	defer r.saveCaptures(ctx, plan.flow)
	defer r.reportFiles()
	env.Page = stepenv.PageOf(r.shared.Page)

	outputs, err := r.runFile(ctx, plan.flow, env, inherited{timeout: cmp.Or(a.engine.options.Timeout, plan.flow.Timeout), fallback: a.engine.options.Fallback})
	if err == nil && plan.beforeClose != nil {
		err = plan.beforeClose(ctx, r.shared.Page)
	}
	if err == nil && !a.engine.options.Frozen && !r.debugged {
		if err := r.shared.Lock.Commit(); err != nil {
			a.events.Warn(err.Error())
		}
	}
	return outputs, err
}

func (r *flowRun) reportFiles() {
	if report := r.jobRun.job.OnFile; report != nil {
		for _, path := range slices.Sorted(maps.Keys(r.shared.Made)) {
			report(path)
		}
	}
}

func (a *jobRun) newEnv(flow *spec.Flow, inputs map[string]any) (*expr.Env, error) {
	secrets, err := a.engine.readSecrets(flow)
	env := &expr.Env{Inputs: inputs, Secrets: secrets, Vars: map[string]any{}, Trusted: a.trustedTexts(), OnSecret: a.addSecret, OnWarning: a.events.Warn}
	if a.engine.limits != nil {
		env.HoldsSecret = func(value any) bool { return secret.Shows(&a.engine.redactor, value) }
	}
	return env, err
}

// open resolves the flow's settings, logs in if it has a session, and opens its page.
func (r *flowRun) open(ctx context.Context, plan flowPlan, env *expr.Env) (err error) {
	r.shared = &stepenv.Run{
		Events: r.events, Redactor: &r.engine.redactor, Frozen: r.engine.options.Frozen,
		PictureEveryStep: r.engine.options.PictureEveryStep, UpdateSnapshots: r.engine.options.UpdateSnapshots, Handlers: r.runHandlers, OnPause: r.engine.options.OnPause,
		Trusted: env.Trusted, Made: map[string]bool{}, Loader: r.engine.loader, Dir: r.engine.options.Dir, UntrustedInputs: r.engine.options.UntrustedInputs,
		Limits: r.engine.limits,
	}
	if ask := r.jobRun.job.OnPause; ask != nil {
		r.shared.OnPause = ask
	}
	if r.shared.BaseURL, err = r.baseURL(ctx, plan, env); err != nil {
		return err
	}
	r.events.SetBaseURL(r.shared.BaseURL)
	if r.shared.Lock, err = r.engine.locks.Open(plan.flow); err != nil {
		return err
	}
	if r.shared.Vision, err = stepenv.Resolve(ctx, env, plan.flow.Vision, spec.VisionFields()); err != nil {
		return err
	}
	r.shared.Model = r.jobRun.newModel(r.shared.Vision)
	r.shared.HasKey, r.shared.Inputs = r.shared.Model.Configured(), env.Inputs
	settings, err := r.settings(ctx, plan.flow, env)
	if err != nil {
		return err
	}
	if plan.flow.Session != nil {
		if settings.State, err = r.logIn(ctx, plan, env); err != nil {
			return err
		}
	}
	r.opened = settings
	r.shared.Page, err = r.engine.host.NewSession(ctx, settings)
	return err
}

func (r *flowRun) baseURL(ctx context.Context, plan flowPlan, env *expr.Env) (string, error) {
	if r.engine.options.BaseURL != "" || plan.flow.BaseURL == nil {
		return cmp.Or(r.engine.options.BaseURL, plan.baseURL), nil
	}
	address, err := stepenv.ResolveField(ctx, env, plan.flow.BaseURL, spec.Field{Name: "base_url"})
	text, _ := address.(string)
	return text, err
}

// trustedTexts lists the texts that the author or the command line gave. Those from a table are not trusted.
func (a *jobRun) trustedTexts() map[string]bool {
	if a.trusted != nil {
		return a.trusted
	}
	trusted := map[string]bool{}
	a.trusted = trusted
	trust := func(value any) {
		members, _ := value.([]any)
		for _, member := range append(members[:len(members):len(members)], value) {
			if text, isText := member.(string); isText {
				trusted[text] = true
			}
		}
	}
	for _, value := range a.engine.options.Inputs {
		trust(value)
	}
	for _, input := range a.job.Flow.Inputs {
		trust(input.Default)
		if a.job.Row == 0 && !a.engine.options.UntrustedInputs {
			trust(a.job.Inputs[input.Name])
		} else if input.Env != "" {
			trust(a.engine.options.Getenv(input.Env))
		}
	}
	// A literal stays trusted after it has passed through vars or another flow's inputs.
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

func (a *jobRun) newModel(args stepenv.Args) *vision.Model {
	maxCalls := args.Int("max_calls")
	if maxCalls == 0 || a.engine.options.Frozen {
		maxCalls = -1
	}
	return a.engine.models.Model(vision.Options{
		Name: cmp.Or(a.engine.options.Model, args.Text("model")), Context: args.Text("context"), MaxCalls: maxCalls,
		Coordinates: args.Text("coordinates"), Timeout: args.Duration("timeout"), TextOnly: !args.Bool("images"),
		Redact: a.engine.redactor.Text, OnCall: a.events.ModelCalled, OnRetry: a.events.Note, Confirm: a.engine.options.Confirm,
	})
}

func (r *flowRun) settings(ctx context.Context, flow *spec.Flow, env *expr.Env) (browser.Settings, error) {
	args, err := stepenv.Resolve(ctx, env, flow.Browser, spec.BrowserFields())
	if err != nil {
		return browser.Settings{}, err
	}
	env.Locale = args.Text("locale")
	viewport, proxy := args.Object("viewport"), args.Object("proxy")
	settings := browser.Settings{
		BaseOrigin: origin.Of(r.shared.BaseURL), Viewport: browser.Size{Width: viewport.Int("width"), Height: viewport.Int("height")},
		Device: args.Text("device"), Locale: env.Locale, Timezone: args.Text("timezone"),
		Headers: stepenv.Get[map[string]string](args, "headers"), HTTPLogin: loginOf(args.Object("http_credentials")),
		Proxy: proxy.Text("server"), ProxyLogin: loginOf(proxy),
		IgnoreHTTPSErrors: args.Bool("ignore_https_errors"), Permissions: args.Texts("permissions"), NoProbe: !args.Bool("watch_timers"),
		ColorScheme: args.Text("color_scheme"), UserAgent: args.Text("user_agent"), Console: slices.ContainsFunc(job.WithUsed(flow), readsConsole),
		Redactor: &r.engine.redactor, Capture: r.jobRun.captureOptions(flow), Recoverable: slices.ContainsFunc(job.WithUsed(flow), hasFinally),
	}
	if device := r.engine.options.Device; device != "" {
		settings.Device, settings.Viewport = device, browser.Size{}
	}
	for _, mask := range stepenv.Get[[]expr.Resolved](r.shared.Vision, "mask") {
		settings.Masks = append(settings.Masks, mask.Target)
	}
	if at := args.Object("geolocation"); at != nil {
		settings.Location = &browser.Location{
			Latitude: stepenv.Get[float64](at, "latitude"), Longitude: stepenv.Get[float64](at, "longitude"), Accuracy: stepenv.Get[float64](at, "accuracy"),
		}
	}
	if written := flow.Browser.Get("client_certificate"); written != nil {
		if settings.Certificate, err = readCertificate(ctx, &stepenv.Flow{Run: r.shared, Eval: env}, written, args.Object("client_certificate")); err != nil {
			return settings, err
		}
	}
	if err := checkHeaders(settings); err != nil {
		return settings, stepenv.At(flow.Browser.Get("headers").Pos, err)
	}
	if r.shared.SecretOrigins, err = r.engine.secretOrigins(flow); err != nil {
		return settings, err
	}
	settings.MayType = r.engine.mayType(r.shared.SecretOrigins)
	if written := flow.Browser.Get("storage_state"); written != nil && args.Text("storage_state") != "" {
		settings.State, err = r.readState(ctx, env, written)
	}
	return settings, err
}

func (r *flowRun) readState(ctx context.Context, env *expr.Env, written *spec.Value) ([]byte, error) {
	path, err := (&stepenv.Flow{Run: r.shared, Eval: env}).InputPath(ctx, written)
	if err != nil {
		return nil, err
	}
	state, err := os.ReadFile(r.engine.options.OwnFile(path))
	if err != nil {
		return nil, stepenv.At(written.Pos, fault.Failed("%s could not be read: %w", path, safefile.Cause(err)).
			WithHint("make it with save_state; the path is relative to this file"))
	}
	state, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), state)
	return state, err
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
