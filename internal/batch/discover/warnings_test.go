package discover_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/pkg/steps"
)

func TestABatchThatSubmitsWithNoOnceIsPointedOut(t *testing.T) {
	const batch, fill = "data: rows.csv\nsteps:\n", "- fill: {label: A, value: b}\n"
	for flow, line := range map[string]int{
		batch + fill + "- click: '#save'\n":                                   4,
		batch + fill + "- if: true\n  steps: [press: Enter]\n":                5,
		batch + "- request: {method: POST, url: /orders}\n":                   3,
		batch + fill + "- {click: '#save', once: true}\n- click: '#next'\n":   0,
		batch + fill + "- {click: '#find', once: false}\n- click: '#first'\n": 0,
		batch + "- click: '#invoices'\n- request: /orders\n":                  0,
		"steps:\n" + fill + "- click: '#save'\n":                              0,
	} {
		path := filepath.Join(t.TempDir(), "flow.yaml")
		if err := os.WriteFile(path, []byte(flow), 0o600); err != nil {
			t.Fatal(err)
		}
		flows, err := discover.Validate([]string{path}, steps.Defs(steps.Builtins()))
		if got := discover.Warnings(flows); err != nil || len(got) != min(line, 1) || line > 0 && got[0].Line != line {
			t.Errorf("got %v and %v, want line %d of\n%s", got, err, line, flow)
		}
	}
}
