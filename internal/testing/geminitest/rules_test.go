package geminitest_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"io"
	"net/http"
	"strings"
	"testing"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
)

// valid is the second request of a conversation, with the request line and headers on top.
const valid = `/v1beta/models/gemini-3.8-flash:generateContent KEY 60
{"contents": [
  {"role": "user", "parts": [{"text": "Log in"}]},
  {"role": "model", "parts": [{"thoughtSignature": "SIGNATURE", "functionCall": {"id": "call-1", "name": "click", "args": {}}}]},
  {"role": "user", "parts": [{"functionResponse": {"name": "click", "id": "call-1", "response": {"url": "u"}, "parts": [{"inlineData": {"data": "PNG"}}]}}]}],
 "tools": [{"computerUse": {}}, {"functionDeclarations": [{"name": "not_found", "parametersJsonSchema": {}}]}],
 "generationConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}}}`

func post(t *testing.T, server *gemini.Server, text string) (status int, answer string) {
	t.Helper()
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewRGBA(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	encode := base64.StdEncoding.EncodeToString
	text = strings.NewReplacer("KEY", gemini.Key, "PNG", encode(picture.Bytes()), "SIGNATURE", encode([]byte("signature of call-1"))).Replace(text)
	head, body, _ := strings.Cut(text, "\n")
	fields := strings.Split(head, " ")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+fields[0], strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("X-Goog-Api-Key", fields[1])
	request.Header.Set("X-Server-Timeout", fields[2])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(reply)
}

func TestEachRuleIsHeld(t *testing.T) {
	server := gemini.Start().Always(gemini.Call("click", nil))
	defer server.Close()
	first, _, _ := strings.Cut(valid, ",\n")
	for _, request := range []string{first + "]}", valid} {
		if status, answer := post(t, server, request); status != http.StatusOK {
			t.Fatalf("a valid request got %d: %s", status, answer)
		}
	}
	const config, greeting = `"thinkingConfig": {`, `{"text": "Log in"}`
	for _, test := range []struct{ old, broken, want string }{
		{"KEY", "", "no API key"},
		{"KEY", "other", "API_KEY_INVALID"},
		{" 60", " 9", "too short"},
		{"gemini-3.8-flash", gemini.RetiredModel, "NOT_FOUND"},
		{"v1beta", "v1", "not offered on v1"},
		{`{"computerUse": {}}`, `{"computerUse": {}}, {"googleSearch": {}}`, "googleSearch"},
		{`"contents"`, `"other"`, "must end with a user turn"},
		{`"user", "parts": [{"functionResponse"`, `"model", "parts": [{"functionResponse"`, "must end with a user turn"},
		{greeting, "", "no parts"},
		{greeting, "{}", "empty part"},
		{`"user"`, `"system"`, "neither user nor model"},
		{"PNG", "AAAA", "unreadable image"},
		{`"args": {}}}`, `"args": {}}}, {"functionCall": {"name": "wait"}}`, "1 responses follow 2 calls"},
		{`"call-1", "response"`, `"call-2", "response"`, "wrong id or name"},
		{`"response": {"url": "u"},`, "", "no response field"},
		{`{"functionResponse"`, `{"text": "Note"}, {"functionResponse"`, "stand alone"},
		{"SIGNATURE", "", "signature is missing or altered"},
		{"SIGNATURE", "AAAA", "signature is missing or altered"},
		{`"url"`, `"address"`, "no url"},
		{`{"inlineData": {"data": "PNG"}}`, "", "no screenshot"},
		{`"args": {}`, `"args": {"safety_decision": {"decision": "require_confirmation"}}`, "no safety_acknowledgement"},
		{"not_found", "navigate", "name of a predefined function"},
		{"not_found", "not found", "no valid function name"},
		{`"parametersJsonSchema"`, `"parameters": {}, "parametersJsonSchema"`, "both kinds of parameters"},
		{config, `"responseSchema": {}, "responseJsonSchema": {}, ` + config, "both response schemas"},
		{config, `"responseSchema": {}, ` + config, "JSON MIME type"},
		{config, config + `"thinkingBudget": 1, `, "thinkingBudget"},
		{"LOW", "MINIMAL", "no MINIMAL"},
		{config, `"candidateCount": 2, ` + config, "candidateCount"},
		{config, `"presencePenalty": 1, ` + config, "presencePenalty"},
	} {
		status, answer := post(t, server, strings.Replace(valid, test.old, test.broken, 1))
		if status == http.StatusOK || !strings.Contains(answer, test.want) {
			t.Errorf("with %s for %s: got %d %s, want %q", test.broken, test.old, status, answer, test.want)
		}
	}
}
