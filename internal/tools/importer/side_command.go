package importer

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

var errNoStep = errors.New("no step does that")

// convert takes any command but those that open and close blocks.
func (d *sideDraft) convert(command sideCommand) error {
	defer d.noteNewWindow(command)
	switch name := command.Command; {
	case isDialogCommand(name):
		return d.dialog(command)
	case name == "storeWindowHandle", name == "selectWindow", name == "selectFrame", name == "close":
		return d.move(command)
	case isCheck(name):
		return d.check(command)
	case strings.HasPrefix(name, "store"):
		return d.store(command)
	}
	switch command.Command {
	case "open":
		d.frames = nil
		return d.goTo(d.absolute(unescape(command.Target)), d.filled)
	case "setWindowSize":
		var width, height int
		_, _ = fmt.Sscanf(strings.TrimSpace(command.Target), "%dx%d", &width, &height) // What is not read stays 0, which is refused.
		return d.setViewport(width, height, "")
	case "run":
		return d.run(command)
	case "echo":
		return d.addLine("log: " + d.value(cmp.Or(strings.TrimSpace(command.Target), "-")))
	case "pause":
		length := cmp.Or(command.Target, command.Value)
		if count, err := strconv.ParseUint(strings.TrimSpace(length), 10, 32); err == nil {
			return d.addLine("wait: " + milliseconds(float64(count)).String())
		}
		return d.addLine("wait: " + flowfile.Scalar(d.template(length)+"ms"))
	case "setSpeed", "debugger":
		d.note("it is left out")
		return nil
	case "runScript", "executeScript", "executeAsyncScript":
		return d.execute(command)
	case "mouseOut":
		// The next action moves the pointer anyway.
		if next := d.peek(0).Command; isCheck(next) || strings.HasPrefix(next, "store") {
			return errors.New("hover over another element instead")
		}
		return nil
	}
	return d.act(command)
}

// absolute resolves an address against the project's, whose path a flow's base URL does not keep.
func (d *sideDraft) absolute(address string) string {
	base, err := url.Parse(d.side.URL)
	if err != nil || base.Host == "" || strings.HasPrefix(address, "${") || hasScheme().MatchString(address) {
		return address
	}
	root := strings.TrimSuffix(base.ResolveReference(&url.URL{Path: "/"}).String(), "/")
	switch {
	case strings.HasPrefix(address, "//"):
		return base.Scheme + ":" + address
	case strings.HasPrefix(address, "/"):
		return root + address
	case address == "":
		return d.side.URL
	case address[0] == '?' || address[0] == '#':
		return root + cmp.Or(base.EscapedPath(), "/") + address
	}
	return base.ResolveReference(&url.URL{Path: "."}).String() + address
}

var (
	hasScheme      = lazy.Regexp(`^[A-Za-z][\w+.-]*:`)
	recordedScroll = lazy.Regexp(`^window\.scrollTo\([\d.]+, ?[\d.]+\)$`)
	hasReturn      = lazy.Regexp(`(^|[;{}\n])\s*return\b[^}]*$|^return\b|;\s*return\b`)
)

func (d *sideDraft) execute(command sideCommand) error {
	into := d.side.variables[command.storesInto()]
	if text, written := command.storedText(); written && into != "" {
		return d.set(into, flowfile.Scalar(d.literal(text)))
	}
	if recordedScroll().MatchString(command.Target) && (len(d.frames) > 0 || recordedScroll().MatchString(d.peek(0).Target)) {
		return nil // An action scrolls to its own element.
	}
	return d.script(command.Target, into, func(parameter, code string) string {
		if command.Command == "executeAsyncScript" && !hasReturn().MatchString(code) {
			return enclose(parameter+" => (", strings.TrimRight(code, ";"), ")")
		}
		return enclose(parameter+" => { ", code, " }")
	})
}

// act converts the commands that act on an element.
func (d *sideDraft) act(command sideCommand) error {
	convert := map[string]func(sideCommand, target.Target) error{
		"click": d.click, "clickAt": d.click, "doubleClick": d.click, "doubleClickAt": d.click, "mouseDown": d.mouseDown, "mouseDownAt": d.mouseDown,
		"mouseOver": d.hover, "check": d.tick, "uncheck": d.tick, "dragAndDropToObject": d.dragAndDrop,
		"type": d.fill, "editContent": d.editContent, "sendKeys": d.sendKeys, "select": d.choose, "addSelection": d.choose,
	}[command.Command]
	if convert == nil {
		return errNoStep
	}
	t, err := d.locate(command, true)
	if err != nil {
		return err
	}
	return convert(command, t)
}

// follows reports whether the command after this many others is one of these, on the same element.
func (d *sideDraft) follows(command sideCommand, after int, names ...string) bool {
	next := d.peek(after)
	return slices.Contains(names, next.Command) && next.Target == command.Target
}

