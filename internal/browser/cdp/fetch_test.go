package cdp_test

import (
	"errors"
	"testing"

	"github.com/rpa/rpa/internal/browser/cdp"
)

// browser has one tab in each of two contexts, and tells what became of each paused request.
type browser struct {
	listFails bool
	paused    func(map[string]any)
	answers   chan string
}

func (b *browser) On(_ string, handler any) { b.paused = handler.(func(map[string]any)) }

func (b *browser) Detach() error { return nil }

func (b *browser) Send(method string, _ map[string]any) (any, error) {
	switch {
	case method == "Target.getTargets" && b.listFails:
		return nil, errors.New("protocol error")
	case method == "Target.getTargets":
		return map[string]any{"targetInfos": []map[string]string{
			{"targetId": "our tab", "type": "page", "browserContextId": "ours"}, {"targetId": "other tab", "type": "page", "browserContextId": "other"},
		}}, nil
	case method != "Fetch.enable":
		b.answers <- method
	}
	return nil, nil
}

func TestGuardTabs(t *testing.T) {
	const sent, aborted = "Fetch.continueRequest", "Fetch.failRequest"
	for _, c := range []struct {
		address, frame string
		listFails      bool
		want           string
	}{
		{"allowed", "our tab", false, sent},
		{"allowed", "our tab", true, sent},
		{"elsewhere", "our tab", false, aborted},
		{"elsewhere", "other tab", false, sent},
		{"elsewhere", "an iframe", false, sent},
		{"elsewhere", "our tab", true, aborted},
	} {
		b, stopped := &browser{listFails: c.listFails, answers: make(chan string)}, false
		if err := cdp.GuardTabs(b, "ours", func(address string) bool { return address == "allowed" }, func(string) { stopped = true }); err != nil {
			t.Fatal(err)
		}
		b.paused(map[string]any{"requestId": "1", "frameId": c.frame, "request": map[string]any{"url": c.address}})
		if got := <-b.answers; got != c.want || stopped != (c.want == aborted) {
			t.Errorf("%+v: got %s, reported as stopped: %t", c, got, stopped)
		}
	}
}
