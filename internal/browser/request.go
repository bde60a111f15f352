package browser

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser/driver"
)

const maxRedirects = 20

// HTTP sends requests with the session's cookies.
type HTTP struct{ session *Session }

// Request is an HTTP request that shares the session's cookies. Header names are in lower case.
type Request struct {
	Method, URL string
	Headers     map[string]string
	Body        []byte
}

// Response is the reply after redirects. Header names are in lower case.
type Response struct {
	Status  int
	Headers map[string]string
	Body    []byte
}

// Send follows redirects itself, so that headers meant for one origin reach no other.
func (h *HTTP) Send(ctx context.Context, request Request) (response Response, err error) {
	follow := func() error {
		for range maxRedirects {
			if err := h.session.host.Limits.CheckAddress(request.URL); err != nil {
				return err
			}
			if response, err = h.fetchWithLogin(ctx, request); err != nil {
				return err
			}
			next, redirected := request.redirect(response)
			if !redirected {
				return nil
			}
			request = next
		}
		return fault.Failed("%s redirects more than %d times", request.URL, maxRedirects)
	}
	if request.Method == http.MethodGet || request.Method == http.MethodHead {
		err = follow()
	} else {
		err = h.session.Effects.Send(ctx, follow)
	}
	return response, err
}

func (r Request) redirect(response Response) (Request, bool) {
	from, err := url.Parse(r.URL)
	if err != nil || response.Status/100 != 3 || response.Headers["location"] == "" {
		return r, false
	}
	to, err := from.Parse(response.Headers["location"])
	if err != nil || origin.Of(to.String()) == "" {
		return r, false
	}
	next := Request{Method: r.Method, URL: to.String(), Headers: maps.Clone(r.Headers), Body: r.Body}
	if origin.Of(next.URL) != origin.Of(r.URL) {
		maps.DeleteFunc(next.Headers, func(name, _ string) bool { return name != "accept" && name != "content-type" })
	}
	becomesGet := response.Status == http.StatusSeeOther && r.Method != http.MethodHead ||
		response.Status <= http.StatusFound && r.Method == http.MethodPost
	if becomesGet {
		next.Method, next.Body = http.MethodGet, nil
		delete(next.Headers, "content-type")
	}
	return next, true
}

// fetchWithLogin answers a 401 once. The driver does so only where the first scheme on offer is Basic.
func (h *HTTP) fetchWithLogin(ctx context.Context, request Request) (Response, error) {
	response, err := h.fetch(ctx, request)
	settings, offered := h.session.settings, response.Headers["www-authenticate"]
	if err != nil || response.Status != http.StatusUnauthorized || settings.HTTPLogin == nil || strings.HasPrefix(offered, "Basic") {
		return response, err
	}
	if settings.BaseOrigin != "" && origin.Of(request.URL) != settings.BaseOrigin {
		return response, nil
	}
	headers, answer := h.withHeaders(request.URL, request.Headers), settings.HTTPLogin.authorization(offered, request)
	if answer == "" || headers["authorization"] != "" {
		return response, nil
	}
	headers["authorization"] = answer
	request.Headers = headers
	return h.fetch(ctx, request)
}

func (h *HTTP) fetch(ctx context.Context, request Request) (Response, error) {
	options := playwright.APIRequestContextFetchOptions{
		Method: &request.Method, Headers: h.withHeaders(request.URL, request.Headers), MaxRedirects: new(0), Timeout: driver.Milliseconds(h.session.callTimeout(ctx)),
	}
	if request.Body != nil {
		options.Data = request.Body
	}
	response, err := call(ctx, h.session, func() (Response, error) {
		reply, err := h.session.context.Request().Fetch(request.URL, options)
		if err != nil {
			return Response{}, err
		}
		defer reply.Dispose() //nolint:errcheck // It goes with its context otherwise.
		body, err := reply.Body()
		return Response{Status: reply.Status(), Headers: reply.Headers(), Body: body}, err
	})
	if errors.Is(err, ErrUnresponsive) {
		return response, fault.Failed("%s did not answer in %s", request.URL, h.session.callTimeout(ctx)).WithHint("if it is just slow, raise the step's timeout")
	}
	if refusal, ok := errors.AsType[*driverError](err); ok {
		return response, fault.Failed("%s could not be reached: %w", request.URL, refusal)
	}
	return response, err
}

// withHeaders adds the flow's headers to a request for the base origin. The request's own win.
func (h *HTTP) withHeaders(address string, own map[string]string) map[string]string {
	headers := map[string]string{}
	if origin.Of(address) == h.session.settings.BaseOrigin {
		for name, value := range h.session.settings.Headers {
			headers[strings.ToLower(name)] = value
		}
	}
	maps.Copy(headers, own)
	return headers
}
