package cdp

import (
	"slices"
	"strings"
)

// Request is a request that the browser has paused. It goes on only after Continue.
type Request struct {
	URL string
	// Headers have their names in lower case.
	Headers map[string]string

	connection  Connection
	id, frameID string
	document    bool
}

// Pattern picks the requests to pause. In URL, * stands for any text.
type Pattern struct {
	URL           string
	DocumentsOnly bool
}

// Intercept pauses every hop of the matching requests until the connection is detached. Each handler call has its own goroutine.
// On the browser's connection it pauses the requests of all contexts.
func Intercept(connection Connection, pattern Pattern, handle func(*Request)) error {
	connection.On("Fetch.requestPaused", func(event map[string]any) {
		r := &Request{connection: connection, Headers: map[string]string{}}
		sent, _ := event["request"].(map[string]any)
		r.id, _ = event["requestId"].(string)
		r.frameID, _ = event["frameId"].(string)
		r.URL, _ = sent["url"].(string)
		r.document = event["resourceType"] == "Document"
		headers, _ := sent["headers"].(map[string]any)
		for name, value := range headers {
			r.Headers[strings.ToLower(name)], _ = value.(string)
		}
		go handle(r)
	})
	wanted := map[string]any{"urlPattern": pattern.URL}
	if pattern.DocumentsOnly {
		wanted["resourceType"] = "Document"
	}
	_, err := connection.Send("Fetch.enable", map[string]any{"patterns": []any{wanted}})
	return err
}

// IsForTabOf reports whether the request is for the top frame of a tab in this context.
func (r *Request) IsForTabOf(contextID string) (bool, error) {
	tabs, err := Tabs(r.connection, contextID)
	return slices.Contains(tabs, r.frameID), err
}

// IsForTab reports whether the request is known to be for the top frame of any tab.
func (r *Request) IsForTab() bool {
	var all struct{ TargetInfos []target }
	return r.document && Call(r.connection, "Target.getTargets", map[string]any{}, &all) == nil &&
		slices.ContainsFunc(all.TargetInfos, func(t target) bool { return t.Type == "page" && t.Subtype == "" && t.TargetID == r.frameID })
}

// Continue sends the request as it is.
func (r *Request) Continue() { r.answer("Fetch.continueRequest", map[string]any{}) }

// ContinueWith sends the request with these headers in place of its own.
func (r *Request) ContinueWith(headers map[string]string) {
	var list []any
	for name, value := range headers {
		list = append(list, map[string]any{"name": name, "value": value})
	}
	r.answer("Fetch.continueRequest", map[string]any{"headers": list})
}

// Abort drops the request. An aborted navigation leaves the page as it was.
func (r *Request) Abort() { r.answer("Fetch.failRequest", map[string]any{"errorReason": "Aborted"}) }

func (r *Request) answer(method string, params map[string]any) {
	params["requestId"] = r.id
	// An error means that the request or the connection has gone.
	_, _ = r.connection.Send(method, params)
}

// AttachPDFs has a context's tabs download the PDFs that they would show, until the connection is detached.
func AttachPDFs(browser Connection, contextID string) error {
	browser.On("Fetch.requestPaused", func(event map[string]any) {
		r := &Request{connection: browser}
		r.id, _ = event["requestId"].(string)
		r.frameID, _ = event["frameId"].(string)
		go func() {
			headers, isPDF := asAttachment(event["responseHeaders"])
			if isPDF {
				isPDF, _ = r.IsForTabOf(contextID)
			}
			if isPDF {
				r.answer("Fetch.continueResponse", map[string]any{"responseCode": event["responseStatusCode"], "responseHeaders": headers})
			} else {
				r.Continue()
			}
		}()
	})
	_, err := browser.Send("Fetch.enable", map[string]any{"patterns": []any{map[string]any{"resourceType": "Document", "requestStage": "Response"}}})
	return err
}

// asAttachment changes a reply's Content-Disposition to attachment, and keeps the file's name.
func asAttachment(replied any) (headers []any, isPDF bool) {
	disposition := "attachment"
	list, _ := replied.([]any)
	for _, entry := range list {
		header, _ := entry.(map[string]any)
		name, _ := header["name"].(string)
		value, _ := header["value"].(string)
		if strings.EqualFold(name, "content-disposition") {
			if at := strings.Index(strings.ToLower(value), "filename"); at >= 0 {
				disposition += "; " + value[at:]
			}
			continue
		}
		isPDF = isPDF || strings.EqualFold(name, "content-type") && strings.Contains(strings.ToLower(value), "/pdf")
		headers = append(headers, header)
	}
	return append(headers, map[string]any{"name": "Content-Disposition", "value": disposition}), isPDF
}

// GuardTabs keeps a context's tabs from loading any address that allows refuses, and calls stopped before it aborts one.
// What a page embeds in frames is let through. Where the browser cannot say whose request it is, it is aborted.
func GuardTabs(browser Connection, contextID string, allows func(address string) bool, stopped func(address string)) error {
	return Intercept(browser, Pattern{URL: "*", DocumentsOnly: true}, func(r *Request) {
		if allows(r.URL) {
			r.Continue()
		} else if ours, err := r.IsForTabOf(contextID); !ours && err == nil {
			r.Continue()
		} else {
			stopped(r.URL)
			r.Abort()
		}
	})
}
