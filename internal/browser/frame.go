package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
)

// entryPoint is what page/main.js publishes for Go.
const entryPoint = `window[Symbol.for("rpa")]`

var errUnreadableAnswer = fault.Failed("the page gave an answer that cannot be read")

// Frame is one document of the current tab.
type Frame struct {
	session *Session
	frame   playwright.Frame
}

// Call runs a page function in this frame, and decodes its awaited result into out, which may be nil.
func (f Frame) Call(ctx context.Context, function page.Function, out any, args ...any) error {
	return f.callOn(ctx, 0, function, out, args)
}

// callOn passes values as JSON, which spares them playwright-go's own conversions.
func (f Frame) callOn(ctx context.Context, element int64, function page.Function, out any, args []any) error {
	request, err := json.Marshal(map[string]any{"name": function, "element": element, "args": append([]any{}, args...)})
	if err != nil {
		return fmt.Errorf("a value cannot be handed to the page: %w", err)
	}
	expression := entryPoint + "?.serve(" + string(request) + ")"
	reply, err := call(ctx, f.session, func() (any, error) {
		reply, err := f.frame.Evaluate(driver.Isolated + expression)
		if err == nil && reply == nil {
			// A frame's first, empty document may not have been given the script.
			return f.frame.Evaluate(f.session.process.script() + ";" + expression)
		}
		return reply, err
	})
	text, replied := reply.(string)
	if err != nil || !replied {
		return cmp.Or(err, ErrPageChanged)
	}
	answer := struct {
		Gone  bool
		Error string
		Value any
	}{Value: out}
	switch err := json.Unmarshal([]byte(text), &answer); {
	case err != nil:
		return errUnreadableAnswer
	case answer.Gone:
		return ErrPageChanged
	case answer.Error != "":
		return scriptError(answer.Error)
	}
	return nil
}

// Owner is the iframe element that holds this frame, or nil for the top one.
func (f Frame) Owner(ctx context.Context) (*Element, error) {
	parent := f.frame.ParentFrame()
	if parent == nil {
		return nil, nil
	}
	held, err := call(ctx, f.session, func() (any, error) {
		handle, err := f.frame.FrameElement()
		if err != nil {
			return nil, err
		}
		defer handle.Dispose() //nolint:errcheck // It goes with its page otherwise.
		return parent.Evaluate(driver.Isolated+"element => "+entryPoint+".hold(element)", handle)
	})
	id, _ := held.(int)
	return &Element{Summary: Summary{ID: int64(id), Tag: "iframe"}, Frame: Frame{f.session, parent}}, err
}

// Origin is the frame's origin. A frame with no address of its own has its parent's.
func (f Frame) Origin() string {
	address := f.frame.URL()
	if parent := f.frame.ParentFrame(); parent != nil && (address == "" || address == "about:blank" || address == "about:srcdoc") {
		return Frame{f.session, parent}.Origin()
	}
	return origin.Of(address)
}

// URL is the address of the frame's document.
func (f Frame) URL() string { return f.frame.URL() }

func (s *Session) mainFrame(tab *tab) Frame { return Frame{s, tab.page.MainFrame()} }

// MainFrame is the current tab's top document.
func (s *Session) MainFrame() (Frame, error) {
	tab, err := s.Tabs.active()
	if err != nil {
		return Frame{}, err
	}
	return s.mainFrame(tab), nil
}

// Frames are the current tab's documents, the top one first. A frame that has loaded nothing yet is left out:
// a lazy one would keep a script waiting.
func (s *Session) Frames() ([]Frame, error) {
	tab, err := s.Tabs.active()
	if err != nil {
		return nil, err
	}
	var frames []Frame
	for _, frame := range read(s, func() []playwright.Frame { return slices.Clone(tab.frames) }) {
		if frame.URL() != "" || frame.ParentFrame() == nil {
			frames = append(frames, Frame{s, frame})
		}
	}
	return frames, nil
}

// inEachFrame skips a frame that goes away meanwhile, unless it is the top one.
func (s *Session) inEachFrame(visit func(Frame) error) error {
	frames, err := s.Frames()
	if err != nil {
		return err
	}
	for i, frame := range frames {
		if err := visit(frame); err != nil && (i == 0 || !errors.Is(err, ErrPageChanged)) {
			return err
		}
	}
	return nil
}
