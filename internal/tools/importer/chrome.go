package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// chromeRecording is the UserFlow of @puppeteer/replay's schema.
type chromeRecording struct {
	Title, SelectorAttribute string
	Timeout                  float64
	Steps                    []chromeStep
}

type chromeStep struct {
	Type string
	// Target is "main", or the address of another tab. Frame has an index for each level of frames.
	Target         string
	Frame          []float64
	Timeout        float64
	AssertedEvents []struct{ Type, URL string }
	Selectors      []chromeSelector

	URL, Key, Name, Button, Expression, Operator string
	Value                                        *string
	OffsetX, OffsetY, X, Y, Duration             float64
	Width, Height, Download, Upload              float64
	IsMobile, HasTouch                           bool
	Count                                        *float64
	Visible                                      *bool
	Attributes                                   map[string]string
	Properties                                   map[string]any

	// number counts the source's steps from 1. It and the rest are set by tidy.
	number    int
	modifiers []string
	// typed marks a change that was made with the keyboard.
	typed bool
}

// chromeDraft follows what the recording's browser did.
type chromeDraft struct {
	*draft
	recording chromeRecording
	// tab is the target that the flow is in, and address the last one known there.
	tab, address string
	// others are the targets but main that the flow has been in.
	others   map[string]bool
	scrolled map[string][2]float64
	// inPassword is set while a password field has the focus.
	inPassword bool
}

func (p *project) fromChrome(recording chromeRecording) ([]*draft, error) {
	if len(recording.Steps) > maxSteps {
		return nil, p.tooManySteps()
	}
	steps := tidy(recording.Steps)
	for _, step := range steps {
		p.addPassword(addressPassword(step.URL))
		if step.Type == "change" && step.Value != nil && step.element("").isPassword() {
			p.addPassword(*step.Value)
		}
	}
	c := &chromeDraft{draft: p.newDraft(recording.Title), recording: recording, tab: "main", others: map[string]bool{}, scrolled: map[string][2]float64{}}
	if recording.Timeout >= 1 {
		c.flow.Keys = append(c.flow.Keys, "timeout: "+milliseconds(recording.Timeout).String())
	}
	for i, step := range steps {
		c.place = fmt.Sprintf("step %d, %s", step.number, cmp.Or(step.Type, "with no type"))
		if step.Type == "close" && i == len(steps)-1 && cmp.Or(step.Target, "main") == "main" {
			break // A flow closes its browser anyway.
		}
		c.markMissing(c.convert(step))
	}
	return []*draft{c.draft}, nil
}

func (c *chromeDraft) convert(step *chromeStep) error {
	if err := c.switchTab(cmp.Or(step.Target, "main")); err != nil {
		return err
	}
	keys, err := c.keysBeside(step)
	if err != nil {
		return err
	}
	switch step.Type {
	case "setViewport":
		return c.viewportOf(step)
	case "navigate":
		if len(step.AssertedEvents) == 0 || c.address == "" {
			c.address = step.URL
		}
		clear(c.scrolled)
		return c.goTo(step.URL, c.literal, keys...)
	case "click", "doubleClick", "hover", "change":
		return c.act(step, keys)
	case "keyDown":
		return c.press(step, keys)
	case "scroll":
		return c.scroll(step, keys)
	case "close":
		// The flow is then in the opener, which is certain only if there is no third tab.
		if delete(c.others, c.tab); len(c.others) == 0 && c.tab != "main" {
			c.tab, c.address = "main", ""
		} else {
			c.tab = ""
		}
		return c.addLine("tab: close")
	case "waitForElement":
		return c.waitForElement(step, keys)
	case "waitForExpression":
		return c.waitForExpression(step, keys)
	case "emulateNetworkConditions":
		if step.Download == 0 && step.Upload == 0 {
			return errors.New("a flow cannot go offline; route with abort fails its requests")
		}
		c.note("the network is not slowed down")
		return nil
	case "customStep":
		return fmt.Errorf("what %s does is not in the recording", step.Name)
	}
	return errors.New("no step does that")
}

func (c *chromeDraft) limit(step *chromeStep) time.Duration {
	const replayDefault = 5000
	return milliseconds(max(1, cmp.Or(step.Timeout, c.recording.Timeout, replayDefault)))
}

