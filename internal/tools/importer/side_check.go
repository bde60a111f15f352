package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

var checkName = lazy.Regexp(`^(assert|verify|waitFor)(.*)$`)

func isCheck(command string) bool { return checkName().MatchString(command) }

// check converts assert, verify and waitFor commands. A verify lets the flow go on, and still fails it.
func (d *sideDraft) check(command sideCommand) error {
	name := checkName().FindStringSubmatch(command.Command)
	mode, subject := name[1], strings.TrimPrefix(name[2], "Element")
	subject, negated := strings.CutPrefix(subject, "Not")
	var keys []string
	var limit time.Duration
	if mode == "verify" {
		keys = []string{"continue_on_error: true"}
	} else if mode == "waitFor" && subject != "Text" {
		const defaultWait = 30 * time.Second
		limit = defaultWait
		if count, err := strconv.ParseUint(strings.TrimSpace(command.Value), 10, 32); err == nil && count > 0 {
			limit = milliseconds(float64(count))
		}
		keys = []string{"timeout: " + limit.String()}
	}
	assert := func(expression string) error { return d.addLine("assert: "+flowfile.Expression(expression), keys...) }
	equals, not := " == ", ""
	if negated {
		equals, not = " != ", "not "
	}
	// Text is read with each run of white space as one space.
	shown := func(text string) string {
		return flowfile.Concat(d.filled(strings.Join(strings.Fields(unescape(text)), " ")))
	}
	switch subject {
	case "":
		variable, known := d.variable(strings.TrimSpace(command.Target))
		if !known {
			return errors.New("no command stores this variable")
		}
		return assert("string(" + variable + ")" + equals + flowfile.Concat(d.template(command.Value)))
	case "Title":
		return assert("page.title" + equals + shown(command.Target))
	}
	t, err := d.locate(command, false)
	read := func(function string) string { return function + "(" + flowfile.TargetExpression(t) + ")" }
	switch {
	case !checkedSubject().MatchString(subject):
		return errNoStep
	case err != nil:
		return err
	case subject == "Present" && negated && mode == "waitFor":
		return d.checkCount(t, d.side.ownVariable("found"), "== 0", limit)
	case subject == "Present" && negated:
		return d.checkCount(t, d.side.ownVariable("found"), "== 0", 0, keys...)
	case subject == "Visible" && negated:
		return d.add(flowfile.Action("wait", t, "state: hidden"), keys...)
	case (subject == "Present" || subject == "Visible") && mode == "waitFor":
		return d.add(waitFor(t), keys...)
	case subject == "Present" || subject == "Visible":
		return assert(read("visible"))
	case subject == "Text":
		return assert(read("text") + equals + shown(command.Value))
	case subject == "SelectedLabel":
		return assert(read("selected") + equals + shown(command.Value))
	case subject == "Checked":
		return assert(not + read("checked"))
	case subject == "Editable":
		return assert(fmt.Sprintf(`%s(attr(%s, "disabled") == nil and attr(%[2]s, "readonly") == nil)`, not, flowfile.TargetExpression(t)))
	}
	return assert(read("value") + equals + flowfile.Concat(d.template(command.Value)))
}

var checkedSubject = lazy.Regexp(`^(Present|Visible|Text|Value|SelectedValue|SelectedLabel|Checked|Editable)$`)

func (d *sideDraft) set(name, yaml string) error {
	return d.addLine("set: {" + flowfile.Scalar(name) + ": " + yaml + "}")
}

func (d *sideDraft) store(command sideCommand) error {
	name := d.side.variables[command.storesInto()]
	if name == "" {
		return errors.New("it names no variable")
	}
	compute := func(expression string) error { return d.set(name, flowfile.Scalar(filledIn(expression))) }
	var fields []string
	switch command.Command {
	case "store":
		return d.set(name, d.value(command.Target))
	case "storeTitle":
		return compute("page.title")
	case "storeJson":
		var value any
		if json.Unmarshal([]byte(command.Target), &value) != nil {
			return errors.New("its target is not JSON")
		}
		return d.set(name, d.yaml(value))
	case "storeAttribute":
		at := strings.LastIndex(command.Target, "@")
		if at < 0 {
			return errors.New("it names no attribute")
		}
		command.Target, fields = command.Target[:at], []string{"attr: " + d.value(command.Target[at+1:])}
	case "storeText", "storeValue", "storeXpathCount", "storeElementCount":
	default:
		return errNoStep
	}
	t, err := d.locate(command, false)
	switch {
	case err != nil:
		return err
	case command.Command == "storeValue":
		return compute("value(" + flowfile.TargetExpression(t) + ")")
	case strings.HasSuffix(command.Command, "Count"):
		if err := d.add(findAll(t, flowfile.Scalar(name))); err != nil {
			return err
		}
		return compute("len(vars." + name + ")")
	}
	return d.add(flowfile.Action("extract", t, fields...), "as: "+flowfile.Scalar(name))
}
