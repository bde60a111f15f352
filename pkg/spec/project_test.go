package spec_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func inProject(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEnvironmentsAreLaidOverExtendedSettings(t *testing.T) {
	inProject(t, map[string]string{
		"rpa.yaml": `
base_url: https://live.test
browser: {locale: de-DE, viewport: {width: 800, height: 600}}
secrets: {key: {file: key.txt}, pin: {env: PIN}, spare: {env: SPARE}}
session: {flow: login.yaml, expired: page.url contains "/login"}
environments:
  staging-eu: {base_url: "https://staging.test", browser: {device: Pixel 7}, secrets: {pin: {env: STAGING_PIN}}}`,
		"login.yaml":    "steps: [back]",
		"a/rpa.yaml":    "{extends: .., browser: {timezone: UTC}, environments: {staging-eu: {timeout: 3s}}}",
		"a/flow.yaml":   `steps: [log: "${{ secrets.key + secrets.pin }}"]`,
		"a/own.yaml":    "{base_url: https://own.test, session: none, secrets: {pin: {env: OWN}}, steps: [back]}",
		"a/b/rpa.yaml":  "extends: none",
		"a/b/flow.yaml": "steps: [back]",
	})
	loader := newLoader(t).InEnvironment("staging-eu")
	flow, err := loader.Load(filepath.Join("a", "flow.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	same(t, "settings", []any{flow.BaseURL.Text, flow.Timeout, flow.Session.File, flow.SessionExpired != nil}, []any{"https://staging.test", 3 * time.Second, "login.yaml", true})
	same(t, "browser", flow.Browser.Plain(), record{"device": "Pixel 7", "locale": "de-DE", "timezone": "UTC"})
	same(t, "files", flow.ProjectFiles, []string{filepath.Join("a", "rpa.yaml"), "rpa.yaml"})
	secrets := record{}
	for _, secret := range flow.Secrets {
		secrets[secret.Name] = []any{secret.Env + secret.File, secret.Optional}
	}
	same(t, "secrets", secrets, record{"key": []any{"key.txt", false}, "pin": []any{"STAGING_PIN", false}, "spare": []any{"SPARE", true}})
	same(t, "the session's own session", flow.Session.Session == nil, true)

	own, err := loader.Load(filepath.Join("a", "own.yaml"))
	if err != nil || len(own.Warnings) != 1 {
		t.Fatalf("%+v, %v", own, err)
	}
	same(t, "own", []any{own.BaseURL.Text, own.Session == nil, own.Secrets[0].Env}, []any{"https://own.test", true, "OWN"})
	alone, err := newLoader(t).Load(filepath.Join("a", "b", "flow.yaml"))
	if err != nil || alone.BaseURL != nil || len(alone.Warnings) > 0 {
		t.Errorf("extends: none gives %+v, %v", alone, err)
	}
}

func TestMistakesInAProject(t *testing.T) {
	for text, want := range map[string]string{
		"extends: bsae.yaml":                     "rpa.yaml:1:10: cannot read bsae.yaml",
		"extends: rpa.yaml":                      "extend each other in a circle",
		"extends: loop.yaml":                     "loop.yaml:1:10: the files extend each other in a circle",
		"extends: base.yaml":                     "base.yaml:1:10:",
		"session: gone.yaml":                     "rpa.yaml:1:10:",
		"environments: {a: {timeout: 0s}}":       "a timeout of nothing",
		"environments: {a: {extends: a.yaml}}":   `no key "extends"`,
		"environments: [a]":                      "a map",
		`base_url: "${{ secrets.undeclared }}"`:  `declares no secret "undeclared"`,
		"secrets: {pin: {env: A, file: a.text}}": "env",
	} {
		inProject(t, map[string]string{"rpa.yaml": text, "base.yaml": "timeout: soon", "loop.yaml": "extends: rpa.yaml", "flow.yaml": "steps: [back]"})
		if _, err := newLoader(t).Load("flow.yaml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
