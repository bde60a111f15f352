package secret_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/pkg/result"
)

func jsonEscape(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

var encoders = map[string]func(string) string{
	"plain":    func(s string) string { return s },
	"query":    url.QueryEscape,
	"path":     url.PathEscape,
	"twice":    func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	"json":     jsonEscape,
	"ascii":    func(s string) string { quoted := strconv.QuoteToASCII(s); return quoted[1 : len(quoted)-1] },
	"html":     html.EscapeString,
	"htmljson": func(s string) string { return jsonEscape(html.EscapeString(s)) },
	"base64":   func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"urlbase64": func(s string) string {
		return url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(s)))
	},
}

func randomSecret(random *rand.Rand) string {
	alphabet := []rune(`abcXYZ019 +%&;"'\/<>=?#é日😀`)
	value := []rune{'k'}
	for range 6 + random.IntN(20) {
		value = append(value, alphabet[random.IntN(len(alphabet))])
	}
	return string(value) + "q"
}

func TestEveryEncodingIsHiddenAndNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		value := randomSecret(random)
		var redactor secret.Redactor
		redactor.Add(value)
		for name, encode := range encoders {
			if got := redactor.Text("50% [" + encode(value) + "] a&amp;b"); got != "50% [***] a&amp;b" {
				t.Fatalf("%s of %q: got %q", name, value, got)
			}
		}
	}
}

func TestBase64IsHiddenAtEveryOffset(t *testing.T) {
	var redactor secret.Redactor
	redactor.Add("correct-horse?>>")
	for _, user := range []string{"al", "bob", "carl"} {
		for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			encoded := alphabet.EncodeToString([]byte(user + ":correct-horse?>>!"))
			if got := redactor.Text(encoded); len(got) > len(encoded)-16 {
				t.Errorf("%s became only %s", encoded, got)
			}
		}
	}
}

func TestOverlappingSecretsLeaveNoPart(t *testing.T) {
	var redactor secret.Redactor
	redactor.Add("abcdef")
	redactor.Add("defghi")
	redactor.Add("two\nlines\n")
	redactor.Add(" ")
	if got := redactor.Text("<abcdefghi> two lines."); got != "<***> ***." {
		t.Errorf("got %q", got)
	}
}

func TestCleanCopiesAndKeepsConstants(t *testing.T) {
	var redactor secret.Redactor
	redactor.Add("passed")
	redactor.Add("4711")
	flow := result.Flow{Status: result.Passed, DurationMS: 4711, Error: &result.Failure{Message: "it passed"},
		Outputs: map[string]any{"passed": []any{4711, 12, nil, "passed"}}}
	cleaned := secret.Clean(&redactor, flow)
	want := result.Flow{Status: result.Passed, DurationMS: 4711, Error: &result.Failure{Message: "it ***"},
		Outputs: map[string]any{"***": []any{"***", 12, nil, "***"}}}
	if !reflect.DeepEqual(cleaned, want) {
		t.Errorf("got %+v", cleaned)
	}
	if !strings.Contains(fmt.Sprint(flow.Outputs, flow.Error), "it passed") {
		t.Error("the original was changed")
	}
}
