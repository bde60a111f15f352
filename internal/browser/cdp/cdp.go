// Package cdp uses the Chrome DevTools Protocol for what Playwright has no call for.
package cdp

import (
	"encoding/json"
	"errors"

	"github.com/mxschmitt/playwright-go"
)

// Connection is the part of playwright.CDPSession that this package uses.
type Connection interface {
	Send(method string, params map[string]any) (any, error)
	On(event string, handler any)
	Detach() error
}

// Call sends a command, and decodes its result into out.
func Call(connection Connection, method string, params map[string]any, out any) error {
	result, err := connection.Send(method, params)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, out)
}

type target struct{ TargetID, Type, Subtype, BrowserContextID string }

// ContextID names the browser context that a page is in.
func ContextID(page playwright.Page) (string, error) {
	connection, err := page.Context().NewCDPSession(page)
	if err != nil {
		return "", err
	}
	var about struct{ TargetInfo target }
	err = errors.Join(Call(connection, "Target.getTargetInfo", map[string]any{}, &about), connection.Detach())
	return about.TargetInfo.BrowserContextID, err
}

// Tabs lists the ids of a context's tabs, those with no document yet included. A tab's top frame has the same id.
func Tabs(browser Connection, contextID string) (ids []string, err error) {
	var all struct{ TargetInfos []target }
	err = Call(browser, "Target.getTargets", map[string]any{}, &all)
	for _, t := range all.TargetInfos {
		if t.Type == "page" && t.Subtype == "" && t.BrowserContextID == contextID {
			ids = append(ids, t.TargetID)
		}
	}
	return ids, err
}
