package spec_test

import (
	"strings"
	"testing"

	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func TestResponseStandsBesideVerbsThatAct(t *testing.T) {
	own := func(name string, fields ...spec.Field) []spec.VerbDef {
		return []spec.VerbDef{{Name: name, Acts: true, Fields: fields, Example: name + ":"}}
	}
	for _, c := range []struct {
		verbs         []spec.VerbDef
		step, refusal string
		waits         bool
	}{
		{nil, "{click: a, response: /x, as: reply}", "", true},
		{nil, "{log: a, response: /x}", "response stands only beside a verb that acts", false},
		{nil, "{click: a, response: {status: 200}}", "response needs the key url", false},
		{own("sign"), "{sign: null, response: /x}", "", true},
		{own("sign", spec.Field{Name: "response"}), "{sign: {response: yes}}", "", false},
		{own("sign", spec.Field{Name: "response", Place: spec.Beside, Type: spec.TypeInteger}), "{sign: null, response: 3}", "", false},
		{own("response"), "{response: null}", "", false},
	} {
		verbs := append(steps.Defs(steps.Builtins()), c.verbs...)
		loader, err := spec.NewLoader(verbs)
		if err == nil {
			_, err = spec.Schema(verbs)
		}
		if err != nil {
			t.Fatalf("%s: %v", c.step, err)
		}
		flow, err := loader.LoadText("steps: [" + c.step + "]")
		switch {
		case err != nil && (c.refusal == "" || !strings.Contains(err.Error(), c.refusal)):
			t.Errorf("%s: %v", c.step, err)
		case err == nil && (c.refusal != "" || (flow.Steps[0].Response != nil) != c.waits):
			t.Errorf("%s was read as %+v", c.step, flow.Steps[0])
		}
	}
}