func (d *sideDraft) click(command sideCommand, t target.Target) error {
	var fields []string
	if strings.HasPrefix(command.Command, "double") {
		fields = append(fields, "count: 2")
	}
	if strings.HasSuffix(command.Command, "At") && strings.Trim(command.Value, "0, ") != "" {
		x, y, _ := strings.Cut(strings.ReplaceAll(command.Value, " ", ""), ",")
		if strings.Trim(x+y, "0123456789.") != "" {
			return fmt.Errorf("%s is not a point from the element's top left corner", command.Value)
		}
		fields = append(fields, "position: {x: "+x+", y: "+y+"}")
		d.note("the point counts from the top left corner, as it was recorded, though Selenium IDE 4 counts from the middle")
	}
	switch {
	case command.OpensWindow || len(fields) > 0:
	case d.follows(command, 0, "type", "select", "editContent", "doubleClick"):
		return nil
	case d.follows(command, 0, "click") && d.follows(command, 1, "type", "doubleClick"):
		// A double click is recorded after its two clicks.
		return nil
	}
	return d.add(flowfile.Action("click", t, fields...))
}

// mouseDown takes all up to the release: on the same spot that is a click, and on another element a drag.
func (d *sideDraft) mouseDown(command sideCommand, t target.Target) error {
	moves := 0
	for d.peek(moves).Command == "mouseMoveAt" {
		moves++
	}
	release := d.peek(moves)
	if !strings.HasPrefix(release.Command, "mouseUp") {
		return errors.New("a flow cannot hold the mouse's button down")
	}
	d.rest = d.rest[moves+1:]
	switch {
	case release.Target != command.Target:
		return d.drag(t, release)
	case release.Value != command.Value:
		return errors.New("a flow cannot drag within one element")
	case d.follows(command, 0, "click"):
		return nil
	}
	return d.add(flowfile.Action("click", t))
}

func (d *sideDraft) dragAndDrop(command sideCommand, t target.Target) error {
	return d.drag(t, sideCommand{Target: command.Value})
}

func (d *sideDraft) drag(from target.Target, onto sideCommand) error {
	to, err := d.locate(onto, true)
	if err != nil {
		return err
	}
	return d.addLine("drag: {from: " + flowfile.Target(from) + ", to: " + flowfile.Target(to) + "}")
}

func (d *sideDraft) hover(command sideCommand, t target.Target) error {
	if d.follows(command, 0, "click") {
		return nil
	}
	return d.add(flowfile.Action("hover", t))
}

func (d *sideDraft) tick(command sideCommand, t target.Target) error {
	return d.add(flowfile.Action(command.Command, t))
}

var (
	absolutePath  = lazy.Regexp(`^(/|[A-Za-z]:[\\/]).*\.\w+$`)
	fileInputWord = lazy.Regexp(`\b(files?|upload|attach\w*)\b`)
	plainMarkup   = lazy.Regexp(`^(?:<p>([^<]*)</p>|([^<]*))$`)
)

func (d *sideDraft) fill(command sideCommand, t target.Target) error {
	if isFile, err := d.uploadOf(command, t); isFile {
		return err
	}
	if unescape(command.Value) != strings.TrimSpace(command.Value) && !d.side.element(command, true, flowfile.Literal).isPassword() {
		d.note(`its \n, \r, \\ and ${nbsp} are read as Selenium IDE reads them`)
	}
	return d.add(flowfile.Action("fill", t, "value: "+d.value(command.Value)))
}

// uploadOf also takes a path that was typed into a file input, which is how Selenium uploads.
func (d *sideDraft) uploadOf(command sideCommand, t target.Target) (bool, error) {
	if absolutePath().MatchString(command.Value) && !strings.Contains(command.Value, "fakepath") &&
		fileInputWord().MatchString(words(d.side.element(command, true, flowfile.Literal).clues)) {
		return true, d.add(flowfile.Action("upload", t, "files: "+flowfile.Scalar(d.filled(command.Value))))
	}
	return d.upload(t, command.Value)
}

func (d *sideDraft) editContent(command sideCommand, t target.Target) error {
	text := plainMarkup().FindStringSubmatch(unescape(command.Value))
	if text == nil {
		return errors.New("fill enters text, and this is HTML")
	}
	return d.add(flowfile.Action("fill", t, "value: "+flowfile.Scalar(d.filled(html.UnescapeString(text[1]+text[2])))))
}

func (d *sideDraft) choose(command sideCommand, t target.Target) error {
	kind, option, hasKind := strings.Cut(command.Value, "=")
	if !hasKind {
		kind, option = "label", command.Value
	}
	if kind != "label" && kind != "value" || strings.HasPrefix(option, "regexp:") {
		return fmt.Errorf("select takes an option's label or value, and not %s", command.Value)
	}
	options := []string{d.value(strings.TrimPrefix(option, "mostly-equals:"))}
	if command.Command == "addSelection" {
		options = append(d.chosen[command.Target], options...)
		if d.chosen[command.Target] = options; d.follows(command, 0, "addSelection") {
			return nil
		}
		d.note("options that the page had chosen are no longer chosen")
	}
	// The click that chose the option is recorded too.
	if next := d.peek(0); next.Command == "click" && (next.Target == command.Target || d.side.element(next, true, flowfile.Literal).tag == "option") {
		d.rest = d.rest[1:]
	}
	return d.add(flowfile.Action("select", t, "option: "+flowfile.List(options)))
}
