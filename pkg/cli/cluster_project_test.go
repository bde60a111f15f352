//go:build system && unix

package cli

import (
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

func (f testQueue) aWorkerGetsTheEnvironmentAndTheDevice(t *testing.T) {
	site := flowtest.Serve(t, flowtest.Pages{"/": `<meta name=viewport content="width=device-width"><button onclick="hit('login')">Log in</button>`})
	dir := folderWith(t, map[string]string{
		"settings/base.yaml":  "environments: {staging: {base_url: " + site.URL + "}}\nsecrets: {pin: {env: PORTAL_PIN}}\nsession: login.yaml\n",
		"settings/login.yaml": "steps: [goto: /, click: button]\n",
		"flows/rpa.yaml":      "extends: ../settings/base.yaml\n",
		"flows/width.yaml":    "steps: [goto: /, assert: len(secrets.pin) == 15, {script: hit(String(innerWidth))}]\n",
	})
	f.worker(t, t.TempDir())
	f.start(t, dir, "run", "flows", "--env", "staging", "--device", "Pixel 7", "--repeat-each", "2").exits(t, 0, "2 passed")
	site.ExpectHits(t, "login", "412", "412")
	if flow := resultsIn(t, dir).Flows[1]; flow.BaseURL != site.URL || flow.Repeat != 2 {
		t.Errorf("the second run has the base URL %q and the repeat %d", flow.BaseURL, flow.Repeat)
	}
}
