package vision_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

func env(variables map[string]string) func(string) string {
	return func(name string) string { return variables[name] }
}

func TestGeminiErrors(t *testing.T) {
	t.Parallel()
	times := func(n int, reply gemini.Reply) []gemini.Reply { return slices.Repeat([]gemini.Reply{reply}, n) }
	for name, test := range map[string]struct {
		replies []gemini.Reply
		blame   fault.Blame
		words   []string
	}{
		"outage":          {times(5, gemini.Busy(503, time.Millisecond)), fault.Environment, []string{"unavailable (HTTP 503)", "5 times"}},
		"rate limit":      {times(5, gemini.Busy(429, time.Millisecond)), fault.Environment, []string{"rate limit", "--workers"}},
		"daily quota":     {times(1, gemini.DailyQuota()), fault.Environment, []string{"daily quota", "midnight Pacific"}},
		"bad request":     {times(1, gemini.Busy(400, time.Millisecond)), fault.Environment, []string{"refused the request"}},
		"forbidden":       {times(1, gemini.Busy(403, 0)), fault.Environment, []string{"may not use"}},
		"blocked prompt":  {times(1, gemini.BlockedPrompt("PROHIBITED_CONTENT")), fault.Flow, []string{"blocked the prompt (PROHIBITED_CONTENT)"}},
		"blocked reply":   {times(1, gemini.Ending("SAFETY", gemini.Yes("x"))), fault.Flow, []string{"blocked the reply (SAFETY)"}},
		"no credit":       {times(1, gemini.Busy(402, time.Millisecond)), fault.Environment, []string{"no credit", "AI Studio"}},
		"paid model":      {times(1, gemini.NotOnFreeTier()), fault.Environment, []string{"not on Gemini's free tier", "billing"}},
		"other ending":    {times(3, gemini.Ending("OTHER", gemini.Yes("x"))), fault.Flow, []string{"cut off (OTHER)"}},
		"unexpected call": {times(3, gemini.Ending("UNEXPECTED_TOOL_CALL", gemini.Say(""))), fault.Flow, []string{"malformed (UNEXPECTED_TOOL_CALL)"}},
		"empty":           {times(3, gemini.Say("")), fault.Flow, []string{"answered with nothing"}},
		"cut off":         {times(3, gemini.Ending("MAX_TOKENS", gemini.Yes("x"))), fault.Flow, []string{"cut off"}},
		"continuation":    {times(3, gemini.Ending("CONTINUATION", gemini.Yes("x"))), fault.Flow, []string{"cut off"}},
		"malformed call":  {times(3, gemini.Ending("MALFORMED_FUNCTION_CALL", gemini.Say(""))), fault.Flow, []string{"malformed"}},
		"prose":           {times(3, gemini.Say("Yes, it is.")), fault.Flow, []string{"not JSON"}},
		"no verdict":      {times(3, gemini.Say(`{"rationale": "fine"}`)), fault.Flow, []string{"not a verdict"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model, server := modelFor(t, vision.Options{}, test.replies...)
			wantFault(t, verify(t, model), test.blame, test.words...)
			wantRequests(t, server, len(test.replies))
		})
	}
}

func TestRetriesHonourTheDelayAndCostNoBudget(t *testing.T) {
	t.Parallel()
	var reasons []string
	const asked = 1200 * time.Millisecond
	model, server := modelFor(t, vision.Options{MaxCalls: 1, OnRetry: func(reason string) { reasons = append(reasons, reason) }},
		gemini.HangUp(), gemini.Busy(429, asked), gemini.Busy(500, time.Millisecond), gemini.Yes("Empty"))
	started := time.Now()
	if err := verify(t, model); err != nil {
		t.Fatal(err)
	}
	if waited := time.Since(started); waited < asked {
		t.Errorf("went on after %s, though asked to wait %s", waited, asked)
	}
	wantRequests(t, server, 4)
	wantText(t, strings.Join(reasons, "\n"), "could not reach Gemini", "(HTTP 429); trying again in 1.2s")
}

func TestUnusableRepliesAreAskedAgainAndCounted(t *testing.T) {
	t.Parallel()
	calls := 0
	model, server := modelFor(t, vision.Options{OnCall: func(result.ModelCall, []byte) { calls++ }},
		gemini.Say(""), gemini.Say("{"), gemini.Say("```json\n{\"succeeded\": true}\n```"))
	if err := verify(t, model); err != nil || calls != 3 {
		t.Errorf("got %v after %d calls, want success after 3", err, calls)
	}
	wantText(t, server.Requests()[2].Newest(), "could not be used", "it is not JSON")
}

