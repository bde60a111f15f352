package har_test

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser/har"
)

func TestClean(t *testing.T) {
	binary := func(text string) string { return base64.StdEncoding.EncodeToString([]byte("\xff" + text + "\x00")) }
	raw := `{"log": {"version": "1.2", "entries": [{"startedDateTime": "2026-01-02T03:04:05Z", "time": 1.50,
		"request": {"url": "https://a.example/?p=a%26b", "cookies": [{"name": "id", "value": "cookie-value"}, {"name": "n", "value": "1"}],
			"headers": [{"name": "Cookie", "value": "id=cookie-value"}, {"name": "AUTHORIZATION", "value": "Bearer token-value"},
				{"name": "Proxy-Authorization", "value": "x"}, {"name": "x-tenant", "value": "7"}, {"name": "Accept", "value": "7"}],
			"postData": {"text": "token-value cookie-value 1", "params": [{"name": "p", "value": "a&b"}]}},
		"response": {"headers": [{"name": "set-cookie", "value": "id=2"}], "content": {"encoding": "base64", "text": "` + binary("a&b key-value 2026") + `"}}}]}}`
	want := `{"log": {"version": "1.2", "entries": [{"startedDateTime": "2026-01-02T03:04:05Z", "time": 1.50,
		"request": {"url": "https://a.example/?p=***", "cookies": [],
			"headers": [{"name": "x-tenant", "value": "***"}, {"name": "Accept", "value": "7"}],
			"postData": {"text": "*** *** 1", "params": [{"name": "p", "value": "***"}]}},
		"response": {"cookies": [], "headers": [], "content": {"encoding": "base64", "text": "` + binary("*** *** ***") + `"}}}]}}`

	var secrets secret.Redactor
	secrets.Add("a&b")
	secrets.Add("2026")
	cleaned, err := har.Clean([][]byte{[]byte(raw), []byte(`{"log": {"entries": []}}`)}, &secrets, map[string]string{"X-Tenant": "7", "X-Key": "key-value"})
	if err != nil {
		t.Fatal(err)
	}
	var got, wanted any
	if json.Unmarshal(cleaned, &got) != nil || json.Unmarshal([]byte(want), &wanted) != nil || !reflect.DeepEqual(got, wanted) {
		t.Errorf("got\n%s\nwant\n%s", cleaned, strings.Join(strings.Fields(want), " "))
	}
}

func TestTornArchiveGivesNothing(t *testing.T) {
	if cleaned, err := har.Clean([][]byte{[]byte(`{"log": {"entries": [{"request": "a&b`)}, &secret.Redactor{}, nil); err == nil || cleaned != nil {
		t.Errorf("got %q and %v", cleaned, err)
	}
}
