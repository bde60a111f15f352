package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
)

const longestBody = 16 << 20

// client follows no redirect, which would take the key and the page to an address that the user did not choose.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Response is an HTTP response, read whole.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Post sends a JSON body.
func Post(ctx context.Context, info Info, url string, header http.Header, body any) (Response, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return Response{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(encoded))
	if err != nil || request.URL.Host == "" || !strings.HasPrefix(request.URL.Scheme, "http") {
		return Response{}, &Error{Failure: fault.Broken("%s is not an http or https address", info.URLVariable).WithHint("%s", info.SetupHint)}
	}
	request.Header = header
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	read, err := io.ReadAll(io.LimitReader(response.Body, longestBody))
	return Response{Status: response.StatusCode, Header: response.Header, Body: read}, err
}

// WithRetryHeaders applies what a response's headers say about trying again.
func (e *Error) WithRetryHeaders(header http.Header) *Error {
	if should, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		e.Transient = should
	}
	if delay, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		e.RetryAfter = delay
	} else if delay, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		e.RetryAfter = delay
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		e.RetryAfter = time.Until(at)
	}
	return e
}

// Unreadable is the error for a successful response that is not the API's, such as a web page.
func Unreadable(info Info) *Error {
	return &Error{Failure: fault.Broken("the answer from %s could not be read", info.Name).WithHint("check the proxy settings and %s", info.URLVariable)}
}

// FirstSet gives the value of the first of these variables that is not blank.
func FirstSet(getenv func(string) string, names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, strings.TrimSpace(getenv(name)))
	}
	return value
}