func (c *chromeDraft) viewportOf(step *chromeStep) error {
	device := ""
	if step.IsMobile || step.HasTouch {
		device = ", device: Pixel 7"
		c.note("the recording does not name its device, so the flow emulates a Pixel 7")
	}
	return c.setViewport(int(step.Width), int(step.Height), device)
}

// switchTab takes any target but main for a tab. A frame from another site is recorded in the same way.
func (c *chromeDraft) switchTab(tab string) error {
	if tab == c.tab {
		return nil
	}
	if tab != "main" && !strings.Contains(tab, ":") {
		return fmt.Errorf("its target %q is neither main nor an address", tab)
	}
	c.tab, c.address = tab, tab
	clear(c.scrolled)
	if tab == "main" {
		return c.addLine("tab: first")
	}
	c.others[tab] = true
	part := lastingPart(tab)
	if origin.Of(tab) != c.flow.BaseURL || part == "/" {
		part = origin.Of(tab) + part
	}
	return c.add(flowfile.Step{Line: "tab: {url: " + flowfile.Text(cmp.Or(part, tab)) + "}", Comment: "if this is an iframe, give the next steps a frame instead"})
}

// changingSegment is a part of a path that may be another in each run, such as an order's number.
var changingSegment = lazy.Regexp(`[^/]*[\d*{}][^/]*`)

// lastingPart is an address's path up to its first changing segment.
func lastingPart(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	path := parsed.EscapedPath()
	if parsed.RawQuery == "" && parsed.Fragment != "" {
		path += "#" + parsed.EscapedFragment()
	}
	if at := changingSegment().FindStringIndex(path); at != nil {
		return path[:at[0]]
	}
	return path
}

// keysBeside gives the step's timeout, and a check for the navigation that it asserts.
func (c *chromeDraft) keysBeside(step *chromeStep) (keys []string, err error) {
	for _, event := range step.AssertedEvents {
		part := lastingPart(event.URL)
		switch {
		case event.Type != "navigation":
			return nil, fmt.Errorf("no step waits for the event %q", event.Type)
		case step.Type == "navigate":
		case len(step.Frame) == 0 && len(part) > 1 && strings.Contains(c.address, "://") && !strings.Contains(c.address, part):
			keys = []string{"until: " + flowfile.Expression("page.url contains "+flowfile.Quote(part))}
		case slices.Contains([]string{"click", "doubleClick", "hover", "change", "keyDown"}, step.Type):
			// The address may be the same as before, so only the request shows that a page was loaded.
			keys = []string{"response: " + flowfile.Text(requestPattern(event.URL))}
		default:
			return nil, errors.New("only a step that acts can wait for a navigation")
		}
		if clear(c.scrolled); len(step.Frame) == 0 {
			c.address = event.URL
		}
	}
	if step.Timeout >= 1 {
		keys = append(keys, "timeout: "+c.limit(step).String())
	}
	return keys, nil
}

func requestPattern(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "**"
	}
	return "**" + changingSegment().ReplaceAllString(parsed.EscapedPath(), "*")
}

func (c *chromeDraft) locate(step *chromeStep) (*element, target.Target, error) {
	e := step.element(c.recording.SelectorAttribute)
	t, err := c.best(e, step.frames())
	return e, t, err
}

// controls are the roles and tags of elements that do the same wherever they are clicked.
var controls = []string{"button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option", "textbox", "combobox", "img", "a", "label", "span", "i", "svg", "path", "use"}

