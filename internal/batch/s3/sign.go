package s3

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// signer makes AWS Signature Version 4 for requests that have no query.
type signer struct{ keyID, secret, token, region string }

// sign covers the host and every header that the request has so far.
func (s signer) sign(request *http.Request, bodyHash string, now time.Time) {
	stamp := now.UTC().Format("20060102T150405Z")
	request.Header.Set("X-Amz-Date", stamp)
	request.Header.Set("X-Amz-Content-Sha256", bodyHash)
	if s.token != "" {
		request.Header.Set("X-Amz-Security-Token", s.token)
	}
	headers := map[string]string{"host": request.URL.Host}
	for name := range request.Header {
		headers[strings.ToLower(name)] = request.Header.Get(name)
	}
	names := slices.Sorted(maps.Keys(headers))
	canonical := []string{request.Method, request.URL.EscapedPath(), ""}
	for _, name := range names {
		canonical = append(canonical, name+":"+headers[name])
	}
	signed := strings.Join(names, ";")
	canonical = append(canonical, "", signed, bodyHash)

	scope := []string{stamp[:8], s.region, "s3", "aws4_request"}
	toSign := strings.Join([]string{"AWS4-HMAC-SHA256", stamp, strings.Join(scope, "/"), hashOf(strings.Join(canonical, "\n"))}, "\n")
	signature := []byte("AWS4" + s.secret)
	for _, part := range append(scope, toSign) {
		mac := hmac.New(sha256.New, signature)
		mac.Write([]byte(part))
		signature = mac.Sum(nil)
	}
	request.Header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/%s,SignedHeaders=%s,Signature=%x", s.keyID, strings.Join(scope, "/"), signed, signature))
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// escapePath escapes all but slashes and unreserved characters, as the signature requires.
func escapePath(path string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(path))
}