func TestBadKeyIsNotRetriedOrPrinted(t *testing.T) {
	t.Parallel()
	server := gemini.New(t)
	variables := server.Env()
	variables["GOOGLE_API_KEY"] = "wrong-key-1234"
	err := verify(t, vision.NewClient(env(variables), 0).Model(vision.Options{}))
	wantFault(t, err, fault.Environment, "rejected the API key", "not valid: ***")
	if shown := fmt.Sprint(fault.From(err).Failure()); strings.Contains(shown, "wrong-key") {
		t.Errorf("the key shows in %s", shown)
	}
	wantRequests(t, server, 1)
}

func TestRetiredModel(t *testing.T) {
	t.Parallel()
	model, server := modelFor(t, vision.Options{Name: gemini.RetiredModel})
	wantFault(t, model.Check(t.Context()), fault.Environment, gemini.RetiredModel+" is retired", "--model")
	wantRequests(t, server, 1)
}

func TestNoKey(t *testing.T) {
	t.Parallel()
	client := vision.NewClient(env(map[string]string{"GEMINI_API_KEY": " ", "GOOGLE_GENAI_USE_VERTEXAI": "true", "GOOGLE_GENAI_USE_ENTERPRISE": "0"}), 0)
	if client.Configured() {
		t.Error("a blank key counts as a set-up")
	}
	wantFault(t, verify(t, client.Model(vision.Options{})), fault.Environment, "set GEMINI_API_KEY")
}

func TestVertex(t *testing.T) {
	t.Parallel()
	for name, value := range map[string]string{"GOOGLE_API_KEY": gemini.Key, "GOOGLE_CLOUD_PROJECT": "shop"} {
		server := gemini.New(t, gemini.Point())
		client := vision.NewClient(env(map[string]string{"GOOGLE_GENAI_USE_VERTEXAI": "True", "GOOGLE_VERTEX_BASE_URL": server.URL, name: value}), 0)
		if _, err := client.Model(vision.Options{}).Point(vision.Sought{Verb: "click"}).Next(t.Context(), page(), ""); err != nil {
			t.Fatalf("with %s: %v", name, err)
		}
		if request := server.Requests()[0]; !request.Vertex || request.Version != "v1beta1" {
			t.Errorf("with %s: Vertex is %t and the version %s", name, request.Vertex, request.Version)
		}
	}
}

func TestVertexErrorsGetVertexAdvice(t *testing.T) {
	t.Parallel()
	for status, advice := range map[int]string{401: "gcloud auth", 403: "roles/aiplatform.user", 404: "GOOGLE_CLOUD_LOCATION", 429: "GOOGLE_CLOUD_LOCATION"} {
		server := gemini.New(t).Always(gemini.Busy(status, time.Millisecond))
		client := vision.NewClient(env(map[string]string{"GOOGLE_GENAI_USE_VERTEXAI": "1", "GOOGLE_VERTEX_BASE_URL": server.URL, "GOOGLE_CLOUD_PROJECT": "shop"}), 0)
		wantFault(t, verify(t, client.Model(vision.Options{})), fault.Environment, advice)
	}
}

func TestAnOverloadedServiceIsGivenSeconds(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	var wait time.Duration
	model, _ := modelFor(t, vision.Options{OnRetry: func(reason string) {
		_, after, _ := strings.Cut(reason, "trying again in ")
		wait, _ = time.ParseDuration(after)
		stop()
	}}, gemini.Busy(503, 0))
	if _, err := model.Verify(ctx, "x", page()); !errors.Is(err, context.Canceled) || wait < 2*time.Second {
		t.Errorf("the first wait is %s, and ended with %v", wait, err)
	}
}

func TestAFreeKeyPointsWithoutComputerUse(t *testing.T) {
	t.Parallel()
	found := gemini.Say(`{"answer": "found", "x": 250, "y": 750}`)
	server := gemini.New(t, gemini.NotOnFreeTier(), found, found)
	client := vision.NewClient(server.Getenv, 2)
	for range 2 {
		got, err := client.Model(vision.Options{}).Point(vision.Sought{Verb: "click"}).Next(t.Context(), page(), "")
		if err != nil || *got.At != *at(360, 675) {
			t.Fatalf("got %+v, %v", got, err)
		}
	}
	wantRequests(t, server, 3)
}

