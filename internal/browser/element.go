package browser

import (
	"context"
	"fmt"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
)

const longestName = 80

// Summary is an element in a few words. Name is near to the accessible name, and never a field's content.
type Summary struct {
	// ID names the element in calls to the page. See hold in page/dom.js.
	ID    int64
	Tag   string
	Role  string
	Name  string
	DOMID string
}

// Element is a reference to one DOM node. Unlike a locator, it never resolves to another.
type Element struct {
	Summary
	// Value is what Query.Read asked for: a string, a bool, or nil where the element has no such thing.
	Value any
	// Inspection is what Query.Inspect gave.
	Inspection string
	// Prepared is the answer to Query.Early, until Perform uses it.
	Prepared    *prepared
	preparedFor Action
	Frame       Frame `json:"-"`
}

// Element gives the element with this ID in this frame.
func (f Frame) Element(ctx context.Context, id int64) (*Element, error) {
	element := &Element{Summary: Summary{ID: id}, Frame: f}
	if err := element.Call(ctx, page.Core("summarize"), &element.Summary); err != nil {
		return nil, err
	}
	return element, nil
}

// Is reports whether both name the same element.
func (e *Element) Is(other *Element) bool {
	return other != nil && e.ID == other.ID && e.Frame == other.Frame
}

// String describes the element for a message, as in: button "Log in".
func (e *Element) String() string { return e.Frame.session.describe(e.Summary) }

func (s *Session) describe(element Summary) string {
	kind := element.Role
	if kind == "" {
		kind = element.Tag
		if element.DOMID != "" {
			kind += "#" + element.DOMID
		}
	}
	name := []rune(s.settings.Redactor.Text(element.Name))
	switch {
	case len(name) > longestName:
		name = append(name[:longestName], '…')
	case len(name) == 0 && element.Role != "" && element.DOMID != "":
		return kind + " #" + element.DOMID
	case len(name) == 0:
		return kind
	}
	return fmt.Sprintf("%s %q", kind, string(name))
}

// Call is Frame.Call with the element as the first argument. It gives ErrPageChanged once the element has left the page.
func (e *Element) Call(ctx context.Context, function page.Function, out any, args ...any) error {
	return e.Frame.callOn(ctx, e.ID, function, out, args)
}

// withHandle calls use with a Playwright handle to the element.
func (e *Element) withHandle(use func(playwright.ElementHandle) error) error {
	handle, err := e.Frame.frame.EvaluateHandle(driver.Isolated+"id => "+entryPoint+".held(id)", e.ID)
	if err != nil {
		return err
	}
	defer handle.Dispose() //nolint:errcheck // It goes with its page otherwise.
	if handle.AsElement() == nil {
		return ErrPageChanged
	}
	return use(handle.AsElement())
}

// Content is the document inside an iframe element.
func (e *Element) Content(ctx context.Context) (frame Frame, isFrame bool, err error) {
	s := e.Frame.session
	content, err := call(ctx, s, func() (content playwright.Frame, err error) {
		err = e.withHandle(func(handle playwright.ElementHandle) (err error) {
			content, err = handle.ContentFrame()
			return err
		})
		return content, err
	})
	return Frame{s, content}, content != nil, err
}
