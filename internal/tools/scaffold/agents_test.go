package scaffold

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func TestAddServerKeepsEveryByte(t *testing.T) {
	for _, old := range []string{
		"", "\n", "\ufeff", "// nothing yet", "{}", "{ }", "{\n}\n", "{ // none\n}", `{"servers":{}}`, `{"theme":"dark"}`,
		"\ufeff{\r\n\t\"servers\": {\r\n\t\t\"other\": {\"url\": \"http://a/*\"},\r\n\t},\r\n}\r\n",
		"/* {\"servers\": {\"rpa\": 1}} */\n{\n  // \"servers\": {},\n  \"servers\" /* : */ : { // mine\n    \"é\": {\"args\": [\",]\", \"\\\"//\",],}\n  }\n}",
		`{"nested": {"servers": {"rpa": {}}}, "servers": {"other": {"rpa": 1}}}`,
		`{"servers": {"rpa": 1}, "servers": {}}`,
	} {
		members := []string{`"command": "rpa"`, `"args": ["mcp"]`}
		got, err := addServer([]byte(old), "servers", members)
		var parsed struct{ Servers map[string]any }
		if err == nil {
			err = json.Unmarshal(plainJSON(got), &parsed)
		}
		if entry, _ := parsed.Servers["rpa"].(map[string]any); err != nil || entry["command"] != "rpa" {
			t.Errorf("%q became %q: %v", old, got, err)
		}
		same := 0
		for same < len(old) && old[same] == got[same] {
			same++
		}
		if !strings.HasSuffix(string(got), old[same:]) {
			t.Errorf("%q lost something in %q", old, got)
		}
		if strings.Contains(old, "\r\n") && strings.Count(string(got), "\n") != strings.Count(string(got), "\r\n") {
			t.Errorf("%q has mixed line ends", got)
		}
		if again, err := addServer(got, "servers", members); err != nil || string(again) != string(got) {
			t.Errorf("a second run made %q of %q: %v", again, got, err)
		}
	}
}

func TestAddServerRefusesWhatItCannotRead(t *testing.T) {
	for old, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}": "line 3", "[]": "a JSON object", `{"servers": []}`: "not an object", "{ /* open": "line 1", "\xff\xfe{\x00}\x00": "UTF-8",
	} {
		if _, err := addServer([]byte(old), "servers", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", old, err, want)
		}
	}
}

func TestTheSkillsExampleIsValid(t *testing.T) {
	_, example, _ := strings.Cut(string(skill), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	loader, err := spec.NewLoader(steps.Defs(steps.Builtins()))
	if err == nil {
		_, err = loader.Parse("flow.yaml", "secrets: {PASSWORD: {env: PASSWORD}}\nsteps:"+example)
	}
	if err != nil {
		t.Error(err)
	}
}