func TestVertexWithoutCredentials(t *testing.T) {
	// A named file that is missing ends the search for credentials before it reaches any network.
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(t.TempDir(), "missing.json"))
	client := vision.NewClient(env(map[string]string{"GOOGLE_GENAI_USE_ENTERPRISE": "1", "GOOGLE_CLOUD_PROJECT": "shop"}), 0)
	wantFault(t, verify(t, client.Model(vision.Options{})), fault.Environment, "credentials for Vertex AI", "gcloud auth")
}

func TestFlowBudget(t *testing.T) {
	t.Parallel()
	model, server := modelFor(t, vision.Options{MaxCalls: 2}, gemini.Say(""), gemini.Say(""))
	wantFault(t, verify(t, model), fault.Environment, "vision.max_calls is 2")
	wantRequests(t, server, 2)
}

func TestRunBudgetHoldsAcrossParallelFlows(t *testing.T) {
	t.Parallel()
	server := gemini.New(t).Always(gemini.Yes(""))
	client := vision.NewClient(server.Getenv, 5)
	var flows sync.WaitGroup
	for range 12 {
		flows.Go(func() { _ = verify(t, client.Model(vision.Options{})) })
	}
	flows.Wait()
	wantFault(t, verify(t, client.Model(vision.Options{})), fault.Environment, "--max-model-calls is 5")
	wantRequests(t, server, 5)
}

func TestCallersDeadlineIsNotSentButCancels(t *testing.T) {
	t.Parallel()
	timed, stop := context.WithTimeout(t.Context(), 9*time.Second)
	defer stop()
	ctx, interrupt := context.WithCancel(timed)
	defer interrupt()
	model, _ := modelFor(t, vision.Options{}, func(r *gemini.Request) gemini.Response {
		interrupt()
		return gemini.Stall()(r)
	})
	if _, err := model.Verify(ctx, "x", page()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}

func TestAuditEntry(t *testing.T) {
	t.Parallel()
	var call result.ModelCall
	var picture []byte
	model, _ := modelFor(t, vision.Options{Context: "Carts are called baskets", OnCall: func(c result.ModelCall, png []byte) { call, picture = c, png }}, gemini.Yes("Empty"))
	if err := verify(t, model); err != nil {
		t.Fatal(err)
	}
	wantText(t, call.Prompt, "Carts are called baskets", "The cart is empty")
	wantText(t, call.Reply, `"confirmingText":"Empty"`)
	if call.Purpose != "verdict" || call.Model != vision.DefaultModel || call.Tokens != gemini.TokensPerCall ||
		call.PromptChars < len(call.Prompt)-2 || call.ImageBytes != len(page().PNG) || !slices.Equal(picture, page().PNG) {
		t.Errorf("unexpected entry: %+v", call)
	}
}

func TestEveryOutgoingTextIsRedacted(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	model, server := modelFor(t,
		vision.Options{Context: secret, Redact: func(text string) string { return strings.ReplaceAll(text, secret, "***") }},
		gemini.Plan(), gemini.No(""), gemini.No(""), gemini.Say(`{"answer": "a"}`),
		gemini.Point(), gemini.Point(), gemini.Point(), gemini.Say("done"), gemini.Say("done"))
	sendEveryKind(t, model, secret, true)
	for _, request := range server.Requests() {
		if strings.Contains(string(request.Raw), secret) {
			t.Errorf("a %s request holds the secret:\n%s", request.Kind(), request.Text())
		}
	}
}

// sendEveryKind puts a text wherever a request can hold one.
func sendEveryKind(t *testing.T, model *vision.Model, text string, pointTwice bool) {
	t.Helper()
	ctx, view, all := t.Context(), page(), []string{text}
	view.URL, view.Outline = text, text
	task := vision.Task{Goal: text, Origins: all, Files: all, History: all}
	pointing := model.Point(vision.Sought{Verb: text, Describe: text, Locator: text, Fingerprint: text})
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(model.Plan(ctx, task, view))
	check(model.Judge(ctx, task, view))
	check(model.Verify(ctx, text, view))
	check(model.Ask(ctx, text, map[string]any{"type": "string", "description": text}, view))
	if check(pointing.Next(ctx, view, text)); pointTwice {
		check(pointing.Next(ctx, view, text))
	}
	computer, turn, err := model.Operate(ctx, task, view)
	check(turn, err)
	check(computer.Report(ctx, []vision.Outcome{{View: view, Problem: text, Notes: all}}))
	check(computer.Object(ctx, text, view))
}
