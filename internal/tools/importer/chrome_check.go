package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// waitForElement follows @puppeteer/replay: hidden elements count, and visible: false negates the whole check.
func (c *chromeDraft) waitForElement(step *chromeStep, keys []string) error {
	e, t, err := c.locate(step)
	if err != nil {
		return err
	}
	t.Describe = ""
	operator, count := cmp.Or(step.Operator, ">="), int(*cmp.Or(step.Count, new(1.0)))
	opposite, known := map[string]string{">=": "<", "==": "!=", "<=": ">"}[operator]
	if !known {
		return fmt.Errorf("%q is not an operator", operator)
	}
	if step.Visible != nil && !*step.Visible {
		operator = opposite
	}
	switch {
	case len(step.Attributes)+len(step.Properties) > 0 && (count != 1 || operator != ">=" && operator != "=="):
		return errors.New("attributes and properties can be checked only on one element that is there")
	case len(step.Attributes)+len(step.Properties) > 0:
		return c.checkAttributes(step, t, operator == "==", keys)
	case operator == ">=" && count == 1:
		return c.add(waitFor(t), keys...)
	case operator == "<" && count == 1:
		operator, count = "==", 0
	}
	// A lower count may come from a selector that no longer matches, and a replay would then go on to the next one.
	offers := slices.DeleteFunc(slices.Clone(e.offers), func(found offer) bool { return found.rank == byGuess })
	if len(offers) == 0 {
		return errors.New("elements cannot be counted by a name without a role")
	}
	if !strings.Contains(operator, "<") && (operator != "==" || count > 0) {
		offers = offers[:1]
	}
	for _, found := range offers {
		found.Frame = t.Frame
		if err := c.checkCount(found.Target, "found", fmt.Sprint(operator, " ", count), c.limit(step)); err != nil {
			return err
		}
	}
	return nil
}

// waitFor writes the target as a map, since wait takes a text for a duration.
func waitFor(t target.Target) flowfile.Step {
	step := flowfile.Action("wait", t)
	if !strings.HasPrefix(step.Line, "wait: {") {
		step.Line = "wait: {selector: " + flowfile.Target(t) + "}"
	}
	return step
}

func (c *chromeDraft) checkAttributes(step *chromeStep, t target.Target, onlyOne bool, keys []string) error {
	subject := flowfile.TargetExpression(t)
	attribute := func(name string) string { return "attr(" + subject + ", " + flowfile.Quote(name) + ")" }
	var checks []string
	for _, name := range slices.Sorted(maps.Keys(step.Attributes)) {
		checks = append(checks, attribute(name)+" == "+flowfile.Concat(c.literal(step.Attributes[name])))
	}
	for _, name := range slices.Sorted(maps.Keys(step.Properties)) {
		text, isText := step.Properties[name].(string)
		flag, isFlag := step.Properties[name].(bool)
		switch {
		case isText && name == "value":
			checks = append(checks, "value("+subject+") == "+flowfile.Concat(c.literal(text)))
		case isText && (name == "innerText" || name == "textContent"):
			checks = append(checks, "text("+subject+") == "+flowfile.Concat(c.literal(strings.Join(strings.Fields(text), " "))))
		case isText && (name == "id" || name == "className"):
			checks = append(checks, attribute(strings.TrimSuffix(name, "Name"))+" == "+flowfile.Concat(c.literal(text)))
		case isFlag && name == "checked":
			checks = append(checks, fmt.Sprintf("checked(%s) == %t", subject, flag))
		case isFlag && (name == "disabled" || name == "hidden" || name == "required" || name == "readOnly"):
			checks = append(checks, attribute(strings.ToLower(name))+map[bool]string{true: " != nil", false: " == nil"}[flag])
		default:
			return fmt.Errorf("no expression reads the property %s", name)
		}
	}
	if err := c.addLine("assert: "+flowfile.Expression(strings.Join(checks, " and ")), keys...); err != nil || !onlyOne {
		return err
	}
	return c.checkCount(t, "found", "== 1", c.limit(step))
}

var errScriptInFrame = errors.New("a script runs in the top frame only")

func (c *chromeDraft) waitForExpression(step *chromeStep, keys []string) error {
	if len(step.Frame) > 0 {
		return errScriptInFrame
	}
	if strings.TrimSpace(step.Expression) == "" {
		return errors.New("it has no expression")
	}
	err := c.add(flowfile.Step{Line: fmt.Sprint("for_each: 0..", int(c.limit(step)/pollPeriod)), Steps: []flowfile.Step{
		{Line: "script: " + flowfile.Scalar(truthOf("()", step.Expression)), Keys: append([]string{"as: holds"}, keys...)},
		{Line: "break:", Keys: []string{"if: vars.holds"}},
		{Line: "wait: " + pollPeriod.String()},
	}})
	if err != nil {
		return err
	}
	return c.addLine("assert: {that: vars.holds, message: " + flowfile.Text(c.shown(step.Expression)+" did not come to hold") + "}")
}