func (c *chromeDraft) act(step *chromeStep, keys []string) error {
	e, t, err := c.locate(step)
	switch {
	case err != nil:
		return err
	case step.Type == "hover":
		return c.add(flowfile.Action("hover", t), keys...)
	}
	if c.inPassword = e.isPassword(); step.Type == "change" {
		return c.change(step, e, t, keys)
	}
	var fields []string
	if step.Type == "doubleClick" {
		fields = append(fields, "count: 2")
	}
	if button, known := map[string]string{"secondary": "right", "auxiliary": "middle"}[step.Button]; known {
		fields = append(fields, "button: "+button)
	} else if cmp.Or(step.Button, "primary") != "primary" {
		return fmt.Errorf("a flow cannot press the mouse's %s button", step.Button)
	}
	if len(step.modifiers) > 0 {
		fields = append(fields, "modifiers: "+flowfile.List(step.modifiers))
	}
	// The middle of a canvas or a container may be something else than what was clicked.
	isControl := e.text+t.Text+t.Label != "" || e.isField() || slices.Contains(controls, t.Role) || t.Role == "" && slices.Contains(controls, e.tag)
	if (!isControl || e.tag == "canvas") && max(step.OffsetX, step.OffsetY) > 2 {
		fields = append(fields, fmt.Sprintf("position: {x: %.0f, y: %.0f}", math.Floor(step.OffsetX), math.Floor(step.OffsetY)))
	}
	if step.Duration >= 1000 {
		c.note("the button is not held down for " + milliseconds(step.Duration).String())
	}
	return c.add(flowfile.Action("click", t, fields...), keys...)
}

// textFieldWords are in the names of fields that are rarely lists.
var textFieldWords = lazy.Regexp(`(^|user|first|last| )name\b|user|login|mail|phone|search|query|address|street|zip|comment|message|note|description|text|input|amount|\b(q|url|enter)\b`)

func (c *chromeDraft) change(step *chromeStep, e *element, t target.Target, keys []string) error {
	if step.Value == nil {
		return errors.New("it has no value")
	}
	if isFile, err := c.upload(t, *step.Value, keys...); isFile {
		return err
	}
	value := flowfile.Scalar(c.literal(*step.Value))
	fill, choose := flowfile.Action("fill", t, "value: "+value), flowfile.Action("select", t, "option: "+value)
	switch {
	case e.tag == "select" || t.Role == "listbox":
		return c.add(choose, keys...)
	case e.tag != "" || t.Role != "" && t.Role != "combobox" || step.typed || e.isPassword() || strings.Contains(*step.Value, "@"),
		textFieldWords().MatchString(words(e.name + " " + e.clues)):
		return c.add(fill, keys...)
	}
	if err := c.add(flowfile.Action("focus", t)); err != nil {
		return err
	}
	isList := "visible(" + flowfile.TargetExpression(target.Target{Selector: "select:focus", Frame: t.Frame}) + ")"
	choose.Keys, fill.Keys = keys, keys
	return c.add(flowfile.Step{
		Line: "if: " + flowfile.Expression(isList), Comment: "the recording does not tell a list from a text field: keep the step that fits",
		Steps: []flowfile.Step{choose}, Else: []flowfile.Step{fill},
	})
}

func (c *chromeDraft) press(step *chromeStep, keys []string) error {
	if c.inPassword && step.isCharacter() {
		return errors.New("a password is typed key by key: fill its field from a secret")
	}
	c.inPassword = c.inPassword && step.Key != "Tab" && step.Key != "Enter"
	key := cmp.Or(map[string]string{" ": "Space", "\n": "Enter", "\r": "Enter"}[step.Key], step.Key)
	return c.addLine("press: "+flowfile.Text(strings.Join(append(step.modifiers, key), "+")), keys...)
}

// scroll turns the recording's positions into distances.
func (c *chromeDraft) scroll(step *chromeStep, keys []string) error {
	within := ""
	if len(step.Selectors) > 0 {
		_, t, err := c.locate(step)
		if err != nil {
			return err
		}
		within = ", within: " + flowfile.Target(t)
	} else if len(step.Frame) > 0 {
		within = ", within: " + flowfile.Target(target.Target{Selector: "html", Frame: step.frames()})
	}
	from, to := c.scrolled[within], [2]float64{step.X, step.Y}
	c.scrolled[within] = to
	for axis, directions := range [2][2]string{{"right", "left"}, {"down", "up"}} {
		distance, direction := math.Round(to[axis]-from[axis]), directions[0]
		if distance < 0 {
			distance, direction = -distance, directions[1]
		}
		if distance == 0 {
			continue
		}
		if err := c.addLine(fmt.Sprintf("scroll: {direction: %s, pixels: %.0f%s}", direction, distance, within), keys...); err != nil {
			return err
		}
	}
	return nil
}
