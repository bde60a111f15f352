package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

const (
	// defaultLoopLimit is Selenium IDE's.
	defaultLoopLimit = 1000
	maxDepth         = 30
)

// convertBlock converts commands up to the one that ends their block, which it leaves.
func (d *sideDraft) convertBlock() {
	for len(d.rest) > 0 && !slices.Contains([]string{"else", "elseIf", "end", "repeatIf"}, d.peek(0).Command) {
		switch command := d.take(); {
		case command.Command == "":
		case !command.isEnabled():
			d.note("it is disabled")
		case d.depth >= maxDepth:
			d.markMissing(fmt.Errorf("it is inside more than %d blocks", maxDepth))
		case command.Command == "if":
			d.branch(command)
		case slices.Contains([]string{"while", "do", "times", "forEach"}, command.Command):
			d.loop(command)
		default:
			d.markMissing(d.convert(command))
		}
	}
}

// body gives a block's steps. The steps after it are written for one frame and window, so it may not leave in another.
func (d *sideDraft) body(fill func()) []flowfile.Step {
	return d.inner(func() {
		before := d.windows
		d.depth++
		fill()
		if d.depth--; !slices.Equal(d.frames, before.frames) || d.window != before.window {
			d.markMissing(errors.New("its block ends in another frame or window than it began in"))
			d.windows = before
		}
	})
}

// closeBlock takes the command that must end a block.
func (d *sideDraft) closeBlock(name, opener string) (sideCommand, bool) {
	if d.peek(0).Command != name {
		d.place = opener
		d.markMissing(fmt.Errorf("its block has no %s", name))
		return sideCommand{}, false
	}
	return d.take(), true
}

func (d *sideDraft) branch(command sideCommand) {
	opener := d.place
	block := flowfile.Step{Line: "if: " + flowfile.Expression(d.condition(command.Target))}
	block.Steps = d.body(d.convertBlock)
	switch d.peek(0).Command {
	case "elseIf":
		block.Else = d.body(func() { d.branch(d.take()) })
		d.append(block)
		return
	case "else":
		block.Else = d.body(func() { d.take(); d.convertBlock() })
	}
	d.append(block)
	d.closeBlock("end", opener)
}

func (d *sideDraft) loop(command sideCommand) {
	opener, block := d.place, flowfile.Step{Line: "while: true"}
	d.loops++
	defer func() { d.loops-- }()
	leaveUnless := func(script string) {
		d.append(flowfile.Step{Line: "break:", Keys: []string{"if: " + flowfile.Expression("not ("+d.condition(script)+")")}})
	}
	limit := func(of sideCommand) []string {
		rounds, _ := strconv.Atoi(strings.TrimSpace(of.Value))
		return []string{fmt.Sprint("max: ", cmp.Or(max(rounds, 0), defaultLoopLimit))}
	}
	fill := d.convertBlock
	switch command.Command {
	case "times":
		block.Line = "for_each: " + flowfile.Expression("1.."+d.rounds(command.Target))
	case "forEach":
		list, known := d.variable(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(command.Target), "${"), "}"))
		item := d.side.variables[command.storesInto()]
		if !known || item == "" {
			list, item = "1..1", d.side.ownVariable("item")
			d.markMissing(errors.New("it needs a stored list, and a name for its items"))
		}
		block.Line, block.Keys, d.stored[item] = "for_each: "+list, []string{"as: " + flowfile.Scalar(item)}, true
	case "while":
		if block.Keys = limit(command); d.comparison(command.Target) != "" {
			block.Line = "while: " + flowfile.Expression(d.comparison(command.Target))
		} else {
			fill = func() { leaveUnless(command.Target); d.convertBlock() }
		}
	case "do":
		fill = func() {
			d.convertBlock()
			if last, closed := d.closeBlock("repeatIf", opener); closed {
				block.Keys = limit(last)
				leaveUnless(last.Target)
			}
		}
	}
	block.Steps = d.body(fill)
	if d.append(block); command.Command != "do" {
		d.closeBlock("end", opener)
	}
}

// rounds is the expression for the count of a times command.
func (d *sideDraft) rounds(written string) string {
	if count, err := strconv.Atoi(strings.TrimSpace(written)); err == nil && count >= 0 {
		return strconv.Itoa(count)
	}
	if len(d.side.references(written)) > 0 {
		return "int(" + flowfile.Concat(d.template(written)) + ")"
	}
	d.markMissing(errors.New("this is not a count"))
	return "1"
}

var simpleComparison = lazy.Regexp(`^\s*\$\{([^}]+)\}\s*(===?|!==?|[<>]=?)\s*(?:"([^"\\$]*)"|'([^'\\$]*)'|(-?(?:0|[1-9]\d*)(?:\.\d+)?)|(true|false))\s*$`)

// comparison translates JavaScript that compares a variable with a literal, and gives nothing for any other.
// Where JavaScript would convert between kinds in another way, the expression fails.
func (d *sideDraft) comparison(script string) string {
	match := simpleComparison().FindStringSubmatch(script)
	if match == nil {
		return ""
	}
	variable, known := d.variable(match[1])
	operator, number, flag := match[2][:min(2, len(match[2]))], match[5], match[6]
	switch {
	case !known || number == "" && operator != "==" && operator != "!=":
		return ""
	case number != "" && len(match[2]) < 3:
		return "float(" + variable + ") " + operator + " " + number
	case number+flag != "":
		return variable + " " + operator + " " + number + flag
	}
	return variable + " " + operator + " " + flowfile.Concat(d.literal(match[3]+match[4]))
}

// condition gives an expression for a condition in JavaScript, and adds the step that computes it where one is needed.
func (d *sideDraft) condition(script string) string {
	if expression := d.comparison(script); expression != "" {
		return expression
	}
	name := d.side.ownVariable("holds")
	if err := d.script(script, name, truthOf); err != nil {
		d.markMissing(err)
		return "true"
	}
	return "vars." + name
}
