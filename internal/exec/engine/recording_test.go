package engine_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

func recorded(outcome flowtest.Outcome, name string) string {
	return filepath.Join(outcome.Out, outcome.Dir, name)
}

func TestTraceHoldsTheStepsOfAFailedFlow(t *testing.T) {
	project := flowtest.NewProject(t, flowtest.Serve(t, flowtest.Pages{"/": "<h1>Traced heading</h1>"}))
	project.Options.Trace = true
	archive, err := zip.OpenReader(recorded(project.Run("steps:\n  - goto: /\n  - fail: on purpose\n").Fails(), "trace.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	actions, _ := fs.ReadFile(archive, "trace.trace")
	for _, want := range []string{"- goto: /", "- fail: on purpose", "Traced heading"} {
		if !strings.Contains(string(actions), want) {
			t.Errorf("the trace does not hold %q", want)
		}
	}
}

func TestFlowWithSecretsIsTracedOnlyWhenUnredacted(t *testing.T) {
	const withSecret = "secrets: {password: {env: PASSWORD}}\nsteps:\n  - log: hello\n"
	for name, flow := range map[string]string{
		"its own":   withSecret,
		"use":       "steps:\n  - use: other.yaml\n",
		"session":   "session: other.yaml\nsteps:\n  - log: hello\n",
		"from totp": "steps:\n  - log: ${{ totp('JBSWY3DPEHPK3PXP') }}\n",
	} {
		t.Run(name, func(t *testing.T) {
			project := flowtest.NewProject(t, nil)
			project.Write("other.yaml", withSecret)
			project.Env["PASSWORD"], project.Options.Trace = "hunter2", true
			for _, project.Options.Unredacted = range []bool{false, true} {
				outcome := project.Run(flow).Passes()
				_, err := os.Stat(recorded(outcome, "trace.zip"))
				_, sessionErr := os.Stat(recorded(outcome, "session/trace.zip"))
				told := slices.ContainsFunc(outcome.Warnings, func(warning string) bool { return strings.Contains(warning, "--unredacted") })
				if want := project.Options.Unredacted; (err == nil) != want || (sessionErr == nil) != (want && name == "session") || told == want {
					t.Errorf("unredacted %t: the trace: %r, the session's: %r, warnings: %q", want, err, sessionErr, outcome.Warnings)
				}
			}
		})
	}
}

func TestHARLosesCredentialsEvenWhenUnredacted(t *testing.T) {
	site := flowtest.Serve(t, nil)
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "id", Value: "cookie-value"})
		flowtest.WritePage(w, http.StatusOK, fmt.Sprintf("<p>Kept body %s</p>", r.Header))
	})
	project := flowtest.NewProject(t, site)
	project.Env["PASSWORD"], project.Options.HAR, project.Options.Unredacted = "hunter2", true, true
	outcome := project.Run(`secrets: {password: {env: PASSWORD}}
browser:
  headers: {X-Api-Key: header-value}
steps:
  - goto: /?p=${{ secrets.password }}
  - goto: /again
  - assert: text("p") contains "cookie-value" and text("p") contains "header-value"
  - request: {url: /api, headers: {Authorization: Bearer token-value}}
`).Passes()
	archive, err := os.ReadFile(recorded(outcome, "network.har"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"Kept body": true, "/?p=***": true, "/again": true, "/api": true,
		"hunter2": false, "cookie-value": false, "header-value": false, "token-value": false,
	} {
		if strings.Contains(string(archive), text) != want {
			t.Errorf("holds %q: %t, want %t", text, !want, want)
		}
	}
}
